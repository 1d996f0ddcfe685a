import { useState } from "preact/hooks";
import { PAGE_ROWS } from "../../api";
import { contestsApi } from "../../api/contests";
import type { Contest, Entrant } from "../../api/types";
import { MINUTE_MS } from "../../components/countdown";
import { ConfirmButton, Field, Search } from "../../components/form";
import { Pager } from "../../components/page";
import { Empty, Loaded } from "../../components/states";
import { Table, type Column } from "../../components/table";
import { useResource } from "../../lib/async";
import { span } from "./labels";
import { useReloadWith, type LiveContest } from "./live";
import { RosterSection } from "./roster";

const MAX_EXTRA_MINUTES = 7 * 24 * 60;

function Actions({ entrant, onChanged }: { entrant: Entrant; onChanged: () => void }) {
  const { id, name, extra_ms, disqualified } = entrant;
  const change = (to: Parameters<typeof contestsApi.changeEntrant>[1]) =>
    contestsApi.changeEntrant(id, to).then(onChanged);
  return (
    <span class="row unbroken">
      <ConfirmButton
        action="Give time"
        title={`Extra time for ${name}`}
        onSubmit={(field) => change({ extra_ms: Number(field("minutes")) * MINUTE_MS })}
      >
        <Field
          label="Extra minutes"
          name="minutes"
          type="number"
          min={0}
          max={MAX_EXTRA_MINUTES}
          hint="In all, past the contest's end. Their clock changes at once."
          defaultValue={String(Math.round(extra_ms / MINUTE_MS))}
        />
      </ConfirmButton>
      <ConfirmButton
        danger={!disqualified}
        action={disqualified ? "Reinstate" : "Disqualify"}
        title={disqualified ? `Put ${name} back on the board?` : `Take ${name} off the board?`}
        onSubmit={() => change({ disqualified: !disqualified })}
      >
        <p>Their submissions are kept either way.</p>
      </ConfirmButton>
      <ConfirmButton
        danger
        action="Remove"
        title={`Remove ${name}?`}
        onSubmit={() => contestsApi.removeEntrant(id).then(onChanged)}
      >
        <p>This works only until they have submitted.</p>
      </ConfirmButton>
    </span>
  );
}

function columns(contest: Contest, onChanged: () => void): (Column<Entrant> | false)[] {
  const teams = contest.team_size > 1;
  return [
    {
      title: teams ? "Team" : "Name",
      class: "entrant",
      cell: ({ name, disqualified }) => (
        <>
          {name} {disqualified && <span class="tag">disqualified</span>}
        </>
      ),
    },
    teams && { title: "Members", class: "muted", cell: ({ members }) => members.join(", ") },
    { title: "Extra time", class: "number", cell: (e) => (e.extra_ms ? span(e.extra_ms) : "–") },
    contest.power === "manage" && {
      title: "Actions",
      class: "number untitled",
      cell: (entrant) => <Actions entrant={entrant} onChanged={onChanged} />,
    },
  ];
}

function EntrantTable({ contest, reload, entrants }: LiveContest & { entrants: Entrant[] }) {
  const [{ search, offset }, setView] = useState({ search: "", offset: 0 });
  const found = entrants.filter(({ name, members }) =>
    [name, ...members].join(" ").toLowerCase().includes(search.trim().toLowerCase()),
  );
  const shown = found.slice(offset, offset + PAGE_ROWS);
  return (
    <>
      <Search
        label="Search entrants"
        value={search}
        onChange={(text) => setView({ search: text, offset: 0 })}
      />
      {found.length === 0 ? (
        <Empty icon="search" title="Nobody has such a name" />
      ) : (
        <Table
          label="Entrants"
          rows={shown}
          rowKey={(e) => e.id}
          columns={columns(contest, reload)}
        />
      )}
      <Pager
        offset={offset}
        shown={shown.length}
        total={found.length}
        onChange={(to) => setView({ search, offset: to })}
      />
    </>
  );
}

export function Entrants(live: LiveContest) {
  const { contest } = live;
  const list = useResource(contestsApi.entrants, contest.id);
  useReloadWith(contest, list);
  return (
    <div class="stack">
      <Loaded from={list}>
        {({ entrants }) =>
          entrants.length === 0 ? (
            <Empty icon="search" title="Nobody has entered yet" />
          ) : (
            <EntrantTable {...live} entrants={entrants} />
          )
        }
      </Loaded>
      {contest.power === "manage" && <RosterSection {...live} />}
    </div>
  );
}
