import type { VNode } from "preact";

interface Props {
  readonly label: string;
  readonly text: string;
  readonly filledPct: number;
  /** The share at the right end that a cap keeps back. */
  readonly reservePct?: number | null;
  /** How far a paced cap lets the bar fill by now. */
  readonly releasedPct?: number | null;
}

export function Bar({ label, text, filledPct, reservePct, releasedPct }: Props): VNode {
  const width = Math.min(100, filledPct);
  return (
    // biome-ignore lint/a11y/useSemanticElements: a <meter> cannot hold the cap's mark
    <div class="bar" role="meter" aria-label={label} aria-valuenow={width} aria-valuetext={text}>
      <div class="fill" style={{ width: `${width}%` }} />
      {releasedPct && <div class="pace-mark" style={{ left: `${releasedPct}%` }} />}
      {reservePct && <div class="cap-mark" style={{ width: `${reservePct}%` }} />}
    </div>
  );
}
