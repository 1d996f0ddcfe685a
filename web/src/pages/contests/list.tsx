import { useState } from "preact/hooks";
import { contestsApi } from "../../api/contests";
import type { Contest } from "../../api/types";
import { Device } from "../../components/labels";
import { Page, Pager } from "../../components/page";
import { Empty, Loaded } from "../../components/states";
import { Table, type Column } from "../../components/table";
import { useInterval, useResource } from "../../lib/async";
import { useUser } from "../../lib/session";
import { ContestClock, contestPath, entrantCount, moment, span } from "./labels";
import { organises } from "./organisers";

const REFRESH_MS = 30_000;

function Title({ contest: { id, title, me, access, team_size } }: { contest: Contest }) {
  return (
    <>
      <a href={contestPath(id)}>{title}</a> {me && <span class="tag">entered</span>}
      {access === "roster" && <span class="tag">by roster</span>}
      {team_size > 1 && <span class="tag">teams of {team_size}</span>}
    </>
  );
}

const COLUMNS: Column<Contest>[] = [
  { title: "Contest", class: "name", cell: (contest) => <Title contest={contest} /> },
  { title: "Device", class: "tight optional", cell: ({ device }) => <Device name={device} /> },
  { title: "Start", class: "tight muted optional", cell: ({ starts_ms }) => moment(starts_ms) },
  { title: "Length", class: "number muted optional", cell: (c) => span(c.ends_ms - c.starts_ms) },
  { title: "Entered", class: "number muted optional", cell: entrantCount },
  { title: "Clock", class: "number", cell: (contest) => <ContestClock contest={contest} /> },
];

/** What is running, then what starts soonest, then what ended last. */
function byUrgency(contests: Contest[]): Contest[] {
  const at = (phase: Contest["phase"]) => contests.filter((contest) => contest.phase === phase);
  return [...at("running"), ...at("upcoming").reverse(), ...at("ended")];
}

export function ContestsPage() {
  const [offset, setOffset] = useState(0);
  const list = useResource(contestsApi.list, offset);
  useInterval(list.reload, REFRESH_MS);
  const actions = organises(useUser()) && (
    <>
      <a class="button" href="/private-problems">
        Private problems
      </a>
      <a class="button primary" href="/contests/new">
        New contest
      </a>
    </>
  );
  return (
    <Page title="Contests" lead="A set of problems, a clock and one board." actions={actions}>
      <Loaded from={list}>
        {({ contests }) => (
          <>
            {contests.length === 0 ? (
              <Empty icon="bars" title="There are no contests yet">
                <p>Public contests appear here, and so do those whose roster you are on.</p>
              </Empty>
            ) : (
              <Table
                label="Contests"
                rows={byUrgency(contests)}
                rowKey={({ id }) => id}
                columns={COLUMNS}
              />
            )}
            <Pager offset={offset} shown={contests.length} onChange={setOffset} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
