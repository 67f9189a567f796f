# Checks a JSON text and gives its root, or "" with Problem set. A JSON value is held as text: a
# quote and a string's body, a bracket and the number of its first piece, or a scalar as it is spelled.
function json_parse(text,   root) {
  # Some awks split at each newline, whatever the separator. JSON treats a return just the same.
  if (split("a\nb", root, ",") > 1) gsub(/\n/, "\r", text)
  if (index(text, "\001") || index(text, "\002") || !json_scan(text) && !json_scan(json_hide_brackets(text)) ||
      json_items("[2", root) != 1) return refuse("is not valid JSON")
  return root[0]
}

# Cuts a text into pieces at its brackets, and checks each with one match. Last gives a value's last piece.
function json_scan(text,   at, piece, depth, opened, in_object) {
  Pieces = split(json_mark("[" (length(text) > 2000 ? json_fold(text) : text) "]"), Piece, "\001")
  Depth = 0
  for (at = 2; at < Pieces; at++) {
    piece = Piece[at]
    if (piece ~ /^[[{]/) {
      opened[++depth] = at
      in_object[depth] = piece ~ /^[{]/
      if (depth > Depth) Depth = depth
    } else if (!depth) return 0
    if (!json_fits(piece, in_object[depth]) && !json_fits(json_plain(piece), in_object[depth])) return 0
    if (index("]}", substr(piece, length(piece)))) Last[opened[depth--]] = at
  }
  return !depth
}

# A large document is mostly rows: members whose value is an object of scalars. One match checks a row, and each run of
# them gives way to a single member, whose key is \002 and the number of its first row.
function json_fold(text,   key, scalar, any, usual, count, at, misses, first, done, parts, kept) {
  # Only mawk and gawk hold a NUL. They also keep a pattern once it is compiled, which busybox does not.
  if (!length(sprintf("%c", 0))) return text
  key = "[ \t\r\n]*\"[]-_a-z !#-[]*\": ?"
  scalar = "(JSON_NUMBER|null|\"[]-\177 !#-[]*\"|true|false)"
  any = "^," key "[{]" key scalar "(," key scalar ")*[ \t\r\n]*$"
  count = split(text, Row, "}")
  at = int((count + 1) / 2)
  usual = length(Row[at]) > 80 && Row[at] ~ any ? json_row_like(Row[at], key, scalar) : ""
  # What is no row is checked twice, so give up where much is not.
  for (at = 1; at <= count && misses++ < 16 + at / 8; at++) {
    for (first = at; at < count && (usual != "" && Row[at] ~ usual || Row[at] ~ any); ) at++
    if (at == first) continue
    parts[++kept] = join_parts(Row, done + 1, first - 1, "}") "},\"\002" first "\":{"
    done = (Run_end[first] = at) - 1
  }
  parts[++kept] = done ? join_parts(Row, done + 1, count, "}") : text
  return join_parts(parts, 1, kept, "}")
}

# A pattern for rows that have this one's fields and spacing, or "". On long rows mawk matches it three times as fast.
function json_row_like(row, key, scalar) {
  row = substr(row, index(row, "{") + 1)
  gsub(": ?" scalar, "\001", row)
  if (row !~ "^([ \t\r\n,]*\"[A-Za-z0-9_]+\"\001)+[ \t\r\n]*$") return ""
  gsub("\001", ": ?(([1-9]([0-9][0-9][0-9])*([0-9][0-9]?)?|0)([.][0-9]+)?|null|\"[]-\177 !#-[]*\"|true|false)", row)
  return "^," key "[{]" row "$"
}

# Adds a run's rows to members, but for those that cannot have the key `wanted`.
function json_unfold(first, members, wanted,   at, parts, end) {
  if (wanted != "") wanted = "\"" wanted "\""
  end = Run_end[first]
  for (at = first; at < end; at++) {
    if (wanted != "" && !index(Row[at], wanted)) continue
    split(Row[at], parts, "\"")
    Piece[Pieces + at] = substr(Row[at], index(Row[at], "{")) "}"
    members[parts[2]] = "{" (Last[Pieces + at] = Pieces + at)
  }
}

# In halves, as gsub takes quadratic time in busybox.
function json_mark(text,   half) {
  half = int(length(text) / 2)
  if (half > 4096) return json_mark(substr(text, 1, half)) json_mark(substr(text, half + 1))
  gsub(/[[{]/, "\001&", text)
  gsub(/[]}]/, "&\001", text)
  return text
}

# Whether a piece is an opening bracket or a comma, then members or items, then a closing bracket or room for a value.
function json_fits(piece, in_object) {
  if (in_object) return piece ~ /OBJECT_PIECE/
  return piece ~ /ARRAY_PIECE/
}

# The text with a letter in place of each valid escape and each valid UTF-8 sequence.
# Long text goes in halves, as gsub is quadratic in some awks; the first half's last bytes may be a cut-off escape.
function json_plain(text,   half, left) {
  half = int(length(text) / 2)
  if (half > 512) {
    left = json_plain(substr(text, 1, half))
    return substr(left, 1, length(left) - 5) json_plain(substr(left, length(left) - 4) substr(text, half + 1))
  }
  gsub(/ESCAPE_OR_SEQUENCE/, "x", text)
  return text
}

# The text with the brackets inside its strings as escapes.
function json_hide_brackets(text,   count, parts, i, code) {
  count = json_split(text, parts)
  for (i = 2; i <= count; i += 2) {
    if (parts[i] ~ /\\[][{}]/) return ""
    for (code = 91; parts[i] ~ /[][{}]/; code += code == 93 ? 30 : 2)
      gsub(sprintf("[%c]", code), sprintf("\\u%04x", code), parts[i])
  }
  return join_parts(parts, 1, count, "\"")
}

# Splits at the quotes that open and close strings, so that the even parts are their bodies.
function json_split(text, parts) {
  if (index(text, "\\")) {
    gsub(/\\\\/, "\\u005c", text)
    gsub(/\\"/, "\\u0022", text)
  }
  return split(text, parts, "\"")
}

# Whether the value is an object. Fills members by key; those whose key is not `wanted` may be left out.
function json_members(json, members, wanted,   at, last, count, parts, i, key, value) {
  if (json !~ /^[{]/) return 0
  last = Last[at = substr(json, 2) + 0]
  for (; ; at = Last[at + 1] + 1) {
    count = wanted == "" || index(Piece[at], wanted) || Piece[at] ~ /[\\\002]/ ? json_split(Piece[at], parts) : 0
    for (i = 2; i < count; i += 2) {
      key = parts[i]
      value = parts[i + 1]
      sub(/^[ \t\r\n:]+/, "", value)
      if (value == "") value = i + 1 < count ? "\"" parts[i += 2] : substr(Piece[at + 1], 1, 1) (at + 1)
      if (key ~ /^\002/) json_unfold(substr(key, 2) + 0, members, wanted)
      else members[index(key, "\\") ? json_unescape(key) : key] = value
    }
    if (at == last) return 1
  }
}

# The value under one key, or "" if there is none.
function json_member(json, key,   members) {
  if (json != "" && !json_members(json, members, key)) refuse("must be an object")
  return members[key] ""
}

# Fills items from 0 and gives their number, or -1 if the value is no array.
function json_items(json, items,   at, last, count, parts, i, scalars, found, j, size) {
  if (json !~ /^\[/) return -1
  last = Last[at = substr(json, 2) + 0]
  for (size = 0; ; at = Last[at + 1] + 1) {
    count = json_split(Piece[at], parts)
    for (i = 1; i <= count; i += 2) {
      found = split(parts[i], scalars, ",")
      for (j = 1; j <= found; j++) if (match(scalars[j], /[-0-9tfn]/)) items[size++] = substr(scalars[j], RSTART)
      if (i < count) items[size++] = "\"" parts[i + 1]
    }
    if (at == last) return size
    items[size++] = substr(Piece[at + 1], 1, 1) (at + 1)
  }
}

# A string's text, or NULL for any other value.
function json_text(json) {
  if (json !~ /^"/) return NULL
  return index(json, "\\") ? json_unescape(substr(json, 2)) : substr(json, 2)
}

# An escaped backslash is \u005c by now, so each backslash starts an escape.
function json_unescape(body,   count, parts, i, code, low) {
  count = split(body, parts, "\\")
  for (i = 2; i <= count; i++) {
    if ((code = json_unit(parts[i])) < 0) {
      parts[i] = substr("/\b\f\n\r\t", index("/bfnrt", substr(parts[i], 1, 1)), 1) substr(parts[i], 2)
      continue
    }
    low = length(parts[i]) == 5 && i < count ? json_unit(parts[i + 1]) : 0
    if (code >= 55296 && code < 56320 && low >= 56320 && low < 57344) {
      code = 65536 + (code - 55296) * 1024 + low - 56320
      parts[i++] = ""
    }
    parts[i] = utf8(code) substr(parts[i], 6)
  }
  return join_parts(parts, 1, count, "")
}

function json_unit(escape,   i, code) {
  if (substr(escape, 1, 1) != "u") return -1
  for (i = 2; i <= 5; i++) code = code * 16 + index("123456789abcdef", tolower(substr(escape, i, 1)))
  return code
}

# Notes what is wrong with a value. Path says where it is.
function refuse(problem) {
  Problem = problem
  Path = NULL
}

function within(key) {
  Path = Path == NULL ? key "" : key "." Path
}

# Gives the message, and makes way for the next.
function take_problem(   message) {
  message = Path == NULL ? Problem : Path " " Problem
  Problem = ""
  return message
}
