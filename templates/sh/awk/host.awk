# Checks an entry point's argument or its clock, and ends the call if that is refused. Every type refuses "".
function read_argument(name, type, json,   value) {
  value = read_value(type, json)
  if (!Problem) return value
  within(name)
  reply(NULL, Entry ": " take_problem(), 2)
}

# A shell word as a JSON string, or "" if it is not UTF-8.
function text_word(word) {
  gsub(/\\/, "\\u005c", word)
  return word ~ /[\200-\377]/ && json_plain(word) ~ /[\200-\377]/ ? "" : "\"" word
}

function text_or_null_word(word) {
  return word == "null" ? word : text_word(word)
}

function boolean_word(word) {
  return tolower(word) ~ /^(true|false|null)$/ ? tolower(word) : ""
}

# As wc, bc and date print numbers: perhaps padded, with leading zeros, or with no digit before the point.
function number_word(word,   sign) {
  if (word == "null") return word
  if (word !~ /^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$/) return ""
  sign = word ~ /^ *-/ ? "-" : ""
  sub(/^ *[-+]?0*/, "", word)
  return sign (word ~ /^[1-9]/ ? "" : "0") word
}

function json_word(name, word,   json) {
  json = json_parse(word)
  if (Problem) reply(NULL, Entry ": " name " " Problem, 2)
  return json
}

# One word for the shell, which cannot hold a NUL.
function shell_word(text) {
  gsub(/\047/, "\047\"\047\"\047", text)
  gsub(/\300\200/, "", text)
  return "\047" text "\047"
}

# Prints an entry point's outcome for the shell, and exits. `changes` is words, each after a space.
function reply(out, err, code, changes) {
  gsub(/[\001-\037\177]|\300\200/, " ", err)
  out = shell_word(out == NULL ? "" : out "\n")
  print out " " shell_word(err == NULL ? "" : err "\n") " " shell_word(abs(code)) changes ";"
  exit
}

# Replies with an outcome: a record that also has a field for each of the variables named.
function conclude(outcome, variables, changes,   names, count) {
  for (count = split(variables, names, " "); count > 0; count--)
    changes = " " shell_word(names[count] "=" Value[outcome, names[count]]) changes
  reply(Value[outcome, "print"], Value[outcome, "stderr"], Value[outcome, "code"], changes)
}

# A list of changes to the caller's variables, as words.
function change_words(list, refusal,   i, change, words) {
  for (i = 0; i < Size[list]; i++) {
    if ((change = Value[list, i]) !~ /CHANGE_PATTERN/) reply(NULL, refusal, 2)
    if (match(change, /^[^=]*=~\//)) change = substr(change, 1, RLENGTH - 2) ENVIRON["HOME"] substr(change, RLENGTH)
    words = words " " shell_word(change)
  }
  return words
}
