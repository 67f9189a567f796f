import type { VNode } from "preact";

interface Props {
  readonly label: string;
  readonly text: string;
  readonly filledPct: number;
  /** The share at the right end that a cap keeps back. */
  readonly reservePct?: number | null;
}

export function Bar({ label, text, filledPct, reservePct }: Props): VNode {
  const width = Math.min(100, filledPct);
  return (
    // biome-ignore lint/a11y/useSemanticElements: a <meter> cannot hold the cap's mark
    <div class="bar" role="meter" aria-label={label} aria-valuenow={width} aria-valuetext={text}>
      <div class="fill" style={{ width: `${width}%` }} />
      {reservePct && <div class="cap-mark" style={{ width: `${reservePct}%` }} />}
    </div>
  );
}
