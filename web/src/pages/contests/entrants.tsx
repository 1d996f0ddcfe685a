import { useState } from "preact/hooks";
import { PAGE_ROWS } from "../../api";
import { contestsApi } from "../../api/contests";
import type { Contest, Entrant } from "../../api/types";
import { MINUTE_MS } from "../../components/countdown";
import { ConfirmButton, Dialog, Field, Form, Search } from "../../components/form";
import { Pager } from "../../components/page";
import { Empty, Loaded } from "../../components/states";
import { Table, type Column } from "../../components/table";
import { Choice } from "../../components/textarea";
import { useResource } from "../../lib/async";
import { describeContact } from "../../lib/contact";
import { moment, span } from "./labels";
import { useReloadWith, type LiveContest } from "./live";
import { Reservations } from "./reservations";
import { RosterSection } from "./roster";

const MAX_EXTRA_MINUTES = 7 * 24 * 60;

function ManageDialog(
  props: LiveContest & { entrant: Entrant; entrants: Entrant[]; onClose: () => void },
) {
  const { contest, entrant, entrants, reload, onClose } = props;
  const { id, name, members, extra_ms, ends_ms, disqualified } = entrant;
  const teams = contest.team_size > 1;
  const change = (to: Parameters<typeof contestsApi.changeEntrant>[1]) =>
    contestsApi.changeEntrant(id, to).then(reload);
  const tense = ends_ms > contest.now_ms ? "ends" : "ended";
  return (
    <Dialog title={name} onClose={onClose}>
      <div class="stack">
        <p role="status">
          Their time {tense} {moment(ends_ms)}
          {extra_ms > 0 && `, with ${span(extra_ms)} extra`}.
        </p>
        {!contest.revealed && (
          <div class="inline">
            <Form
              action="Give time"
              onSubmit={(field) => change({ more_ms: Number(field("minutes")) * MINUTE_MS })}
            >
              <Field
                label="More minutes"
                name="minutes"
                type="number"
                min={1}
                max={MAX_EXTRA_MINUTES}
                hint={tense === "ends" ? "Added to what they have." : "Counted from now."}
              />
            </Form>
          </div>
        )}
        {teams && (
          <div class="inline">
            <Form
              key={name}
              action="Rename"
              onSubmit={(field) => change({ name: field("name").trim() })}
            >
              <Field label="Team name" name="name" defaultValue={name} />
            </Form>
          </div>
        )}
        <div class="row">
          {extra_ms > 0 && !contest.revealed && (
            <ConfirmButton
              action="Take back the extra time"
              title={`Take back the extra time of ${name}?`}
              onSubmit={() => change({ extra_ms: 0 })}
            />
          )}
          {teams && members.length > 0 && !contest.revealed && (
            <ConfirmButton
              action="Move a member"
              title={`Move a member of ${name}`}
              onSubmit={(field) =>
                contestsApi.moveMember(contest.id, field("user"), field("team").trim()).then(reload)
              }
            >
              <Choice
                label="Member"
                name="user"
                options={members.map((member) => [member, member])}
              />
              <Field
                label="To the team"
                name="team"
                list="teams"
                autocomplete="off"
                hint="A new name founds a team. What they have submitted stays with this one."
              />
              <datalist id="teams">
                {entrants.map(
                  (other) => other.id !== id && <option key={other.id} value={other.name} />,
                )}
              </datalist>
            </ConfirmButton>
          )}
          <ConfirmButton
            danger={!disqualified}
            action={disqualified ? "Reinstate" : "Disqualify"}
            title={disqualified ? `Put ${name} back on the board?` : `Take ${name} off the board?`}
            onSubmit={(field) => change({ disqualified: !disqualified, reason: field("reason") })}
          >
            <p>Their submissions are kept either way.</p>
            {!disqualified && (
              <Field label="Reason" name="reason" maxLength={500} hint="They see this." />
            )}
          </ConfirmButton>
          {!contest.revealed && (
            <ConfirmButton
              danger
              action="Remove"
              title={`Remove ${name}?`}
              onSubmit={() => contestsApi.removeEntrant(id).then(reload)}
            >
              <p>This works only until they have submitted.</p>
            </ConfirmButton>
          )}
        </div>
      </div>
    </Dialog>
  );
}

function columns(
  contest: Contest,
  manage: (id: number) => void,
  known: boolean,
): (Column<Entrant> | false)[] {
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
    known && {
      title: "People",
      class: "muted",
      cell: ({ contacts }) =>
        contacts?.map((contact) => <div key={contact.name}>{describeContact(contact)}</div>),
    },
    { title: "Extra time", class: "number", cell: (e) => (e.extra_ms ? span(e.extra_ms) : "–") },
    contest.power === "manage" && {
      title: "Actions",
      class: "number untitled",
      cell: ({ id, name }) => (
        <button class="link" aria-label={`Manage ${name}`} onClick={() => manage(id)}>
          Manage
        </button>
      ),
    },
  ];
}

function EntrantTable(props: LiveContest & { entrants: Entrant[] }) {
  const { contest, entrants } = props;
  const [{ search, offset }, setView] = useState({ search: "", offset: 0 });
  const [managedId, manage] = useState<number>();
  const managed = entrants.find(({ id }) => id === managedId);
  const found = entrants.filter(({ name, members, contacts = [] }) =>
    [name, ...members, ...contacts.map(describeContact)]
      .join(" ")
      .toLowerCase()
      .includes(search.trim().toLowerCase()),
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
          columns={columns(
            contest,
            manage,
            entrants.some(({ contacts }) => contacts),
          )}
        />
      )}
      <Pager
        offset={offset}
        shown={shown.length}
        total={found.length}
        onChange={(to) => setView({ search, offset: to })}
      />
      {managed && <ManageDialog {...props} entrant={managed} onClose={() => manage(undefined)} />}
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
      <Reservations {...live} />
      {contest.power === "manage" && !contest.revealed && <RosterSection {...live} />}
    </div>
  );
}
