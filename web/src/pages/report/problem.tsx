// One problem's part of a report.
import { Fragment } from "preact";
import { useMemo } from "preact/hooks";
import { api } from "../../api";
import type { Attempt, Cell, EventProblem, Report } from "../../api/types";
import { clockText } from "../../components/countdown";
import { EntryActions, EntryRemarks } from "../../components/entry-actions";
import { VerdictLabel } from "../../components/labels";
import { LanguageTag } from "../../components/language-tag";
import { Changes, Listing, linesOf } from "../../components/listing";
import { Score } from "../../components/placing";
import { Loaded } from "../../components/states";
import { Table } from "../../components/table";
import { useResource, type Resource } from "../../lib/async";
import { duration, gap, percent } from "../../lib/format";
import { LANGUAGES } from "../../lib/language";
import { navigate, paths } from "../../lib/router";
import { screenPath } from "../screens/labels";
import { SpeedChart, type Timed } from "./chart";
import { Playback } from "./playback";
import type { Replay } from "./replay";

const loadSources = (ids: number[]) =>
  Promise.all(ids.map(async (id) => (await api.submission(id)).source ?? ""));

function recordsOf(attempts: Attempt[]): Timed[] {
  const records: Timed[] = [];
  for (const { time_us, ...attempt } of attempts) {
    const bestUs = records.at(-1)?.time_us ?? Infinity;
    if (attempt.verdict === "accepted" && time_us && time_us < bestUs)
      records.push({ ...attempt, time_us });
  }
  return records;
}

function Step({ title, from, to }: { title: string; from: Attempt; to: Attempt }) {
  return (
    <div class="field step">
      <h3>{title}</h3>
      <Loaded from={useResource(loadSources, [from.id, to.id])}>
        {([before = "", after = ""]) =>
          before === after ? (
            <p class="muted">The source is the same, so this is the noise of the measurement.</p>
          ) : (
            <Changes label={title} before={before} after={after} language={to.language} />
          )
        }
      </Loaded>
    </div>
  );
}

/** The change that made it right, then each that made it faster. */
function Steps({ attempts, records }: { attempts: Attempt[]; records: Timed[] }) {
  const number = ({ id }: Attempt) => attempts.findIndex((attempt) => attempt.id === id) + 1;
  const pair = (from: Attempt, to: Attempt) => `Attempt ${number(from)} to ${number(to)}`;
  const firstRight = attempts.findIndex(({ verdict }) => verdict === "accepted");
  const [wrong, right] = [attempts[firstRight - 1], attempts[firstRight]];
  return (
    <>
      {wrong && right && <Step title={`${pair(wrong, right)}: the fix`} from={wrong} to={right} />}
      {records.map((to, index) => {
        const from = records[index - 1];
        if (!from) return null;
        const change = `${gap(to.time_us, from.time_us)}, ${duration(from.time_us)} to ${duration(to.time_us)}`;
        return <Step key={to.id} title={`${pair(from, to)}: ${change}`} from={from} to={to} />;
      })}
    </>
  );
}

function Entry({ of: { id, language }, title }: { of: Attempt; title: string }) {
  const sources = useResource(loadSources, [id]);
  const lines = useMemo(
    () => linesOf(sources.data?.[0]?.trimEnd() ?? "", language),
    [sources.data, language],
  );
  return (
    <div class="field">
      <h3>{title}</h3>
      <Loaded from={sources}>{() => <Listing label={title} lines={lines} />}</Loaded>
    </div>
  );
}

function describeCases({ groups, passed = 0, total }: Attempt) {
  if (!groups) return total ? `${passed} of ${total}` : "–";
  const named = (["small", "edges", "large"] as const).filter((name) => groups[name].total > 0);
  return named.map((name) => (
    <div key={name} class={groups[name].passed < groups[name].total ? undefined : "muted"}>
      {name} {groups[name].passed}/{groups[name].total}
    </div>
  ));
}

