# A document's record. ARGV holds the folder, and a letter for each file by `position`. With a key, only the value
# under it is read or, with a list of maps too, only that key of those fields.
function read_document(file, position, type, key, maps,   path, json, members, i, value) {
  path = ARGV[1] "/" file
  json = load_json(path, substr(ARGV[2], position, 1))
  if (key != NULL && !maps) json = json_member(json, key)
  if (json == "" && !Problem) return new_record("state", "missing", "value", NULL, "path", path, "problem", "")
  if (maps && json_members(json, members)) for (i = 0; i < Size[maps]; i++) Only[members[Value[maps, i]]] = key
  if (json != "") value = read_value(type, json)
  split("", Only)
  if (!Problem) return new_record("state", "ok", "value", value, "path", path, "problem", "")
  if (json != "" && key != NULL && !maps) within(key)
  return new_record("state", "invalid", "value", NULL, "path", path, "problem", take_problem())
}

# Parses a file, of which the shell has found that it is readable (r), missing (m) or neither.
# Gives its root, or "" if it is missing or has a Problem.
function load_json(path, found,   text, tries) {
  if (found != "r") return found == "m" ? "" : refuse("cannot be read")
  # A file that seems to hold a NUL may only have been replaced between two looks.
  do text = read_file(path); while (text == NULL && ++tries < 3)
  if (Problem) return ""
  if (length(text) > MAX_FILE_BYTES) return refuse(TOO_MANY_BYTES)
  text = json_parse(substr(text, 1, 3) == "\357\273\277" ? substr(text, 4) : text)
  return !Problem && Depth - 1 > MAX_NESTING ? refuse(TOO_DEEP) : text
}

# The whole file, or NULL if it holds bytes that this awk drops.
function read_file(path,   holds_nul, text, more, size) {
  holds_nul = length(sprintf("%c", 0))
  RS = holds_nul ? "^$" : "\001"
  if ((getline text < path) < 0) refuse("cannot be read")
  while (holds_nul && (getline more < path) > 0) text = text "^" more
  close(path)
  if (holds_nul || text == "" || length(text) > MAX_FILE_BYTES) return text
  # With the text's last byte as the separator, whatever was dropped after it shows as one more record.
  RS = substr(text, length(text))
  while ((getline more < path) > 0) size += length(more) + 1
  close(path)
  return size == length(text) ? text "" : NULL
}

# The document, with its file's time in a field that is null. That is in whole seconds, from GNU's or BSD's stat.
function with_file_time(document, name,   value, path, command, seconds) {
  value = Value[document, "value"]
  if (value == NULL || Value[value, name] != NULL) return document
  path = " -- " shell_word(Value[document, "path"]) " 2>/dev/null"
  command = "stat -L -c %Y" path " || stat -L -f %m" path
  RS = "\n"
  command | getline seconds
  close(command)
  if (seconds !~ /^-?[0-9]+$/) exit 3
  Value[value, name] = seconds * 1000
  return document
}
