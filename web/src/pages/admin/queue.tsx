import { useState } from "preact/hooks";
import { api } from "../../api";
import type { Judge, SubmissionSummary } from "../../api/types";
import { PROBLEM_COLUMN } from "../../components/history";
import {
  Device,
  Person,
  Status,
  SubmissionLink,
  VerdictLabel,
  When,
} from "../../components/labels";
import { Pager } from "../../components/page";
import { Empty, ErrorNotice, Loaded } from "../../components/states";
import { Table } from "../../components/table";
import { useAction, useInterval, useResource } from "../../lib/async";
import { capitalised } from "../../lib/format";

const REFRESH_MS = 2000;
/** The `user` of a job that belongs to nobody. */
const SITE = "(site)";
const STATES = {
  starting: { icon: "clock", tone: "plain" },
  idle: { icon: "check", tone: "good" },
  busy: { icon: "play", tone: "good" },
  down: { icon: "warning", tone: "bad" },
} as const;

function Judges({ judges }: { judges: Judge[] }) {
  return (
    <Table
      label="Judges"
      rows={judges}
      columns={[
        {
          title: "State",
          class: "tight",
          cell: ({ state }) => <Status {...STATES[state]}>{capitalised(state)}</Status>,
        },
        { title: "Device", class: "tight", cell: ({ device }) => <Device name={device} /> },
        { title: "CUDA", class: "tight muted optional", cell: ({ toolchain }) => toolchain },
        {
          title: "Detail",
          class: "muted",
          cell: ({ submission, message, notice }) =>
            submission ? <SubmissionLink id={submission} /> : (message ?? notice),
        },
        { title: "Restarts", class: "number mono optional", cell: ({ restarts }) => restarts },
      ]}
    />
  );
}

function Waiting(props: { rows: SubmissionSummary[]; onCancel: (id: number) => void }) {
  if (props.rows.length === 0) return <Empty icon="check" title="The queue is empty" />;
  return (
    <Table
      label="Queue"
      rows={props.rows}
      rowKey={({ id }) => id}
      columns={[
        {
          title: "Entry",
          class: "tight",
          cell: ({ id, user }) => (user === SITE ? "–" : <SubmissionLink id={id} />),
        },
        {
          title: "Name",
          cell: ({ user, kind }) =>
            user === SITE ? <span class="tag">the site's {kind}</span> : <Person name={user} />,
        },
        PROBLEM_COLUMN,
        { title: "State", class: "tight", cell: (row) => <VerdictLabel of={row} /> },
        {
          title: "Sent",
          class: "tight muted optional",
          cell: (row) => <When ms={row.created_ms} />,
        },
        {
          title: "Actions",
          class: "number untitled",
          cell: ({ id, user }) =>
            user !== SITE && <button onClick={() => props.onCancel(id)}>Cancel</button>,
        },
      ]}
    />
  );
}

export function Queue() {
  const [offset, setOffset] = useState(0);
  const queue = useResource(api.queue, offset);
  const { error, run } = useAction();
  useInterval(queue.reload, REFRESH_MS);
  return (
    <Loaded from={queue}>
      {({ judges, submissions, total }) => (
        <div class="stack">
          <ErrorNotice error={error ?? queue.error} />
          <h2>Judges</h2>
          <Judges judges={judges} />
          <h2>Queue</h2>
          <Waiting
            rows={submissions}
            onCancel={(id) => run(() => api.cancel(id).then(queue.reload))}
          />
          <Pager offset={offset} shown={submissions.length} total={total} onChange={setOffset} />
        </div>
      )}
    </Loaded>
  );
}
