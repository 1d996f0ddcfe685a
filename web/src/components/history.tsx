import { useState } from "preact/hooks";
import { api } from "../api";
import type { SubmissionSummary } from "../api/types";
import { useResource } from "../lib/async";
import { navigate, paths } from "../lib/router";
import { useSession } from "../lib/session";
import { Device, KINDS, SubmissionLink, VerdictLabel, When } from "./labels";
import { LanguageTag } from "./language-tag";
import { Score } from "./placing";
import { Empty, Loaded } from "./states";
import { Table, type Column } from "./table";

type Filter = Omit<Parameters<typeof api.history>[0], "before">;

export const PROBLEM_COLUMN: Column<SubmissionSummary> = {
  title: "Problem",
  cell: ({ problem, title, kind, contest }) =>
    problem ? <a href={paths.problem(problem, contest)}>{title ?? problem}</a> : KINDS[kind],
};

function scoreTitle(rows: SubmissionSummary[]): string {
  if (!rows.some(({ cost }) => cost)) return "Time";
  return rows.some(({ time_us }) => time_us) ? "Time or cost" : "Modelled cost";
}

function Outcome({ of: submission }: { of: SubmissionSummary }) {
  const { kind, disqualified, published } = submission;
  return (
    <span class="row">
      <VerdictLabel of={submission} />
      {kind !== "submit" && kind !== "play" && <span class="tag">{kind}</span>}
      <LanguageTag of={submission} />
      {submission.contest && <span class="tag">contest</span>}
      {disqualified && <span class="tag">disqualified</span>}
      {submission.dropped_out && <span class="tag">dropped out</span>}
      {published && <span class="tag">published</span>}
    </span>
  );
}

/** Submissions, newest first. Any two can be ticked and compared. */
export function HistoryTable({ filter }: { filter: Filter }) {
  const [cursors, setCursors] = useState<number[]>([]);
  const [ticked, setTicked] = useState<number[]>([]);
  const history = useResource(api.history, { ...filter, before: cursors.at(-1) });
  const gpu = useSession().site.judges.some(({ backend }) => backend === "cuda");
  const compare = () => navigate(paths.diff(Math.min(...ticked), Math.max(...ticked)));
  const tick = ({ id }: SubmissionSummary) => (
    <input
      type="checkbox"
      aria-label={`Compare #${id}`}
      checked={ticked.includes(id)}
      onChange={() =>
        setTicked(ticked.includes(id) ? ticked.filter((n) => n !== id) : [...ticked.slice(-1), id])
      }
    />
  );
  const columns = (rows: SubmissionSummary[]): (Column<SubmissionSummary> | false)[] => [
    { title: "Compare", class: "mark untitled", cell: tick },
    { title: "Entry", class: "tight", cell: ({ id }) => <SubmissionLink id={id} /> },
    !filter.problem && PROBLEM_COLUMN,
    { title: "Verdict", cell: (row) => <Outcome of={row} /> },
    !filter.problem && {
      title: "Device",
      class: "optional",
      cell: (s) => <Device name={s.device} />,
    },
    rows.some(({ time_us, cost }) => time_us ?? cost) && {
      title: scoreTitle(rows),
      class: "number",
      cell: (row) => <Score of={row} />,
    },
    { title: "When", class: "number muted optional", cell: (s) => <When ms={s.created_ms} /> },
  ];

  return (
    <Loaded from={history}>
      {({ submissions, next_before }) =>
        submissions.length === 0 ? (
          <Empty icon="clock" title="Nothing has been sent yet">
            <p>Every run and submission is kept here, with its source.</p>
          </Empty>
        ) : (
          <div class="stack">
            <div class="row">
              <button disabled={ticked.length < 2} onClick={compare}>
                Compare
              </button>
              <span class="muted grow">
                Tick two to see what changed{gpu && ", and time them side by side"}.
              </span>
              {cursors.length > 0 && (
                <button onClick={() => setCursors(cursors.slice(0, -1))}>Newer</button>
              )}
              {next_before && (
                <button onClick={() => setCursors([...cursors, next_before])}>Older</button>
              )}
            </div>
            <Table
              label="History"
              rows={submissions}
              rowKey={(s) => s.id}
              columns={columns(submissions)}
            />
          </div>
        )
      }
    </Loaded>
  );
}
