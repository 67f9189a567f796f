import type { AccountView, WindowView } from "../../caps/view.ts";
import { columns, printable } from "../../system/terminal.ts";
import type { HeldHarness } from "./harnesses.ts";
import {
  capText,
  clearsText,
  heldText,
  rateText,
  relativeText,
  shownWindows,
  taskText,
  usedText,
  whenText,
} from "./words.ts";

const BAR_CELLS = 20;
const HEADER = ["ACCOUNT", "STATUS", "WINDOW", "USED", "", "CAP", "RESET"];
const ANSI = { red: 31, green: 32, yellow: 33 };

/** Usage fills from the left, and the cap's mark stands where the reserve begins. */
function bar({ left_pct, cap_pct }: WindowView): string {
  const cellsOf = (pct: number): number => Math.round((pct * BAR_CELLS) / 100);
  const cells = "░".repeat(cellsOf(left_pct ?? 100)).padStart(BAR_CELLS, "█");
  if (cap_pct === null) return `${cells} `;
  const mark = BAR_CELLS - cellsOf(cap_pct);
  return `${cells.slice(0, mark)}│${cells.slice(mark)}`;
}

function windowCells(window: WindowView, nowS: number): string[] {
  return [
    window.key,
    window.used_pct === null ? "no reading" : bar(window),
    window.used_pct === null ? "" : usedText(window.used_pct).padStart(4),
    window.cap_pct === null ? "-" : capText(window.cap_pct, window.paced),
    window.reset_at === null ? "" : whenText(window.reset_at, nowS),
  ];
}

function rowsOf(view: AccountView, nowS: number): string[][] {
  const windows = shownWindows(view).map((window) => windowCells(window, nowS));
  const name = view.provider ? `${view.account} (${view.provider})` : view.account;
  return (windows.length > 0 ? windows : [["-", "no reading"]]).map((cells, index) =>
    index === 0 ? [name, view.state, ...cells] : ["", "", ...cells],
  );
}

function notesOf(view: AccountView, held: readonly HeldHarness[], nowS: number): string[] {
  const read = view.checked_at === null ? [] : [`read ${relativeText(view.checked_at, nowS)}`];
  const capped = view.held_by ? [`${view.held_by}, ${clearsText(view, nowS)}`] : [];
  const rates = view.usage.map((window) => {
    const rate = rateText(window, nowS);
    return rate && `${window.key}: ${rate}`;
  });
  const tasks = view.tasks.map((task) => `${task.command} in ${task.cwd} (pid ${task.pid}), ${taskText(task, nowS)}`);
  const harnesses = held
    .filter(({ accounts }) => accounts.includes(view.account))
    .map((harness) => `harness ${harness.name} is ${heldText(harness, nowS)}`);
  return [[...capped, ...read].join("; "), ...rates, ...tasks, ...harnesses]
    .filter((note) => note !== "")
    .map((note) => `  ${printable(note)}`);
}

export function statusTable(
  views: readonly AccountView[],
  nowS: number,
  inColour: boolean,
  held: readonly HeldHarness[] = [],
): string {
  const rows = views.flatMap((view) =>
    rowsOf(view, nowS).map((cells, index, all) => ({ view, cells, isLast: index === all.length - 1 })),
  );
  const [header, ...lines] = columns([HEADER, ...rows.map((row) => row.cells)], (cell, row, column) => {
    const view = rows[row - 1]?.view;
    if (!inColour || !view || HEADER[column] !== "STATUS") return cell;
    return `\x1b[${view.held_by ? ANSI.red : view.release ? ANSI.green : ANSI.yellow}m${cell}\x1b[39m`;
  });
  const body = rows.flatMap(({ view, isLast }, index) => [lines[index], ...(isLast ? notesOf(view, held, nowS) : [])]);
  return [header, ...body].join("\n");
}
