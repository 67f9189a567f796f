# The schema's types are data: a type is a number, under which these arrays describe it. `read_value` is generated,
# with a line for each kind that the policy has.
function new_type(kind, expected, of, low, high) {
  Kind[++Types] = kind
  Expected[Types] = expected
  Of[Types] = of
  Low[Types] = low
  High[Types] = high
  return Types
}

function or_null(type) {
  return Nullable[type] = type
}

function open_ended(type, is_low_open, is_high_open) {
  Low_open[type] = is_low_open
  High_open[type] = is_high_open
  return type
}

function choice_type(expected, values,   i) {
  for (i = 0; i < Size[values]; i++) Known[Types + 1, Value[values, i]] = 1
  return new_type("choice", expected)
}

# Its fields are those that follow, numbered from Low to High. A "closed" record refuses any other key: Of is
# then the type under which its keys are Known.
function record_type(openness, expected) {
  return new_type("record", expected ? expected : "an object", openness == "closed" ? Types + 1 : 0, Fields + 1, Fields)
}

# The latest record refuses any key that this one lacks.
function closed_to(type) {
  Of[Types] = type
}

function same_fields(type, expected) {
  return new_type("record", expected, Of[type], Low[type], High[type])
}

function required(name, type) {
  High[Types] = Known[Types, name] = ++Fields
  Field_name[Fields] = name
  Field_type[Fields] = type
}

function optional(name, type, fallback) {
  required(name, type)
  Fallback[Fields] = fallback
}

function mismatch(type) {
  refuse("must be " Expected[type])
}

function in_range(type, units) {
  return units >= Low[type] && units <= High[type] ? units : mismatch(type)
}

function unless_null(type, value) {
  return value == NULL ? mismatch(type) : value
}

function read_choice(type, text) {
  return ((type, text) in Known) ? text : mismatch(type)
}

function read_text(type, text) {
  return text == NULL ? mismatch(type) : text ~ /SURROGATE/ ? refuse("is not well-formed Unicode") : text
}

# Of is the scale. An end is a wide number, or NULL if there is none.
function read_wide(type, json,   x) {
  x = json_wide(json, Of[type])
  if (x == NULL || Low[type] != NULL && wide_compare(x, Low[type]) < 0) return mismatch(type)
  return High[type] != NULL && wide_compare(x, High[type]) > 0 ? mismatch(type) : x
}

# A wide number that is only compared, and so is held as a count of 1 / Of. An end is a double, or NULL.
function read_compared(type, json,   x) {
  x = json_double(json)
  if (!is_double(x, json)) return mismatch(type)
  if (Low[type] != NULL && (Low_open[type] ? x <= Low[type] : x < Low[type])) return mismatch(type)
  if (High[type] != NULL && (High_open[type] ? x >= High[type] : x > High[type])) return mismatch(type)
  return units_or_odd(x, Of[type])
}

function read_record(type, json,   members, record, field, name, first) {
  if (!json_members(json, members)) return mismatch(type)
  first = NULL
  if (Of[type]) for (name in members) if (!((Of[type], name) in Known)) first = first_key(first, name)
  if (first != NULL) {
    refuse("is not allowed")
    return within(first)
  }
  record = ++Made
  for (field = Low[type]; field <= High[type]; field++) {
    if ((name = Field_name[field]) in members) Value[record, name] = read_value(Field_type[field], members[name])
    else Value[record, name] = (field in Fallback) ? Fallback[field] : refuse("is required")
    if (Problem) return within(name)
  }
  return record
}

function first_key(a, b) {
  return text_order(a) < text_order(b) ? a : b ""
}

function read_list(type, json,   items, count, list, i) {
  count = json_items(json, items)
  if (count < 0 || count > High[type]) return mismatch(type)
  list = new_list()
  for (i = 0; i < count; i++) {
    append(list, read_value(Of[type], items[i]))
    if (Problem) return within(i)
  }
  return list
}

# Of an object that Only lists, one member is read. The problem under the first key is the one that is given.
function read_map(type, json,   members, map, key, first, malformed) {
  if (!json_members(json, members, (json in Only) ? Only[json] : "")) return mismatch(type)
  map = new_map()
  first = NULL
  for (key in members) {
    if ((json in Only) && key != Only[json] "") continue
    if (key ~ /SURROGATE/) malformed = 1
    put(map, key "", read_value(Of[type], members[key]))
    if (Problem) first = first_key(first, key)
    Problem = ""
  }
  if (Size[Keys[map]] > High[type]) return mismatch(type)
  if (malformed) return refuse("has a key that is not well-formed Unicode")
  if (first == NULL) return map
  read_value(Of[type], members[first])
  within(first)
}
