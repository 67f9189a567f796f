import type { ComponentChild, VNode } from "preact";
import { useState } from "preact/hooks";
import { GROUPINGS, type Grouping, JOB_STATES, type Job, type JobState } from "../../../budgets/report/types.ts";
import { dayAndTimeText } from "../../../system/instant.ts";
import { costText, countsText, groupName, jobName, jobNotes, tokensText, windowText } from "../../report.ts";
import { countText, epochOf, spanText } from "../../status/words.ts";
import { REPORT_HOURS, type ReportState } from "../state.ts";
import { useLive } from "./api.ts";
import type { Tone } from "./cards.tsx";
import { Notices } from "./notices.tsx";
import { RunLog } from "./run-log.tsx";
import { Table } from "./table.tsx";

const TONES: Readonly<Record<JobState, Tone>> = {
  failed: "bad",
  lost: "bad",
  held: "warn",
  running: "good",
  stopped: "",
  finished: "good",
};

const when = (instant: string): string => dayAndTimeText(epochOf(instant));

function Totals({ totals, since }: ReportState): VNode {
  const figures = [
    ...JOB_STATES.filter((state) => totals[state] > 0).map((state) => [state, totals[state], TONES[state]] as const),
    ["tokens", tokensText(totals), ""],
    ["cost", costText(totals), ""],
  ];
  return (
    <article class="card totals" aria-label="Totals">
      <h2>
        {countText(totals.jobs, "job")} <span class="muted">since {when(since)}</span>
      </h2>
      <dl class="figures">
        {figures.map(([label, value, tone]) => (
          <div key={label} class={tone}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </article>
  );
}

function Jobs({ jobs, totals }: ReportState): VNode {
  const hidden = totals.jobs - jobs.length;
  const cellsOf = (job: Job): ComponentChild[] => [
    jobName(job),
    <span key="state" class={`badge ${TONES[job.state]}`}>
      {job.state}
    </span>,
    job.accounts.join(", "),
    when(job.started_at),
    job.ended_at && spanText(Math.max(0, epochOf(job.ended_at) - epochOf(job.started_at))),
    tokensText(job),
    costText(job),
    jobNotes(job, when).join("; "),
    job.runs.length > 0 && <RunLog key="log" run={job.runs.at(-1) as number} />,
  ];
  const newestFirst = JOB_STATES.flatMap((state) => jobs.filter((job) => job.state === state).reverse());
  return (
    <Table
      title="Jobs"
      header={["Job", "State", "Account", "Started", "Took", "Tokens", "Cost", "Notes", "Output"]}
      rows={newestFirst.map((job) => ({ key: job.id, cells: cellsOf(job) }))}
      footnote={
        hidden > 0 && `The totals include ${countText(hidden, "earlier job")}, which policygen report --json lists.`
      }
    />
  );
}

function Sums({ by, groups, accounts, zone }: ReportState): VNode {
  return (
    <div class="pair">
      {by && (
        <Table
          title={`By ${by}`}
          header={[by, "Tokens", "Cost", "Jobs"]}
          rows={groups.map((group) => ({
            key: groupName(group, by),
            cells: [groupName(group, by), tokensText(group), costText(group), countsText(group)],
          }))}
          footnote={by === "day" && `Days are dates in ${zone}.`}
        />
      )}
      <Table
        title="Accounts"
        header={["Account", "Now", "In this period"]}
        rows={accounts.map(({ account, state, windows }) => ({
          key: account,
          cells: [account, state, windows.map((one) => `${one.key}: ${windowText(one)}`).join("\n") || "no reading"],
        }))}
      />
    </div>
  );
}

function Skipped({ skipped }: ReportState): VNode {
  const rows = skipped.map(({ harness, firings, reason }) => ({
    key: `${harness} ${reason}`,
    cells: [harness, reason, firings],
  }));
  return <Table title="Skipped firings" header={["Harness", "Reason", "Firings"]} rows={rows} />;
}

export function ReportView(): VNode {
  const [hours, setHours] = useState("24");
  const [by, setBy] = useState<string>("harness" satisfies Grouping);
  const { data, error } = useLive<ReportState>(`/api/report?hours=${hours}&by=${by}`, 10_000);
  return (
    <>
      <Notices texts={[error, ...(data?.problems ?? [])]} />
      <div class={error ? "sheets outdated" : "sheets"}>
        <div class="toolbar">
          <select aria-label="Period" value={hours} onChange={(event) => setHours(event.currentTarget.value)}>
            {REPORT_HOURS.map((count) => (
              <option key={count} value={count}>
                Last {count > 24 ? `${count / 24} days` : `${count} hours`}
              </option>
            ))}
          </select>
          <select aria-label="Add up" value={by} onChange={(event) => setBy(event.currentTarget.value)}>
            {GROUPINGS.map((grouping) => (
              <option key={grouping} value={grouping}>
                By {grouping}
              </option>
            ))}
          </select>
        </div>
        {data && (
          <>
            {data.totals.jobs > 0 ? (
              <Totals {...data} />
            ) : (
              <p class="empty">No job has run since {when(data.since)}.</p>
            )}
            <Sums {...data} />
            <Jobs {...data} />
            <Skipped {...data} />
          </>
        )}
      </div>
    </>
  );
}
