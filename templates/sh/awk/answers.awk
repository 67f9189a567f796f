# Takes the decision's name from the arguments. What has been made by now is constant.
function start_answering(usage) {
  if (ARGC != 2 || !((Decision = ARGV[1] "") in Inputs)) {
    print usage > "/dev/stderr"
    exit 2
  }
  ARGC = 1
  Constants = Made
}

# Prints the answer to one line of inputs, or its problem.
function answer(line,   json, inputs, value) {
  json = json_parse(line)
  if (!Problem) inputs = read_record(Inputs[Decision], json)
  if (!Problem) value = ask(Decision, inputs)
  print (Problem ? "{\"error\":" quote(take_problem()) "}" : "{\"value\":" value "}")
  fflush()
  # Now and then, not each time, and the less often the more constants there are to step over.
  if ((Bytes += length(line) + 100) > 30000) Bytes = -100 * forget_values(Constants)
}
