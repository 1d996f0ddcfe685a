// A candidate's report, for the screen and for paper.
import { screensApi } from "../../api/screens";
import type { Decision, Report } from "../../api/types";
import { Form } from "../../components/form";
import { Stat } from "../../components/labels";
import { MembersOnly, Page } from "../../components/page";
import { Score } from "../../components/placing";
import { ChangedProblems, points } from "../../components/rejudge";
import { Empty, ErrorNotice, Loaded, Notice } from "../../components/states";
import { Table } from "../../components/table";
import { TextArea } from "../../components/textarea";
import { useAction, useResource } from "../../lib/async";
import { count, percent, plural } from "../../lib/format";
import {
  BlindSwitch,
  DECISIONS,
  DecisionLabel,
  State,
  countsSpeed,
  moment,
  period,
  scoringRule,
  screenPath,
  useBlind,
} from "../screens/labels";
import { loadReplays } from "./playback";
import { ProblemReport } from "./problem";

function Figures({ report: { screen, candidate, attempts } }: { report: Report }) {
  const { started_ms = 0, ends_ms = 0, finished_ms, extra_ms, credited_ms, paused_ms } = candidate;
  const accepted = attempts.filter(
    (a) => a.verdict === "accepted" && a.disqualified_reason === undefined,
  );
  const usedMs = Math.min(finished_ms ?? screen.now_ms, ends_ms) - started_ms - paused_ms;
  const allowance = [
    `of ${period(ends_ms - started_ms - paused_ms)}`,
    extra_ms > 0 && `${period(extra_ms)} of it extra`,
    credited_ms > 0 && `${period(credited_ms)} of it for an outage`,
  ];
  return (
    <dl class="stats">
      <Stat label="Score" value={points(candidate.score)} detail="of 100" />
      <Stat
        label="Solved"
        value={count(new Set(accepted.map(({ problem }) => problem)).size)}
        detail={`of ${plural(screen.problem_count, "problem")}`}
      />
      <Stat
        label="Time used"
        value={period(usedMs)}
        detail={allowance.filter(Boolean).join(", ")}
      />
      <Stat
        label="Attempts"
        value={count(attempts.length)}
        detail={`on ${screen.timed ? screen.device : "the emulator"}`}
      />
    </dl>
  );
}

function Scores({ report: { screen, candidate } }: { report: Report }) {
  const { timed, problems = [] } = screen;
  const title = (slug: string) => problems.find((problem) => problem.slug === slug)?.title ?? slug;
  const bySpeed = countsSpeed(screen);
  const uncalibrated = bySpeed && candidate.cells.some((c) => !c.staff_us && !c.staff_cost);
  return (
    <>
      <Table
        label="Scores"
        rows={candidate.cells}
        columns={[
          { title: "Problem", cell: ({ problem }) => title(problem) },
          { title: "Correctness", class: "number", cell: (c) => percent(c.correctness ?? 0) },
          (timed || bySpeed) && {
            title: timed ? "Time" : "Modelled cost",
            class: "number optional",
            cell: (c) => <Score of={c} />,
          },
          bySpeed && {
            title: "Staff's",
            class: "number optional",
            cell: (c) => <Score of={{ time_us: c.staff_us, cost: c.staff_cost }} />,
          },
          bySpeed && {
            title: "Speed",
            class: "number",
            cell: ({ speed }) => (speed === undefined ? "–" : percent(speed)),
          },
          new Set(Object.values(screen.weights)).size > 1 && {
            title: "Weight",
            class: "number optional",
            cell: ({ problem }) => screen.weights[problem],
          },
          { title: "Score", class: "number", cell: (cell) => points(cell.points) },
        ]}
      />
      <p class="muted small">
        {scoringRule(screen).join(" ")}{" "}
        {uncalibrated && "A problem with no result from staff is scored on its cases alone."}
      </p>
    </>
  );
}

