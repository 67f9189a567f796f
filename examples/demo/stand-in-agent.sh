#!/usr/bin/env bash
# Stands in for `claude -p --output-format stream-json`, and calls no provider. Each step adds a line to notes.txt, uses
# 2% of a weekly window and reports that as Claude Code would. Started again, it goes on from what notes.txt holds.
set -euo pipefail

read -r prompt
touch notes.txt
[ -f reset ] || echo $(($(date +%s) + 3 * 86400)) >reset

step=$(($(wc -l <notes.txt)))
while [ "$step" -lt 8 ]; do
  step=$((step + 1))
  echo "step $step of \"$prompt\"" >>notes.txt
  used=$((80 + 2 * step))
  echo "  agent: step $step of 8 done, $used% of the week used" >&2
  printf '{"type":"rate_limit_event","rate_limit_info":{"status":"allowed_warning","rateLimitType":"seven_day",'
  printf '"utilization":0.%s,"resetsAt":%s}}\n' "$used" "$(cat reset)"
  # In the background, so that bash says nothing when a stop ends it.
  sleep 0.4 &
  wait
done
