#!/usr/bin/env bash
# A task of nine calls is stopped after the fifth, in four ways, and each time ends after nine in all. It uses a stand-in
# agent, no account, and a scratch folder only.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
job=
trap '[ -z "$job" ] || kill "$job" 2>/dev/null; wait; rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir bin work spare
ln -s "$here/stand-in-agent.sh" bin/claude
export SPEND_CAP_DIR=$scratch/caps XDG_STATE_HOME=$scratch/state XDG_CONFIG_HOME=$scratch/config
export PATH=$scratch/bin:$PATH DEMO_CALLS=$scratch/calls
unset SPEND_CAP_NOW
cli=$here/../../dist/cli/main.cjs
task=(claude -p --output-format stream-json --verbose "tidy the docs")

policygen() { node "$cli" "$@"; }
say() { printf '\n# %s\n' "$1"; }
show() {
  printf '$ %s\n' "$*"
  "$@"
}
# Starts policygen in the background, and leaves the agent's events out of the story.
start() {
  printf '$ policygen %s &\n' "$*"
  node "$cli" "$@" </dev/null >events &
  job=$!
}
until_true() {
  until "$@"; do
    kill -0 "$job"
    sleep 0.1
  done
}
# Gives an account a new week, with this share used and this many seconds left.
week() {
  echo "$2 $(($(date +%s) + $3))" >"$1/week"
  rm -f caps/health_cache.json caps/attempts.json
  : >"$DEMO_CALLS"
}
made_calls() { [ "$(wc -l <"$DEMO_CALLS")" -ge "$1" ]; }
finished() {
  wait "$job"
  job=
  echo "The provider saw $(($(wc -l <"$DEMO_CALLS"))) calls."
}

show policygen account add work --provider claude --config-dir work --no-status-line
show policygen account add spare --provider claude --config-dir spare --no-status-line

say "1. A cap stops the task at 90% used. Once the cap is lifted, the conversation goes on."
week work 80 259200
show policygen limits set work 7d 10
start run --account work -- "${task[@]}"
until_true grep -qs cap-parked state/policygen/journal.jsonl
show policygen status work
show policygen limits clear work
finished

say "2. The quota runs out. The task waits for the reset."
week work 90 5
start run --account work -- "${task[@]}"
finished

say "3. At the cap the task moves to a second account, with its conversation."
week spare 10 259200
week work 80 259200
show policygen limits set work 7d 10
start run --account work --account spare -- "${task[@]}"
finished

say "4. The daemon is restarted under the task."
week spare 10 259200
mkdir -p config/policygen
printf '[harness.docs]\nharness = "claude-code"\nprompt = "tidy the docs"\naccount = "spare"\nworkdir = "%s"\n' "$scratch" \
  >config/policygen/harness.toml
start daemon
until_true grep -qs daemon.started events
show policygen trigger docs
until_true made_calls 5
kill "$job"
wait "$job"
show policygen list 2>/dev/null
start daemon
until_true grep -qs 'run.ended docs: success' events
kill "$job"
finished

say "The morning after: four jobs, each counted once."
show policygen report
