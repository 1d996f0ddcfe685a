import { useState } from "preact/hooks";
import { eventsApi } from "../api/events";
import type { AuditEntry } from "../api/types";
import { useResource } from "../lib/async";
import { capitalised } from "../lib/format";
import { Pager } from "./page";
import { Empty, Loaded } from "./states";
import { Table, type Column } from "./table";

function Action({ entry: { action, detail } }: { entry: AuditEntry }) {
  if (!detail) return <>{capitalised(action)}</>;
  return (
    <details>
      <summary>{capitalised(action)}</summary>
      <pre class="wrap">{detail}</pre>
    </details>
  );
}

const COLUMNS: Column<AuditEntry>[] = [
  {
    title: "When",
    class: "tight muted",
    cell: ({ at_ms }) =>
      new Date(at_ms).toLocaleString("en", { dateStyle: "medium", timeStyle: "medium" }),
  },
  { title: "Who", class: "tight", cell: ({ actor }) => actor },
  { title: "What", cell: (entry) => <Action entry={entry} /> },
  { title: "Where", class: "tight mono muted", cell: ({ path }) => path.replace("/api/v1", "") },
];

export function AuditLog({ scope }: { scope: string }) {
  const [offset, setOffset] = useState(0);
  return (
    <Loaded from={useResource(eventsApi.audit, scope, offset)}>
      {({ entries, total }) =>
        total === 0 ? (
          <Empty icon="clock" title="Nothing has been recorded yet" />
        ) : (
          <div class="stack">
            <Table label="Audit log" rows={entries} rowKey={({ id }) => id} columns={COLUMNS} />
            <Pager offset={offset} shown={entries.length} total={total} onChange={setOffset} />
          </div>
        )
      }
    </Loaded>
  );
}
