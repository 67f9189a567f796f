# shellcheck shell=bash disable=SC2030,SC2031 # Subshells set their own variables.

# Runs an entry point's program. Its reply is quoted words: stdout, stderr, the return code and changes to variables.
_policy_call() {
  local _policy_own=$1 _policy_awk _policy_folder='' _policy_found='' _policy_now='' _policy_file
  local _policy_reply _policy_out _policy_err _policy_code
  shift
  _policy_prefer mawk
  if ! _policy_look_around ||
    ! _policy_reply=$(_policy_run "$_policy_folder" "$_policy_found" "$_policy_now" "$@") ||
    [[ $_policy_reply != \'*\'\; ]]; then
    _policy_refuse "${FUNCNAME[1]}: awk or stat failed, so there is no answer" || return
  fi
  eval "set -- $_policy_reply"
  _policy_out=$1 _policy_err=$2 _policy_code=$3
  shift 3
  for _policy_reply; do
    case $_policy_reply in
      *=*) export "${_policy_reply?}" ;;
      *) unset -v "$_policy_reply" ;;
    esac || return 2
  done
  printf %s "$_policy_out"
  if [[ -n $_policy_err ]]; then printf %s "$_policy_err" >&2; fi
  return "$_policy_code"
}

_policy_refuse() {
  printf '%s\n' "$1" >&2
  return 2
}

# Notes each file as readable (r), missing (m) or neither (x), as some awks hang or die on what is no regular file.
# Only the error tells a folder that is not there from one that may not be entered.
_policy_look_for() {
  for _policy_file; do
    _policy_file=$_policy_folder/$_policy_file
    if [[ -f $_policy_file && -r $_policy_file ]]; then
      _policy_found+=r
    elif [[ ! -e $_policy_file && (! -L $_policy_file && -x $_policy_folder ||
      $(LC_ALL=C; { true <"$_policy_file"; } 2>&1) == *': No'[t\ ]*' directory') ]]; then
      _policy_found+=m
    else
      _policy_found+=x
    fi
  done
}

# Takes the awk that POLICYGEN_AWK names, else this one if it is installed, else any.
_policy_prefer() {
  _policy_awk=${POLICYGEN_AWK:-awk}
  if [[ -z ${POLICYGEN_AWK-} ]] && hash "$1" 2>/dev/null; then _policy_awk=$1; fi
}

# In a subshell: becomes awk, running the shared program and the one that $_policy_own opens.
_policy_run() {
  export LC_ALL=C
  unset POSIXLY_CORRECT
  # Only on Linux can bash tell whether a here-document fits in a pipe. Elsewhere it may block, so ask for a file.
  if [[ ${OSTYPE-} != linux* ]]; then { BASH_COMPAT=50; } 2>/dev/null; fi
  if { _policy_awk_shared && "$_policy_own"; } 2>/dev/null && [[ -e /dev/fd/4 ]]; then
    exec "$_policy_awk" -f /dev/fd/3 -f /dev/fd/4 -- "$@"
  fi
  # With no /dev/fd, or no room for such a file, the programs are cut from their functions' text.
  set +a
  _policy_own=$(declare -f _policy_awk_shared "$_policy_own" |
    command "$_policy_awk" '/^AWK$/ { on = 0 } on; /<<.AWK.$/ { on = 1 }') || return
  exec "$_policy_awk" -- "$_policy_own" "$@"
}
