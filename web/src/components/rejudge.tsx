// Judging a problem's entries again, aside, and showing what would change before it applies.
import { useState } from "preact/hooks";
import { eventsApi } from "../api/events";
import type { Batch, EventProblem, Rejudge, Verdict } from "../api/types";
import { useInterval, useResource } from "../lib/async";
import { count, plural } from "../lib/format";
import { ConfirmButton, Form, Select } from "./form";
import { Meter, Status, SubmissionLink, VerdictLabel } from "./labels";
import { Section } from "./page";
import { Loaded, Notice } from "./states";
import { Table, type Column } from "./table";

const REFRESH_MS = 1500;

export const points = (value: number) => value.toLocaleString("en", { maximumFractionDigits: 1 });

export function BatchProgress({ batch, reload }: { batch: Batch; reload: () => void }) {
  useInterval(reload, REFRESH_MS);
  return (
    <>
      <p role="status">
        {count(batch.done)} of {count(batch.total)} judged
      </p>
      <Meter share={batch.done / (batch.total || 1)} />
    </>
  );
}

function Move({ places }: { places: number }) {
  if (places === 0) return <span class="muted">None</span>;
  return (
    <Status icon={places > 0 ? "send" : "down"} tone={places > 0 ? "good" : "bad"}>
      {`${places > 0 ? "Up" : "Down"} ${Math.abs(places)}`}
    </Status>
  );
}

const hasResults = ({ failed = [], total }: Rejudge) => failed.length < total;

function Preview({ rejudge }: { rejudge: Rejudge }) {
  const { verdicts = [], ranks = [], failed = [], total } = rejudge;
  if (!hasResults(rejudge)) {
    return (
      <Notice tone="bad">
        The site could not judge any entry, so there is nothing to apply. An admin can read the
        reason in the audit log.
      </Notice>
    );
  }
  const name: Column<{ name: string }> = {
    title: "Name",
    class: "entrant",
    cell: (row) => row.name,
  };
  const entry: Column<{ submission: number }> = {
    title: "Entry",
    class: "tight",
    cell: (row) => <SubmissionLink id={row.submission} />,
  };
  const label = (verdict: Verdict) => (
    <VerdictLabel of={{ verdict, kind: "submit", status: "done" }} />
  );
  return (
    <>
      <Notice tone={verdicts.length + ranks.length + failed.length > 0 ? "warn" : "good"}>
        {plural(total - failed.length, "entry", "entries")} judged again.{" "}
        {plural(verdicts.length, "verdict")} and {plural(ranks.length, "standing")} would change.
        Nothing has been applied yet.
      </Notice>
      {failed.length > 0 && (
        <>
          <Notice tone="bad">
            The site failed to judge {plural(failed.length, "entry", "entries")}. Each entry below
            keeps its old result if you apply this rejudge.
          </Notice>
          <Table label="Not judged again" rows={failed} columns={[entry, name]} />
        </>
      )}
      {ranks.length > 0 && (
        <Table
          label="Rank changes"
          rows={ranks}
          columns={[
            name,
            { title: "Rank", class: "number", cell: (r) => `${r.rank_before} → ${r.rank_after}` },
            {
              title: "Move",
              class: "tight",
              cell: (row) => <Move places={row.rank_before - row.rank_after} />,
            },
            {
              title: "Score",
              class: "number",
              cell: (row) => `${points(row.points_before)} → ${points(row.points_after)}`,
            },
          ]}
        />
      )}
      {verdicts.length > 0 && (
        <Table
          label="Verdict changes"
          rows={verdicts}
          columns={[
            entry,
            name,
            { title: "Before", class: "tight", cell: ({ before }) => label(before) },
            { title: "After", class: "tight", cell: ({ after }) => label(after) },
          ]}
        />
      )}
    </>
  );
}

interface Props {
  scope: string;
  problems: EventProblem[];
  onApplied: () => void;
}

function Start({ scope, problems, onStarted }: Props & { onStarted: () => void }) {
  const [slug, setSlug] = useState(problems[0]?.slug ?? "");
  return (
    <Form
      action="Preview a rejudge"
      onSubmit={() => eventsApi.startRejudge(scope, slug).then(onStarted)}
    >
      <Select
        label="Problem to rejudge"
        value={slug}
        options={problems.map((problem) => [problem.slug, problem.title])}
        onChange={setSlug}
      />
    </Form>
  );
}

export function RejudgeSection(props: Props) {
  const { scope, problems, onApplied } = props;
  const resource = useResource(eventsApi.rejudge, scope);
  const { reload } = resource;

  function content(rejudge: Rejudge) {
    if (rejudge.state === "none") return <Start {...props} onStarted={reload} />;
    const done = rejudge.state === "done";
    return (
      <>
        <h3>{problems.find(({ slug }) => slug === rejudge.problem)?.title}</h3>
        {done ? <Preview rejudge={rejudge} /> : <BatchProgress batch={rejudge} reload={reload} />}
        <div class="row">
          {done && hasResults(rejudge) && (
            <ConfirmButton
              action="Apply"
              title="Apply this rejudge?"
              onSubmit={() => eventsApi.applyRejudge(scope).then(reload).then(onApplied)}
            >
              <p>The new results replace the old ones for good.</p>
            </ConfirmButton>
          )}
          <ConfirmButton
            action="Discard"
            title="Discard this rejudge?"
            onSubmit={() => eventsApi.discardRejudge(scope).then(reload)}
          >
            <p>The results stay as they are.</p>
          </ConfirmButton>
        </div>
      </>
    );
  }

  return (
    <Section
      title="Rejudge"
      lead="After a problem is fixed, judge its entries again. You see what would change before anything does."
    >
      <Loaded from={resource}>{content}</Loaded>
    </Section>
  );
}
