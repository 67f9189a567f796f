#!/usr/bin/env bash
# Runs a command on an account's login, unless that account has reached a spend cap.
#
#   wrapper.sh <account> <command> [args...]
#
# A capped account starts nothing: the wrapper prints one line of JSON with `resume_at`, and exits 75. It never waits.
# An account that is not known exits 2.
set -euo pipefail

if [ "$#" -lt 2 ]; then
  echo "usage: $0 <account> <command> [args...]" >&2
  exit 2
fi
account=$1
shift

# A copy of this script that is kept elsewhere asks where the library is. To save that step, write the path here.
library=$(dirname "$0")/../generated/sh/spend-cap.sh
[ -f "$library" ] || library=$(policygen path spend-cap.sh)
# shellcheck source=/dev/null
. "$library"

inherited=$'\n'$(compgen -e)$'\n'
forget_answer() { unset SPEND_CAP_STATUS SPEND_CAP_WINDOWS SPEND_CAP_RESET_AT SPEND_CAP_OTHER_LOGINS; }

code=0
spend_cap_use "$account" "${1##*/}" >/dev/null 2>&1 || code=$?

# The gate takes no readings, so an idle account would stay refused. `policygen run` takes one.
if [ "$code" -eq 75 ] && [ "$SPEND_CAP_STATUS" = stale ] && command -v policygen >/dev/null; then
  forget_answer
  exec policygen run --no-wait --account "$account" -- "$@"
fi

# Once more, aloud, if there is a refusal or a warning to print.
if [ "$code" -ne 0 ] || [ "$SPEND_CAP_STATUS" = unreadable ]; then spend_cap_use "$account" "${1##*/}" || exit; fi

for name in $SPEND_CAP_OTHER_LOGINS; do
  if [[ $inherited == *$'\n'$name$'\n'* ]]; then
    printf '%s left out, so that the login of %q pays; if that is its login: policygen account add %q --login-env %s\n' \
      "spend-cap: $name" "$account" "$account" "$name" >&2
  fi
done
forget_answer
exec "$@"
