#!/usr/bin/env bash
# Runs a command unless its account has reached a spend cap.
#
#   wrapper.sh <account> <command> [args...]
#
# A capped account starts nothing: the wrapper prints one line of JSON with `resume_at`, and exits 75.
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

code=0
refusal=$(spend_cap_gate "$account") || code=$?
if [ "$code" -eq 0 ]; then exec "$@"; fi

# The gate takes no readings, so an idle account would stay refused. `policygen run` takes one, and waits if it must.
if [[ $refusal == *'"reason":"stale-health"'* ]] && command -v policygen >/dev/null; then
  exec policygen run --account "$account" -- "$@"
fi

if [ -n "$refusal" ]; then printf '%s\n' "$refusal"; fi
exit "$code"
