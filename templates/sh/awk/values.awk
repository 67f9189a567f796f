# A list, map or record is a number: Value[it, index or key] holds its contents.
function new_list() {
  Size[++Made] = 0
  return Made
}

function append(list, item) {
  Value[list, Size[list]++] = item
}

function list_of(count, a, b, c, d, e, f, g, h,   list) {
  Size[list = ++Made] = count
  Value[list, 0] = a
  if (count > 1) Value[list, 1] = b
  if (count > 2) Value[list, 2] = c
  if (count > 3) Value[list, 3] = d
  if (count > 4) Value[list, 4] = e
  if (count > 5) Value[list, 5] = f
  if (count > 6) Value[list, 6] = g
  if (count > 7) Value[list, 7] = h
  return list
}

# A record of up to eight fields. Only the first can have the empty name.
function new_record(a, a_value, b, b_value, c, c_value, d, d_value, e, e_value, f, f_value, g, g_value, h, h_value) {
  Value[++Made, a] = a_value
  if (b != "") Value[Made, b] = b_value
  if (c != "") Value[Made, c] = c_value
  if (d != "") Value[Made, d] = d_value
  if (e != "") Value[Made, e] = e_value
  if (f != "") Value[Made, f] = f_value
  if (g != "") Value[Made, g] = g_value
  if (h != "") Value[Made, h] = h_value
  return Made
}

# The record, with more fields: a list of names and values in turn.
function with_fields(record, more,   i) {
  for (i = 0; i < Size[more]; i += 2) Value[record, Value[more, i]] = Value[more, i + 1]
  return record
}

function split_texts(text, separator,   parts, list, i) {
  Size[list = ++Made] = split(text, parts, separator)
  for (i = 0; i < Size[list]; i++) Value[list, i] = parts[i + 1] ""
  return list
}

function split_numbers(text,   list, i) {
  list = split_texts(text, ",")
  for (i = 0; i < Size[list]; i++) Value[list, i] += 0
  return list
}

function extend(list, more,   i) {
  for (i = 0; i < Size[more]; i++) append(list, Value[more, i])
  return list
}

function new_map(   keys) {
  keys = new_list()
  Keys[++Made] = keys
  return Made
}

function put(map, key, item) {
  append(Keys[map], key)
  Value[map, key] = item
}

function map_of(keys, items,   map, i) {
  map = new_map()
  for (i = 0; i < Size[keys]; i++) put(map, Value[keys, i], Value[items, i])
  return map
}

# An item of a map or a field of a record, or NULL if either is null.
function lookup(map, key) {
  return map != NULL && ((map, key) in Value) ? Value[map, key] : NULL
}

function sorted_keys(map,   ranks, i) {
  for (i = 0; i < Size[Keys[map]]; i++) ranks[i] = text_order(Value[Keys[map], i])
  return sort_by(Keys[map], ranks)
}

function sorted_integers(list,   ranks, i) {
  for (i = 0; i < Size[list]; i++) ranks[i] = Value[list, i]
  return sort_by(list, ranks)
}

# A merge sort.
function sort_by(list, ranks,   size, order, merged, width, start, middle, end, left, right, i, sorted) {
  size = Size[list]
  for (i = 0; i < size; i++) order[i] = i
  for (width = 1; width < size; width *= 2) {
    for (start = 0; start < size; start += 2 * width) {
      left = start
      right = middle = least(start + width, size)
      end = least(middle + width, size)
      for (i = start; i < end; i++) {
        if (right == end || left < middle && ranks[order[left]] <= ranks[order[right]]) merged[i] = order[left++]
        else merged[i] = order[right++]
      }
    }
    for (i = 0; i < size; i++) order[i] = merged[i]
  }
  sorted = new_list()
  for (i = 0; i < size; i++) append(sorted, Value[list, order[i]])
  return sorted
}

# Drops all but the first `kept` values, and gives the number of their parts.
function forget_values(kept,   key, count) {
  for (key in Value) {
    if (key + 0 > kept) delete Value[key]
    else count++
  }
  Made = kept
  return count
}
