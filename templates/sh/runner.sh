# shellcheck shell=bash
# shellcheck disable=SC2016,SC2154 # What is quoted is awk, and the head of the runner sets helpers.

run_awk() {
  LC_ALL=C "${POLICYGEN_AWK:-awk}" 'BEGIN { NULL = "\377" }'"$helpers$1"
}

# Sets a variable to the next line, with its escapes decoded.
read_field() {
  local line
  LC_ALL=C IFS= read -r line || return
  printf -v "$1" %b "$line."
  printf -v "$1" %s "${!1%.}"
}

check_decisions() {
  local name
  run_awk '{ plan_decision() }' >names
  while read_field name; do
    ran=$((ran + 1))
    ask_decision "$name" <"$ran.in" >answers
    run_awk "BEGIN { compare_answers(\"answers\", \"$ran.expected\") }" </dev/null || failed=1
  done <names
}

# The folder really is named $FOLDER, which is how the fixtures spell its path.
check_entries() {
  local step name text id code stdout stderr arguments folder='$FOLDER'
  run_awk '{ plan_entry() }' >steps
  mkdir "$folder"
  while read -r step && read_field name && LC_ALL=C IFS= read -r text; do
    case $step in
      case)
        ran=$((ran + 1)) id=$name arguments=()
        set_scene "$folder" "$text"
        rm -f "$folder"/* "$folder"/.[!.]*
        ;;
      file) printf %b "$text" >"$folder/$name" ;;
      date) TZ=UTC0 touch -t "$text" "$folder/$name" ;;
      argument) read_field text <<<"$text" && arguments+=("$text") ;;
      call)
        code=0
        call_entry "$name" ${arguments[@]+"${arguments[@]}"} >out 2>err || code=$?
        LC_ALL=C IFS= read -r -d '' stdout <out || stdout=${stdout%$'\n'}
        LC_ALL=C IFS= read -r -d '' stderr <err || stderr=${stderr%$'\n'}
        : "$code"
        ;;
      expect)
        read_field text <<<"$text"
        if [ "${!name-unset}" = "$text" ]; then continue; fi
        printf '%s: expected %s to be %q, got %q\n' "$id" "$name" "$text" "${!name-unset}"
        failed=1
        ;;
    esac
  done <steps
}

case $#:${1-} in
  2:decisions | 2:entries) exec <"$2" ;;
  *) echo "usage: $0 decisions|entries <fixtures.jsonl>" >&2 && exit 2 ;;
esac
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
ran=0 failed=0
if [ "$1" = decisions ]; then check_decisions; else check_entries; fi
if [ "$ran" -eq 0 ]; then echo "$2 has no cases for $1" && exit 1; fi
exit "$failed"
