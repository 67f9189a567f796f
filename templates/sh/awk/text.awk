# Text is UTF-8, with NUL in the two-byte form, as not every awk can hold a zero byte.
function utf8(code,   lead, limit, tail) {
  if (code > 0 && code < 128) return sprintf("%c", code)
  lead = 128
  for (limit = 64; lead == 128 || code >= limit; limit /= 2) {
    tail = sprintf("%c", 128 + code % 64) tail
    code = int(code / 64)
    lead += limit
  }
  return sprintf("%c", lead + code) tail
}

# A key that sorts by code point.
function text_order(text) {
  gsub(/\001/, "\001\002", text)
  gsub(/\300\200/, "\001\001", text)
  return text ""
}

# In halves, so that long text is not copied once for each part.
function join_parts(parts, first, last, separator,   middle) {
  if (first >= last) return first > last ? "" : parts[first] ""
  middle = int((first + last) / 2)
  return join_parts(parts, first, middle, separator) separator join_parts(parts, middle + 1, last, separator)
}

function join(list, separator,   parts, i) {
  for (i = 0; i < Size[list]; i++) parts[i] = Value[list, i]
  return join_parts(parts, 0, i - 1, separator)
}

function text_length(text) {
  gsub(/[\200-\277]/, "", text)
  return length(text)
}

function slice(text, start, count,   size, letters) {
  size = text_length(text)
  count = least(count, size - start)
  if (count <= 0) return ""
  if (size == length(text)) return substr(text, start + 1, count)
  gsub(/[^\200-\277]/, "\377&", text)
  split(text, letters, /[\377]/)
  return join_parts(letters, start + 2, start + count + 1, "")
}

function starts_with(text, start) {
  return substr(text, 1, length(start)) == start
}

function ends_with(text, end) {
  return length(end) <= length(text) && substr(text, length(text) - length(end) + 1) == end
}

function contains(text, part) {
  return part == "" || index(text, part) > 0
}

# Text as a JSON string.
function quote(text,   code, found) {
  if (text !~ /["\\\001-\037\300\355]/) return "\"" text "\""
  gsub(/\\/, "&&", text)
  gsub(/"/, "\\\"", text)
  for (code = 0; code < 32; code++) {
    found = substr("btn fr", code - 7, 1)
    gsub(utf8(code), code > 7 && code < 14 && code != 11 ? "\\" found : sprintf("\\u%04x", code), text)
  }
  for (code = 55296; code < 57344 && text ~ /\355[\240-\277]/; code++)
    if (index(text, utf8(code))) gsub(utf8(code), sprintf("\\u%04x", code), text)
  return "\"" text "\""
}