function Attempts(props: {
  report: Report;
  attempts: Attempt[];
  cell?: Cell;
  onChange: () => void;
}) {
  const { attempts, cell, onChange } = props;
  const { screen, candidate } = props.report;
  const scope = screenPath(screen.id);
  const timed = attempts.some(({ time_us }) => time_us);
  const verdict = (attempt: Attempt) => (
    <>
      <span class="row">
        <VerdictLabel of={{ ...attempt, kind: "submit" }} />
        <LanguageTag of={attempt} />
        {attempt.automatic && !candidate.preview && <span class="tag">last draft</span>}
        {attempt.id === cell?.submission && <span class="tag">counts</span>}
      </span>
      {attempt.message && <p class="small muted lines">{attempt.message}</p>}
      <EntryRemarks of={attempt} />
    </>
  );
  return (
    <Table
      label="Attempts"
      rows={attempts}
      highlight={({ id }) => id === cell?.submission}
      columns={[
        {
          title: "No.",
          class: "number",
          cell: (attempt) => (
            <a
              class="mono"
              href={paths.submission(attempt.id)}
              aria-label={`Attempt ${attempts.indexOf(attempt) + 1}`}
            >
              {attempts.indexOf(attempt) + 1}
            </a>
          ),
        },
        {
          title: "At",
          class: "number",
          cell: (a) => clockText(a.created_ms - (candidate.started_ms ?? 0)),
        },
        { title: "Verdict", class: "name", cell: verdict },
        {
          title: "Cases",
          class: "number small optional",
          cell: describeCases,
        },
        (timed || attempts.some(({ cost }) => cost)) && {
          title: timed ? "Time" : "Modelled cost",
          class: "number",
          cell: (a) => <Score of={a} />,
        },
        timed && {
          title: "Of the limit",
          class: "number optional",
          cell: ({ time_us, floor_us }) =>
            time_us && floor_us ? percent(floor_us / time_us) : "–",
        },
        screen.power === "manage" && {
          title: "Actions",
          class: "number untitled optional unprinted",
          cell: (entry) => (
            <EntryActions
              scope={scope}
              entry={entry}
              onChanged={onChange}
              onRejudging={() => navigate(`${scope}?tab=settings`)}
            />
          ),
        },
      ]}
    />
  );
}

export function ProblemReport(props: {
  problem: EventProblem;
  report: Report;
  replay: Resource<Replay[]>;
  onChange: () => void;
}) {
  const { problem, report } = props;
  const { candidate } = report;
  const attempts = report.attempts.filter((attempt) => attempt.problem === problem.slug);
  const cell = candidate.cells.find((other) => other.problem === problem.slug);
  const records = recordsOf(attempts);
  const counted = attempts.findIndex(({ id }) => id === cell?.submission);
  const shown = attempts.at(counted);
  return (
    <section class="stack problem" aria-label={problem.title}>
      <h2>{problem.title}</h2>
      {records.length > 0 && (
        <SpeedChart attempts={attempts} records={records} staffUs={cell?.staff_us} />
      )}
      {shown ? (
        <>
          <Attempts {...props} attempts={attempts} cell={cell} />
          <Steps attempts={attempts} records={records} />
          <Entry
            of={shown}
            title={counted < 0 ? "The last attempt" : `Attempt ${counted + 1}, which counts`}
          />
        </>
      ) : (
        <p class="muted">Nothing was submitted.</p>
      )}
      <h3>The editing</h3>
      <Loaded from={props.replay}>
        {(replays) =>
          replays.map((replay) => (
            <Fragment key={replay.language}>
              {replays.length > 1 && <strong>In {LANGUAGES[replay.language].title}</strong>}
              <Playback replay={replay} startedMs={candidate.started_ms ?? 0} />
            </Fragment>
          ))
        }
      </Loaded>
    </section>
  );
}
