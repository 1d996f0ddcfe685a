// The status table.
import { useState } from "preact/hooks";
import type { Candidate, Cell, Screen } from "../../api/types";
import { screensApi } from "../../api/screens";
import { clockText, useServerNow } from "../../components/countdown";
import { Search, Select } from "../../components/form";
import { Icon } from "../../components/icon";
import { Status, When } from "../../components/labels";
import { costText } from "../../components/placing";
import { points } from "../../components/rejudge";
import { Empty, Loaded, Notice } from "../../components/states";
import { Table, type Column } from "../../components/table";
import type { Resource } from "../../lib/async";
import { count, duration, percent } from "../../lib/format";
import { InviteButton } from "./invite";
import {
  DECISIONS,
  DecisionLabel,
  STATES,
  State,
  countsSpeed,
  reportPath,
  useBlind,
} from "./labels";
import { ManageDialog } from "./manage";

export type Statuses = Resource<Awaited<ReturnType<typeof screensApi.candidates>>>;

function Left({ endsMs, nowMs }: { endsMs: number; nowMs: number }) {
  return <>{clockText(endsMs - useServerNow(nowMs))} left</>;
}

function Progress({ of: candidate, nowMs }: { of: Candidate; nowMs: number }) {
  const { state, ends_ms = 0, finished_ms = ends_ms, expires_ms } = candidate;
  if (state === "running") return <Left endsMs={ends_ms} nowMs={nowMs} />;
  if (state === "finished") return <When ms={finished_ms} />;
  if (state === "revoked") return null;
  const day = new Date(expires_ms).toLocaleDateString("en", { month: "short", day: "numeric" });
  return <>{state === "expired" ? day : `until ${day}`}</>;
}

function Outcome({ cell }: { cell?: Cell }) {
  if (cell?.solved) {
    return (
      <Status icon="check" tone="good">
        {cell.time_us ? duration(cell.time_us) : cell.cost ? costText(cell.cost) : "Solved"}
      </Status>
    );
  }
  if (cell?.pending) return <span class="muted">Pending</span>;
  if (!cell?.attempts) return <span class="muted">–</span>;
  return <>{percent(cell.correctness ?? 0)} correct</>;
}

export function StatusTable(props: {
  label: string;
  screen: Screen;
  rows: Candidate[];
  /** Those that a filter may hide too, so that a change of state leaves a dialog open. */
  all?: Candidate[];
  nowMs: number;
  onChange: () => void;
}) {
  const { screen, rows, nowMs } = props;
  const [managedId, manage] = useState<number>();
  const managed = (props.all ?? rows).find(({ id }) => id === managedId);
  const problems = (screen.problems ?? []).map(({ title }, index): Column<Candidate> => ({
    title,
    class: "tight optional",
    cell: ({ cells }) => <Outcome cell={cells[index]} />,
  }));
  const columns: (Column<Candidate> | false)[] = [
    { title: "Name", class: "person", cell: ({ id, name }) => <a href={reportPath(id)}>{name}</a> },
    { title: "State", class: "tight", cell: (row) => <State of={row} /> },
    {
      title: "Clock",
      class: "tight muted optional",
      cell: (row) => <Progress of={row} nowMs={nowMs} />,
    },
    ...problems,
    { title: "Pastes", class: "number optional", cell: (c) => c.started_ms && count(c.pastes) },
    { title: "Notes", class: "number optional", cell: (c) => c.notes > 0 && count(c.notes) },
    {
      title: "Score",
      class: "number",
      cell: (c) => c.started_ms && <strong>{points(c.score)}</strong>,
    },
    rows.some(({ preview }) => !preview) && {
      title: "Decision",
      class: "tight optional",
      cell: (row) => row.decision !== "undecided" && <DecisionLabel of={row} />,
    },
    screen.power === "manage" && {
      title: "Actions",
      class: "tight untitled",
      cell: ({ id, name }) => (
        <button class="link" aria-label={`Manage ${name}`} onClick={() => manage(id)}>
          Manage
        </button>
      ),
    },
  ];
  return (
    <>
      {rows.length === 0 ? (
        <Empty icon="search" title="No candidate matches" />
      ) : (
        <Table label={props.label} rows={rows} rowKey={({ id }) => id} columns={columns} />
      )}
      {managed && (
        <ManageDialog
          candidate={managed}
          nowMs={nowMs}
          onChange={props.onChange}
          onClose={() => manage(undefined)}
        />
      )}
    </>
  );
}

