import { render, type VNode } from "preact";
import { BudgetsView } from "./budgets-view.tsx";
import { LimitsView } from "./limits-view.tsx";
import { ReportView } from "./report-view.tsx";
import { ZONE } from "./text.tsx";

const VIEWS = [
  { hash: "#limits", title: "Limits", View: LimitsView },
  { hash: "#budgets", title: "Budgets", View: BudgetsView },
  { hash: "#report", title: "Report", View: ReportView },
] as const;

function Page(): VNode {
  const current = VIEWS.find((view) => view.hash === location.hash) ?? VIEWS[0];
  return (
    <>
      <header class="top">
        <h1>policygen</h1>
        <nav aria-label="Views">
          {VIEWS.map(({ hash, title }) => (
            <a key={hash} href={hash} aria-current={hash === current.hash ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <p class="muted zone">Times are in {ZONE}</p>
      </header>
      <main>
        <current.View />
      </main>
    </>
  );
}

const show = (): void => render(<Page />, document.body);
addEventListener("hashchange", show);
show();
