# yaml-language-server: $schema=../decisions.schema.json
# What people see in `status`, the status line and the page. Nothing here stops or starts work.

include: [examples/usage.yaml]

functions:
  usage_rate:
    description: The share used an hour, from the window's start to the reading, once a hundredth of it has passed.
    parameters: { state: WindowState, read_at: MaybeEpoch, length_s: Length, now: Epoch }
    context:
      elapsed_s: max(0, min(length_s, floor(length_s - (state.reset_at - read_at))))
    result: |
      if state.reset_at > now and elapsed_s * 100 >= length_s
      then decimal(min(state.used_pct, 1000) * 3600 / elapsed_s, 3) else null

  reached_at:
    description: When that rate meets what is released; null if the window resets or releases more first.
    parameters: { state: WindowState, read_at: MaybeEpoch, rate: Rate, released: Share, more_at: Delay }
    context:
      room: released - state.used_pct
      time_s: if rate > 0 then read_at + decimal(max(0, room) * 3600 / rate, 0) else null
    result: if time_s != null and time_s < more_at then time_s else null

  window_view:
    description: One window's usage beside its cap.
    parameters: { state: WindowState, paced: Flag, parts: Parts, part_s: PartLength, read_at: MaybeEpoch, now: Epoch }
    context:
      rate: usage_rate(state, read_at, parts * part_s, now)
      parts_out: if paced then parts_released(parts, part_s, state.reset_at, now) else parts
      released: decimal((100 - state.cap_pct) * parts_out / parts, 2)
      more_at: state.reset_at - (parts - parts_out) * part_s
    result: |
      {
        key: state.key,
        cap_pct: state.cap_pct,
        used_pct: state.used_pct,
        left_pct: left_pct(state.used_pct),
        reset_at: state.reset_at,
        breached: state.held_by != null,
        paced: paced and state.cap_pct != null,
        released_pct: released,
        rate_pct_per_hour: rate,
        cap_reached_at: if state.held_by = null then reached_at(state, read_at, rate, released, more_at) else null
      }

decisions:
  used_up: health_states[used_pct >= 100 and (reset_at > now or reset_at = null and health_freshness = "fresh")]

  shown:
    description: The account's state in a word, the windows behind it, when the last clears, and what else is said.
    context:
      state:
        hit: FIRST
        table: |
          row       | count(at_cap) | cap_status        | count(used_up) || state
          capped    | > 0           | -                 | -              || "capped"
          exhausted | -             | not("unreadable") | > 0            || "exhausted"
          status    | -             | -                 | -              || cap_status
      held: if state = "exhausted" then used_up else at_cap
      clears_at: iso(max(held.ends_at))
      tell: advice(cap_status, freshness, count(at_cap) > 0, probes)

  standing:
    description: What `status --json` gives for an account, with or without caps. One question, as it is asked of each.
    context:
      report: report
      shown: shown
      freshness: health_freshness
      checked_at: health.value.checked_at
      usage: |
        for limit in rules.limits return window_view(
          window_state(limit, health.value, now), limit.paced, limit.window.parts, limit.window.part_s, checked_at, now
        )