const ORDERS: Record<string, (a: Candidate, b: Candidate) => number> = {
  "As invited": (a, b) => a.id - b.id,
  "By score": (a, b) => b.score - a.score,
  "By name": (a, b) => a.name.localeCompare(b.name, "en", { numeric: true }),
};

export function Candidates({ screen, status }: { screen: Screen; status: Statuses }) {
  const [blind] = useBlind();
  const [search, setSearch] = useState("");
  const [state, setState] = useState("");
  const [decision, setDecision] = useState("");
  const [order, setOrder] = useState("As invited");
  const all = status.data?.candidates.filter(({ preview }) => !preview) ?? [];
  const rows = all
    .filter((row) =>
      `${row.name} ${row.email ?? ""}`.toLowerCase().includes(search.trim().toLowerCase()),
    )
    .filter((row) => !state || row.state === state)
    .filter((row) => !decision || row.decision === decision)
    .sort(ORDERS[order]);
  const states = Object.entries(STATES).map(
    ([key, [text]]) => [key, `${text} (${all.filter((row) => row.state === key).length})`] as const,
  );
  const decisions = Object.entries(DECISIONS).map(
    ([key, [text]]) =>
      [key, `${text} (${all.filter((row) => row.decision === key).length})`] as const,
  );
  const calibrating = status.data?.candidates.some(
    ({ preview, cells }) => preview && cells.some(({ pending }) => pending),
  );
  const uncalibrated =
    countsSpeed(screen) &&
    !calibrating &&
    status.data?.candidates[0]?.cells.some((cell) => !cell.staff_us && !cell.staff_cost) !== false;

  function table(nowMs: number) {
    if (all.length > 0) {
      return (
        <StatusTable
          label="Candidates"
          all={all}
          screen={screen}
          rows={rows}
          nowMs={nowMs}
          onChange={status.reload}
        />
      );
    }

    return (
      <Empty icon="link" title="Nobody has been invited yet">
        <p>Paste a list of names, and each gets a link of their own.</p>
      </Empty>
    );
  }

  return (
    <div class="stack">
      <div class="row filters">
        <Search label="Search candidates" value={search} onChange={setSearch} />
        <Select
          label="State"
          value={state}
          options={[["", `All (${all.length})`], ...states]}
          onChange={setState}
        />
        <Select
          label="Decision"
          value={decision}
          options={[["", "Any decision"], ...decisions]}
          onChange={setDecision}
        />
        <Select
          label="Order"
          value={order}
          options={Object.keys(ORDERS).map((key) => [key, key])}
          onChange={setOrder}
        />
        <a class="button" download href={screensApi.exportAddress(screen.id, blind)}>
          <Icon name="download" />
          Export CSV
        </a>
        {screen.power === "manage" && <InviteButton screen={screen} onInvited={status.reload} />}
      </div>
      {status.data && uncalibrated && (
        <Notice tone="warn">
          Speed is scored against your staff's results or else par, and a problem has neither yet,
          so slow code gets its full score. See Calibration.
        </Notice>
      )}
      {status.data && status.error && (
        <Notice tone="warn">This table is not up to date. {status.error.message}</Notice>
      )}
      <Loaded from={status}>{({ now_ms }) => table(now_ms)}</Loaded>
    </div>
  );
}
