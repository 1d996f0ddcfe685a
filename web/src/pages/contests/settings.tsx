// Making a contest, and changing one.
import { useState } from "preact/hooks";
import { contestsApi } from "../../api/contests";
import type { Contest, ContestSettings } from "../../api/types";
import { MINUTE_MS } from "../../components/countdown";
import { EventFields, copyOf, onlyEdited, readEventFields } from "../../components/event-fields";
import { Field, Form, type Fields } from "../../components/form";
import { Page, Section } from "../../components/page";
import { Empty, Loaded, Notice } from "../../components/states";
import { Choice } from "../../components/textarea";
import { useResource } from "../../lib/async";
import { navigate, useQuery } from "../../lib/router";
import { useUser } from "../../lib/session";
import { SCORINGS, TIME_ZONE, contestPath } from "./labels";
import { OrganisersOnly } from "./organisers";

const HOUR_MS = 60 * MINUTE_MS;
const MOMENTS = ["starts_ms", "ends_ms", "freeze_ms"] as const;
const FIXED_AT_START = ["starts_ms", "problems", "device", "scoring", "team_size"];

interface Props {
  contest?: Contest;
  locked: boolean;
}

/** As a datetime-local input holds it: to the minute, in this computer's time zone. */
function localText(ms?: number): string {
  if (!ms) return "";
  return new Date(ms - new Date(ms).getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);
}

const soon = () => new Date(Date.now() + 1.5 * HOUR_MS).setMinutes(0, 0, 0);

function Clock({ contest, locked }: Props) {
  const [nextHourMs] = useState(soon);
  return (
    <Section
      title="Clock"
      lead={`In your time zone, ${TIME_ZONE}. An entry counts from the moment that the server receives it.`}
    >
      <div class="halves">
        <Field
          label="Start"
          name="starts_ms"
          type="datetime-local"
          disabled={locked}
          defaultValue={localText(contest?.starts_ms ?? nextHourMs)}
        />
        <Field
          label="End"
          name="ends_ms"
          readOnly={contest?.revealed}
          type="datetime-local"
          defaultValue={localText(contest?.ends_ms ?? nextHourMs + 2 * HOUR_MS)}
        />
      </div>
      <Field
        label="Freeze"
        name="freeze_ms"
        readOnly={contest?.revealed}
        type="datetime-local"
        required={false}
        hint="From then on the board hides new results, until you reveal them. Empty for no freeze."
        defaultValue={localText(contest?.freeze_ms)}
      />
    </Section>
  );
}

function Scoring({ contest, locked, emulated }: Props & { emulated: boolean }) {
  const [chosen, setChosen] = useState<string | undefined>(contest?.scoring);
  const scoring = chosen ?? (emulated ? "solved" : "speed");
  const hint =
    scoring === "speed"
      ? `A problem is worth 100 points × the best ${emulated ? "modelled cost" : "time"} ÷ one's own.`
      : "Most problems solved wins. Ties go to the fewest minutes, with penalties.";
  return (
    <Section
      title="Scoring"
      lead="The emulator measures no time, so there a modelled cost stands for speed."
    >
      <Choice
        label="Rank by"
        name="scoring"
        hint={hint}
        disabled={locked}
        value={scoring}
        options={Object.entries(SCORINGS)}
        onChange={({ currentTarget }) => setChosen(currentTarget.value)}
      />
      {scoring === "solved" && (
        <Field
          label="Penalty in minutes"
          name="penalty_minutes"
          type="number"
          min={0}
          hint="For each rejected attempt at a problem that is later solved."
          defaultValue={String(contest?.penalty_minutes ?? 20)}
        />
      )}
    </Section>
  );
}

