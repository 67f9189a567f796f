# One spelling for each value, so that equal values compare equal as text.
function canonical(json,   members, parts, count, i, map, key, keys) {
  if (json ~ /^"/) return quote(json_text(json))
  if (json ~ /^[tfn]/) return json ~ /^t/ ? "true" : json ~ /^f/ ? "false" : "null"
  if ((count = json_items(json, members)) >= 0) {
    for (i = 0; i < count; i++) parts[i] = canonical(members[i])
    return "[" join_parts(parts, 0, count - 1, ",") "]"
  }
  if (!json_members(json, members)) return sprintf("%.17g", json_double(json) + 0)
  map = new_map()
  for (key in members) put(map, key "", canonical(members[key]))
  keys = sorted_keys(map)
  for (i = 0; i < Size[keys]; i++) parts[i] = quote(Value[keys, i]) ":" Value[map, Value[keys, i]]
  return "{" join_parts(parts, 0, i - 1, ",") "}"
}

# Prints the bytes of a text as a line for printf %b.
function print_field(text) {
  gsub(/\\/, "&&", text)
  gsub(/\n/, "\\n", text)
  gsub(/\300\200/, "\\0000", text)
  print text
}

function read_case(members) {
  forget_values(0)
  if (json_members(json_parse($0), members)) return
  print "line " NR " of the fixtures is no JSON object" | "cat >&2"
  exit 2
}

# Sorts a decision's case into numbered files of inputs and answers, and prints each decision's name once.
function plan_decision(   members, name, file) {
  read_case(members)
  if (!("decision" in members)) return
  if (("targets" in members) && canonical(members["targets"]) !~ /"sh"/) return
  if (!((name = json_text(members["decision"])) in Numbers)) {
    Numbers[name] = ++Decisions
    print_field(name)
  }
  file = "./" Numbers[name]
  if (file != Open) {
    close(Open ".in")
    close(Open ".expected")
  }
  print canonical(members["input"]) >> ((Open = file) ".in")
  print canonical(members["id"]) >> (file ".expected")
  print ("refused" in members ? "a refusal" : canonical(members["expect"])) >> (file ".expected")
}

function compare_answers(answers, expected,   id, wanted, line, json, got, failed) {
  while ((getline id < expected) > 0 && (getline wanted < expected) > 0) {
    forget_values(0)
    json = (getline line < answers) > 0 ? json_parse(line) : ""
    if (json_member(json, "error") != "") got = "a refusal"
    else got = json == "" ? "no answer" : canonical(json_member(json, "value"))
    if (got == wanted "") continue
    print id ": expected " wanted ", got " (json == "" ? got : line)
    failed = 1
  }
  exit failed
}

function print_step(step, name, text) {
  print step
  print_field(name)
  print_field(text)
}

# Prints an entry point's case as steps of three lines each.
function plan_entry(   members, files, name, stamp, count, items, i, shell, variables) {
  read_case(members)
  if (!json_members(members["shell"], shell)) return
  print_step("case", json_text(members["id"]), canonical(members["now"]))
  json_members(members["files"], files)
  for (name in files) {
    print_step("file", name, json_text(json_member(files[name], "text")))
    stamp = instant_text(json_double(json_member(files[name], "modified")) * 1000)
    gsub(/[^0-9]/, "", stamp)
    print_step("date", name, substr(stamp, 1, 12) "." substr(stamp, 13))
  }
  count = json_items(members["arguments"], items)
  for (i = 0; i < count; i++) print_step("argument", i, items[i] ~ /^"/ ? json_text(items[i]) : canonical(items[i]))
  print_step("call", json_text(members["entry"]), "")
  if ("code" in shell) print_step("expect", "code", canonical(shell["code"]))
  if ("stdout" in shell) print_step("expect", "stdout", json_text(shell["stdout"]))
  if ("stderr" in shell) print_step("expect", "stderr", json_text(shell["stderr"]))
  json_members(shell["variables"], variables)
  for (name in variables) print_step("expect", name, json_text(variables[name]))
}
