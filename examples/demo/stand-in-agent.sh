#!/usr/bin/env bash
# Stands in for `claude -p --output-format stream-json --verbose`, and calls no provider. Its task is eight steps and an
# answer. Each call uses 1,000 tokens, 5 cents and 2% of its account's week, and is counted in $DEMO_CALLS.
set -euo pipefail

session=demo-$$
while [ "$#" -gt 0 ]; do
  if [ "$1" = --resume ]; then session=$2; fi
  shift
done
mkdir -p "$CLAUDE_CONFIG_DIR/projects/demo"
transcript=$CLAUDE_CONFIG_DIR/projects/demo/$session.jsonl
touch "$transcript"
call=$(grep -c '"assistant"' "$transcript" || true)

event() { printf '{"type":"%s","session_id":"%s",%s}\n' "$1" "$session" "$2"; }
share() {
  event rate_limit_event "\"rate_limit_info\":{\"status\":\"$1\",\"rateLimitType\":\"seven_day\",\"utilization\":${used}e-2,\"resetsAt\":$reset}"
}
finish() {
  local models="\"modelUsage\":{\"demo\":{\"inputTokens\":$((1000 * call))}}"
  event cost-state "\"totalCostUSD\":$((5 * call))e-2,$models" >>"$transcript"
  event result "$2,\"num_turns\":$call,\"total_cost_usd\":$((5 * call))e-2,$models"
  exit "$1"
}
trap 'finish 0 "\"is_error\":true,\"terminal_reason\":\"aborted_streaming\""' INT

event system '"subtype":"init","model":"demo"'
while [ "$call" -lt 9 ]; do
  # In the background, so that bash answers a signal at once.
  sleep 0.3 &
  now=$(node -p 'new Date().toISOString()')
  wait
  read -r used reset <"$CLAUDE_CONFIG_DIR/week"
  if [ "$(date +%s)" -ge "$reset" ]; then used=0 reset=$((reset + 7 * 86400)); fi
  if [ "$used" -ge 100 ]; then
    share rejected
    finish 1 '"is_error":true,"api_error_status":429,"result":"Claude AI usage limit reached"'
  fi
  call=$((call + 1)) used=$((used + 2))
  echo "$used $reset" >"$CLAUDE_CONFIG_DIR/week"
  echo "$call" >>"$DEMO_CALLS"
  message="{\"id\":\"$session-$call\",\"model\":\"demo\",\"usage\":{\"input_tokens\":1000}}"
  event assistant "\"message\":$message,\"timestamp\":\"$now\"" | tee -a "$transcript"
  echo "  agent: call $call of 9 on $(basename "$CLAUDE_CONFIG_DIR"), $used% of the week used" >&2
  share allowed
done
finish 0 '"is_error":false,"result":"Done."'
