# yaml-language-server: $schema=../decisions.schema.json
# A window's allowance is what its cap lets be used. A paced one is released in equal parts, the first at the window's
# start, and what is unspent carries over. The start is worked out from the reset, so with none the plain cap applies.

include: [examples/pacing.yaml]

functions:
  next_part_at:
    description: When the first part that is not used up is released; null if that is the very first.
    parameters: { window: null, cap_pct: null, used_pct: null, reset_at: null }
    context:
      allowance: 100 - cap_pct
      parts_used: floor(min(used_pct, allowance) * window.parts / allowance)
    result: if parts_used in (null, 0) then null else reset_at - (window.parts - parts_used) * window.part_s

  parts_released:
    description: How many of a paced window's parts have been released.
    parameters: { parts: Parts, part_s: PartLength, reset_at: MaybeEpoch, now: Epoch }
    context:
      unfinished: ceiling((reset_at - now) / part_s)
    result: if reset_at = null then parts else max(1, min(parts, parts + 1 - unfinished))

invariants:
  a window's parts fill it: every window in windows satisfies window.parts * window.part_s = window.minutes * 60
