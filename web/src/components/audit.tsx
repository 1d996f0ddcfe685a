import { useState } from "preact/hooks";
import { eventsApi } from "../api/events";
import type { AuditEntry } from "../api/types";
import { useResource } from "../lib/async";
import { capitalised } from "../lib/format";
import { Check, Search } from "./form";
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
    class: "muted",
    cell: ({ at_ms }) =>
      new Date(at_ms).toLocaleString("en", { dateStyle: "medium", timeStyle: "medium" }),
  },
  { title: "Who", class: "tight", cell: ({ actor }) => actor },
  { title: "What", cell: (entry) => <Action entry={entry} /> },
  { title: "Whom or what", class: "entrant", cell: ({ subject }) => subject },
];

const EVENT: Column<AuditEntry> = {
  title: "Contest or screen",
  class: "name muted optional",
  cell: ({ event }) => event,
};

export function AuditLog({ scope, blind = false }: { scope: string; blind?: boolean }) {
  const [view, setView] = useState({ search: "", changes: false, offset: 0 });
  const { search, changes, offset } = view;
  const filter = { search: search.trim(), changes: Number(changes), blind: Number(blind) };
  return (
    <div class="stack">
      <div class="row">
        <Search
          label="Search the log"
          value={search}
          onChange={(text) => setView({ ...view, search: text, offset: 0 })}
        />
        <Check
          label="Only changes"
          on={changes}
          onChange={(on) => setView({ ...view, changes: on, offset: 0 })}
        />
      </div>
      <Loaded from={useResource(eventsApi.audit, scope, filter, offset)}>
        {({ entries, total }) =>
          total === 0 ? (
            <Empty
              icon="clock"
              title={search || changes ? "Nothing matches" : "Nothing has been recorded yet"}
            />
          ) : (
            <>
              <Table
                label="Audit log"
                rows={entries}
                rowKey={({ id }) => id}
                columns={[...COLUMNS, scope === "/admin" && EVENT]}
              />
              <Pager
                offset={offset}
                shown={entries.length}
                total={total}
                onChange={(to) => setView({ ...view, offset: to })}
              />
            </>
          )
        }
      </Loaded>
    </div>
  );
}
