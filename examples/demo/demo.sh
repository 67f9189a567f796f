#!/usr/bin/env bash
# The whole story, with a stand-in agent and no account: run, cap, stop, raise, resume. It uses a scratch folder only.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
job=
trap '[ -z "$job" ] || kill "$job" 2>/dev/null; wait; rm -rf "$scratch"' EXIT
cd "$scratch"
export SPEND_CAP_DIR=$scratch/caps XDG_STATE_HOME=$scratch/state
unset SPEND_CAP_NOW
mkdir claude
cli=$here/../../dist/cli/main.cjs

policygen() { node "$cli" "$@"; }
say() { printf '\n# %s\n' "$1"; }
show() {
  printf '$ %s\n' "$*"
  "$@"
}

say "Register an account. Its status line reports 80% of the week used."
show policygen account add demo --provider claude --config-dir claude --no-status-line
echo '{"rate_limits":{"seven_day":{"used_percentage":80}}}' | show policygen usage record --account demo

say "Stop at 10% left, and start a job that needs 16%."
show policygen limits set demo 7d 10
echo '$ echo "tidy the docs" | policygen run --account demo -- stand-in-agent.sh >events.jsonl &'
echo "tidy the docs" | node "$cli" run --account demo -- bash "$here/stand-in-agent.sh" >events.jsonl &
job=$!
until grep -qs cap-parked state/policygen/journal.jsonl; do
  kill -0 "$job"
  sleep 0.1
done

say "The job was stopped at the cap. Its files are intact, it shows as waiting, and new work is refused."
show cat notes.txt
show policygen status
show policygen route || echo "exit $?"

say "Allow it more: stop at 2% left. The job resumes by itself, with the same prompt."
show policygen limits set demo 7d 2
wait "$job"
job=
show cat notes.txt
