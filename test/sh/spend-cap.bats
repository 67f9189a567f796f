#!/usr/bin/env bats

setup() {
  root=$BATS_TEST_DIRNAME/../..
  cases=$BATS_TEST_TMPDIR/cases.jsonl
}

select_golden() {
  node "$BATS_TEST_DIRNAME/golden-to-shell.mjs" "$@" <"$root/test/golden/spend-cap.jsonl" >"$cases"
}

check() {
  bash "$root/generated/sh/spend-cap.test.sh" "$1" "$cases"
}

needs() {
  if command -v "$1" >/dev/null; then return; fi
  [ -z "${POLICYGEN_TEST_ALL-}" ]
  skip "$1 is not installed"
}

# busybox goes by the name that it is called by.
golden_under() {
  needs "$1"
  ln -s "$(command -v "$1")" "$BATS_TEST_TMPDIR/awk"
  select_golden
  POLICYGEN_AWK=$BATS_TEST_TMPDIR/awk check entries
}

@test "inversion: with a 7d cap of 10, used 88 is clear, 90 is capped and 10 is clear" {
  select_golden inversion:
  [ "$(wc -l <"$cases")" -eq 3 ]
  check entries
}

@test "golden cases under mawk" {
  golden_under mawk
}

@test "golden cases under gawk" {
  golden_under gawk
}

@test "golden cases under the original awk" {
  golden_under original-awk
}

@test "golden cases under busybox awk" {
  golden_under busybox
}

@test "golden cases and the real clock under a locale with a decimal comma" {
  needs localedef
  needs gawk
  localedef -i de_DE -f ISO-8859-1 "$BATS_TEST_TMPDIR/de_DE" || needs "the de_DE locale"
  in_german() { env LOCPATH="$BATS_TEST_TMPDIR" LC_ALL=de_DE POSIXLY_CORRECT=1 POLICYGEN_AWK=gawk "$@"; }
  [ "$(in_german gawk 'BEGIN { print 3 / 2 }')" = 1,5 ]
  select_golden
  in_german bash "$root/generated/sh/spend-cap.test.sh" entries "$cases"

  echo '{"account_caps": {"a": {"7d": 10}}}' >"$BATS_TEST_TMPDIR/routing_rules.json"
  echo '{"a": {"secondary_used_pct": 89.9999999}}' >"$BATS_TEST_TMPDIR/health_cache.json"
  # shellcheck disable=SC2016
  run in_german SPEND_CAP_DIR="$BATS_TEST_TMPDIR" bash -c '. "$0"; spend_cap_status a' "$root/generated/sh/spend-cap.sh"
  [ "$output" = capped ]
}

@test "the fixture runner fails on a wrong answer, and on no cases" {
  select_golden inversion:
  sed 's/"stdout":"capped"/"stdout":"clear"/' "$cases" >"$cases.wrong"
  mv "$cases.wrong" "$cases"
  run check entries
  [ "$status" -eq 1 ]
  [ "$output" = "inversion: 90 used is capped: expected stdout to be clear, got capped" ]
  run check decisions
  [ "$status" -eq 1 ]
  [[ $output == *"has no cases for decisions" ]]

  cat >"$cases" <<'CASES'
{"id": "right", "decision": "breached", "input": {"used_pct": 90, "cap_pct": 10}, "expect": true}
{"id": "wrong", "decision": "breached", "input": {"used_pct": 90, "cap_pct": 10}, "expect": false}
{"id": "allowed", "decision": "breached", "input": {"used_pct": 1, "cap_pct": 10}, "refused": true}
CASES
  run check decisions
  [ "$status" -eq 1 ]
  [ "${lines[0]}" = '"wrong": expected false, got {"value":true}' ]
  [ "${lines[1]}" = '"allowed": expected a refusal, got {"value":false}' ]
  [ "${#lines[@]}" -eq 2 ]
}
