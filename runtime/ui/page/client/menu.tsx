import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

export interface MenuItem {
  readonly label: string;
  act(): void;
}

/** A menu button, with the keys of the ARIA pattern: arrows, Home, End and Escape. */
export function Menu({ label, items }: { label: string; items: readonly MenuItem[] }): VNode {
  /** The item that has the focus, or null while the menu is shut. */
  const [active, setActive] = useState<number | null>(null);
  const button = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (active !== null) list.current?.querySelectorAll("button")[active]?.focus();
  }, [active]);

  const close = (): void => {
    button.current?.focus();
    setActive(null);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const last = items.length - 1;
    const target = new Map([
      ["ArrowDown", active === null || active === last ? 0 : active + 1],
      ["ArrowUp", active ? active - 1 : last],
      ["Home", 0],
      ["End", last],
    ]).get(event.key);
    if (event.key === "Escape" || event.key === "Tab") close();
    if (target === undefined || (active === null && !event.key.startsWith("Arrow"))) return;
    event.preventDefault();
    setActive(target);
  };
  const onFocusOut = ({ currentTarget, relatedTarget }: FocusEvent): void => {
    if (!(currentTarget as Node).contains(relatedTarget as Node | null)) setActive(null);
  };

  return (
    <div class="menu" onFocusOut={onFocusOut}>
      <button
        ref={button}
        type="button"
        class="icon"
        aria-label={label}
        aria-haspopup="menu"
        aria-expanded={active !== null}
        onClick={() => setActive(active === null ? 0 : null)}
        onKeyDown={onKeyDown}
      >
        ⋮
      </button>
      {active !== null && (
        // Safari takes the focus away on a press, which would shut the menu before the click.
        <div ref={list} role="menu" aria-label={label} onKeyDown={onKeyDown} onMouseDown={(e) => e.preventDefault()}>
          {items.map((item) => (
            <button
              key={item.label}
              type="button"
              role="menuitem"
              tabIndex={-1}
              onClick={() => {
                close();
                item.act();
              }}
            >
              {item.label}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