function Notes({ report: { notes, candidate }, onChange }: Props) {
  return (
    <section class={notes.length > 0 ? "stack" : "stack unprinted"} aria-label="Reviewers' notes">
      <h2>Reviewers' notes</h2>
      {notes.map(({ id, author, created_ms, text }) => (
        <blockquote key={id}>
          <p class="lines">{text}</p>
          <p class="muted small">
            {author}, {moment(created_ms)}
          </p>
        </blockquote>
      ))}
      <div class="unprinted">
        <Form
          action="Add the note"
          onSubmit={(field) => screensApi.addNote(candidate.id, field("text")).then(onChange)}
        >
          <TextArea
            label="Note"
            name="text"
            required
            rows={2}
            hint="For this screen's staff. The candidate does not see it."
          />
        </Form>
      </div>
    </section>
  );
}

interface Props {
  report: Report;
  onChange: () => void;
}

function Problems({ report, onChange }: Props) {
  const problems = report.screen.problems ?? [];
  const replays = useResource(
    loadReplays,
    report.candidate.id,
    problems.map(({ slug }) => slug),
    report.blind,
  );
  return (
    <>
      {problems.map((problem, index) => (
        <ProblemReport
          key={problem.slug}
          problem={problem}
          report={report}
          replay={{ ...replays, data: replays.data?.[index] }}
          onChange={onChange}
        />
      ))}
    </>
  );
}

function Deciding({ report: { screen, candidate }, onChange }: Props) {
  const { id, decision, decided_by, decided_ms = 0 } = candidate;
  const { error, run } = useAction();
  return (
    <section class="stack problem" aria-label="Decision">
      <h2>Decision</h2>
      <p class="row">
        <DecisionLabel of={candidate} />
        {decided_by && (
          <span class="muted">
            by {decided_by}, {moment(decided_ms)}
          </span>
        )}
      </p>
      {screen.power === "manage" && (
        <div class="row unprinted">
          {(Object.keys(DECISIONS) as Decision[]).map((choice) => (
            <button
              key={choice}
              class={choice === decision ? "primary" : undefined}
              aria-pressed={choice === decision}
              onClick={() => run(() => screensApi.decide(id, choice).then(onChange))}
            >
              {DECISIONS[choice][0]}
            </button>
          ))}
        </div>
      )}
      <ErrorNotice error={error} />
    </section>
  );
}

function Sheet({ report, onChange }: Props) {
  const { screen, candidate, attempts } = report;
  const { name, email, started_ms, state, preview } = candidate;
  const unsettled = state === "running" || attempts.some(({ status }) => status !== "done");
  const lead = (
    <span class="row">
      <a href={screenPath(screen.id)}>{screen.title}</a>
      {email && <span class="lines">{email}</span>}
      {started_ms && <span>Started {moment(started_ms)}</span>}
      <State of={candidate} />
      {preview && <span class="tag">staff preview</span>}
    </span>
  );
  const actions = (
    <span class="row unprinted">
      <BlindSwitch forced={screen.blind && screen.power !== "manage"} />
      <button onClick={() => print()}>Print</button>
    </span>
  );
  return (
    <div class="report">
      <Page title={name} lead={lead} actions={actions}>
        {unsettled && (
          <Notice tone="warn">
            This is not final:{" "}
            {state === "running" ? "the clock is running" : "an attempt is being judged"}.{" "}
            <button class="link unprinted" onClick={onChange}>
              Refresh
            </button>
          </Notice>
        )}
        {attempts.some(({ held }) => held) && (
          <ChangedProblems problems={screen.problems} where="the screen's Settings" />
        )}
        {started_ms ? (
          <>
            <Figures report={report} />
            <Scores report={report} />
          </>
        ) : (
          <Empty icon="clock" title="They have not started" />
        )}
        <Notes report={report} onChange={onChange} />
        {started_ms && <Problems key={state} report={report} onChange={onChange} />}
        {!preview && <Deciding report={report} onChange={onChange} />}
        <p class="muted small">
          Confidential. As of {moment(screen.now_ms)}. This record is erased{" "}
          {moment(candidate.erase_ms)}.
        </p>
      </Page>
    </div>
  );
}

function Fetched({ id }: { id: string }) {
  const [blind] = useBlind();
  const report = useResource(screensApi.report, id, blind);
  return (
    <Loaded from={report}>{(data) => <Sheet report={data} onChange={report.reload} />}</Loaded>
  );
}

export function ReportPage({ id }: { id: string }) {
  return (
    <MembersOnly to="read this report">
      <Fetched id={id} />
    </MembersOnly>
  );
}
