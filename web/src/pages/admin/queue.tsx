import { useState } from "preact/hooks";
import { api } from "../../api";
import type { SubmissionSummary } from "../../api/types";
import { PROBLEM_COLUMN } from "../../components/history";
import { Person, SubmissionLink, VerdictLabel, When } from "../../components/labels";
import { Pager } from "../../components/page";
import { Empty, ErrorNotice, Loaded } from "../../components/states";
import { Table } from "../../components/table";
import { useAction, useInterval, useResource } from "../../lib/async";
import { Judges } from "./judges";

const REFRESH_MS = 2000;
/** The `user` of a job that belongs to nobody. */
const SITE = "(site)";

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
  const act = (change: () => Promise<unknown>) => run(() => change().then(queue.reload));
  return (
    <Loaded from={queue}>
      {(data) => (
        <div class="stack">
          <ErrorNotice error={error ?? queue.error} />
          <Judges queue={data} act={act} />
          <h2>Queue</h2>
          <Waiting rows={data.submissions} onCancel={(id) => act(() => api.cancel(id))} />
          <Pager
            offset={offset}
            shown={data.submissions.length}
            total={data.total}
            onChange={setOffset}
          />
        </div>
      )}
    </Loaded>
  );
}
