// The list of screens, and the making of one.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { screensApi } from "../../api/screens";
import type { Screen } from "../../api/types";
import { copyOf } from "../../components/event-fields";
import { Device, When } from "../../components/labels";
import { MembersOnly, Page, Pager } from "../../components/page";
import { Empty, Loaded } from "../../components/states";
import { Table, type Column } from "../../components/table";
import { useResource } from "../../lib/async";
import { count } from "../../lib/format";
import { navigate, useQuery } from "../../lib/router";
import { useUser } from "../../lib/session";
import { period, screenPath } from "./labels";
import { TemplateForm } from "./template";

const COLUMNS: Column<Screen>[] = [
  { title: "Screen", class: "name", cell: ({ id, title }) => <a href={screenPath(id)}>{title}</a> },
  { title: "Device", class: "tight optional", cell: ({ device }) => <Device name={device} /> },
  { title: "Time", class: "number", cell: ({ duration_ms }) => period(duration_ms) },
  { title: "Problems", class: "number optional", cell: (s) => count(s.problem_count) },
  { title: "Candidates", class: "number", cell: (s) => count(s.entrant_count) },
  { title: "Made", class: "number muted optional", cell: (s) => <When ms={s.created_ms} /> },
];

function useOrganises(): boolean {
  const role = useUser()?.role;
  return role === "admin" || role === "organiser";
}

function Only(props: { allowed: boolean; who: string; children: ComponentChildren }) {
  return (
    <MembersOnly to="see hiring screens">
      {props.allowed ? props.children : <Empty icon="lock" title={`This is for ${props.who}`} />}
    </MembersOnly>
  );
}

function List() {
  const [offset, setOffset] = useState(0);
  return (
    <Loaded from={useResource(screensApi.list, offset)}>
      {({ screens }) =>
        screens.length + offset === 0 ? (
          <Empty icon="clock" title="You have no screens yet">
            <p>Those that you make, or whose staff you are on, are listed here.</p>
          </Empty>
        ) : (
          <>
            <Table label="Screens" rows={screens} rowKey={({ id }) => id} columns={COLUMNS} />
            <Pager offset={offset} shown={screens.length} onChange={setOffset} />
          </>
        )
      }
    </Loaded>
  );
}

export function ScreensPage() {
  const make = useOrganises() && (
    <a class="button primary" href="/screens/new">
      New screen
    </a>
  );
  return (
    <Page
      title="Hiring screens"
      lead="Timed tests that candidates take from a link, without an account."
      actions={make}
    >
      <Only allowed={useUser()?.role !== "member"} who="organisers and reviewers">
        <List />
      </Only>
    </Page>
  );
}

const create = async (settings: object) =>
  navigate(screenPath((await screensApi.create(settings)).id));

const loadCopy = async (id: string, userName?: string) =>
  id ? copyOf(await screensApi.screen(id), userName) : null;

export function NewScreenPage() {
  const [from] = useQuery("from");
  const copy = useResource(loadCopy, from, useUser()?.name);
  return (
    <Page title="New screen" lead="Every candidate gets the same problems and time." width="medium">
      <Only allowed={useOrganises()} who="organisers">
        <div class="card">
          <Loaded from={copy}>
            {(model) => (
              <TemplateForm
                isNew
                action="Create the screen"
                screen={model ?? undefined}
                onSave={create}
              />
            )}
          </Loaded>
        </div>
      </Only>
    </Page>
  );
}