function Entry({ contest, locked }: Props) {
  const [access, setAccess] = useState<string>(contest?.access ?? "public");
  return (
    <Section title="Entry" lead="A roster is added from a CSV file, on the contest's Entrants tab.">
      <Choice
        label="Who may enter"
        name="access"
        value={access}
        options={[
          ["public", "Anybody with an account"],
          ["roster", "Only those on the roster"],
        ]}
        hint={access === "roster" ? "Nobody else can see the contest." : undefined}
        onChange={({ currentTarget }) => setAccess(currentTarget.value)}
      />
      <Field
        label="Team size"
        name="team_size"
        type="number"
        min={1}
        max={10}
        disabled={locked}
        hint="The most people in a team; 1 for individuals."
        defaultValue={String(contest?.team_size ?? 1)}
      />
    </Section>
  );
}

function readSettings(field: Fields, { contest, locked }: Props): ContestSettings {
  const settings: ContestSettings = {
    ...readEventFields(field),
    scoring: field("scoring") as Contest["scoring"],
    access: field("access") as Contest["access"],
    team_size: Number(field("team_size")),
  };
  if (field("penalty_minutes")) settings.penalty_minutes = Number(field("penalty_minutes"));
  for (const name of MOMENTS) {
    // A moment that was not touched keeps its seconds, which the input does not show.
    const text = field(name);
    if (text !== localText(contest?.[name])) settings[name] = text ? Date.parse(text) : 0;
  }
  const changeable = ([name]: [string, unknown]) => !locked || !FIXED_AT_START.includes(name);
  return Object.fromEntries(Object.entries(onlyEdited(settings, contest)).filter(changeable));
}

/** It changes `contest`, or else makes one, whose fields start as `model` has them. */
function SettingsForm({ contest, model = contest }: { contest?: Contest; model?: Contest }) {
  const [device, setDevice] = useState(model?.device);
  const props = { contest: model, locked: contest !== undefined && contest.phase !== "upcoming" };

  async function save(field: Fields) {
    const settings = readSettings(field, { ...props, contest });
    const saved = await (contest
      ? contestsApi.change(contest.id, settings)
      : contestsApi.create(settings));
    const needsRoster = saved.access === "roster" && saved.entrant_count === 0;
    navigate(contestPath(saved.id) + (needsRoster ? "?tab=entrants" : ""));
  }

  return (
    <Form
      action={contest ? "Save" : "Create contest"}
      onSubmit={save}
      onCancel={() => navigate(contest ? contestPath(contest.id) : "/contests")}
    >
      {props.locked && (
        <Notice>It has begun, so its start, device, problems, scoring and team size stay.</Notice>
      )}
      <Section
        title="Contest"
        lead="Until the start, only staff see which problems it has. While it runs, nobody who could enter it can practise them."
      >
        <EventFields event={model} locked={props.locked} onDevice={setDevice} />
      </Section>
      <Clock {...props} />
      <Scoring {...props} emulated={device === "emulator"} />
      <Entry {...props} />
    </Form>
  );
}

/** It is as long as the original, and starts soon. */
async function loadCopy(id: string, userName?: string): Promise<Contest> {
  const contest = copyOf(await contestsApi.contest(id), userName);
  const laterMs = soon() - contest.starts_ms;
  const [starts_ms = 0, ends_ms = 0, freeze_ms] = MOMENTS.map(
    (name) => contest[name] && contest[name] + laterMs,
  );
  return { ...contest, starts_ms, ends_ms, freeze_ms, revealed: false };
}

function CopyForm({ id }: { id: string }) {
  const copy = useResource(loadCopy, id, useUser()?.name);
  return <Loaded from={copy}>{(model) => <SettingsForm model={model} />}</Loaded>;
}

export function NewContestPage() {
  const [from] = useQuery("from");
  return (
    <Page title="New contest">
      <OrganisersOnly>{from ? <CopyForm id={from} /> : <SettingsForm />}</OrganisersOnly>
    </Page>
  );
}

export function EditContestPage({ id }: { id: string }) {
  return (
    <Page title="Contest settings">
      <Loaded from={useResource(contestsApi.contest, id)}>
        {(contest) =>
          contest.power === "manage" ? (
            <SettingsForm contest={contest} />
          ) : (
            <Empty icon="lock" title="Only its organisers can change this contest" />
          )
        }
      </Loaded>
    </Page>
  );
}
