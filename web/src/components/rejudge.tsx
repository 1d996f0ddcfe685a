// Judging a problem's entries again, aside, and showing what would change before it applies.
import { useState } from "preact/hooks";
import { eventsApi } from "../api/events";
import type { Batch, EventProblem, Rejudge, Verdict } from "../api/types";
import { useInterval, useResource } from "../lib/async";
import { count, plural } from "../lib/format";
import { RankChanges } from "./consequences";
import { ConfirmButton, Field, Form, Select } from "./form";
import { Meter, SubmissionLink, VerdictLabel } from "./labels";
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
      {rejudge.discards_finals && <Notice tone="warn">Applying it discards the finals.</Notice>}
      <RankChanges ranks={ranks} />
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

function Start({ scope, problems, onStarted, onApplied }: Props & { onStarted: () => void }) {
  const [slug, setSlug] = useState(
    (problems.find(({ changed, kept_revision }) => changed ?? kept_revision) ?? problems[0])
      ?.slug ?? "",
  );
  return (
    <Form
      action="Preview a rejudge"
      onSubmit={(field) =>
        eventsApi
          .startRejudge(scope, { problem: slug, reason: field("reason") })
          .then(onStarted)
          .then(onApplied)
      }
    >
      <Select
        label="Problem to rejudge"
        value={slug}
        options={problems.map((problem) => [problem.slug, problem.title])}
        onChange={setSlug}
      />
      <Field
        label="Reason"
        name="reason"
        required={false}
        hint="If you give one, the entrants see it."
      />
    </Form>
  );
}

/** For staff: names the problems whose new entries are held, or that have a newer version. `where` has the rejudge. */
export function ChangedProblems({
  problems = [],
  where,
}: {
  problems?: EventProblem[];
  where: string;
}) {
  const titles = problems.filter(({ changed }) => changed).map(({ title }) => title);
  const kept = problems.filter(({ kept_revision }) => kept_revision);
  return (
    <>
      {titles.length > 0 && (
        <Notice tone="warn">
          {titles.join(", ")} changed after entries were judged. So that old and new results do not
          mix, new entries count only once an organiser applies a rejudge, under {where}.
        </Notice>
      )}
      {kept.map(({ slug, title, kept_revision }) => (
        <Notice key={slug} tone="warn">
          {title} has a newer version. Revision {kept_revision} stays in use here until an organiser
          applies a rejudge, under {where}. If it has no entries, starting a rejudge takes the new
          version at once.
        </Notice>
      ))}
    </>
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
        {rejudge.reason && <p class="muted">{rejudge.reason}</p>}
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
