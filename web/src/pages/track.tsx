import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../api";
import type { Language, SubmissionSummary, Track, TrackStep } from "../api/types";
import { Status, SubmissionLink, VerdictLabel } from "../components/labels";
import { Medal } from "../components/medal";
import { Page } from "../components/page";
import { Score } from "../components/placing";
import { Loaded } from "../components/states";
import { Tabs } from "../components/tabs";
import { Diff } from "../editor/diff";
import { Editor } from "../editor/editor";
import { useResource } from "../lib/async";
import { gap, percent } from "../lib/format";
import { isLadderStep, isStepDone } from "../lib/next";
import { paths, useQuery } from "../lib/router";
import { Markdown } from "../markdown";

const VIEWS = { changes: "What changed", source: "Whole file" };

function StepCode({
  source,
  language,
  previous,
}: {
  source: string;
  language?: Language;
  previous?: string;
}) {
  const [view, setView] = useState<keyof typeof VIEWS>("changes");
  const whole = <Editor label="Source" value={source} language={language} />;
  if (previous === undefined) return whole;
  return (
    <Tabs label="Code" tabs={VIEWS} selected={view} onSelect={setView}>
      {view === "source" ? (
        whole
      ) : (
        <Diff before={previous} after={source} language={language} unified />
      )}
    </Tabs>
  );
}

function against(attempt: SubmissionSummary, before?: SubmissionSummary): string | undefined {
  if (!before || before.device !== attempt.device) return undefined;
  if (attempt.time_us && before.time_us) {
    return `Against the step before: ${gap(attempt.time_us, before.time_us)}`;
  }
  return attempt.cost && before.cost
    ? `${percent(attempt.cost / before.cost)} of the step before's cost`
    : undefined;
}

/** What became of the step's code when the reader submitted it. */
function Attempt({ attempt, before }: { attempt: SubmissionSummary; before?: SubmissionSummary }) {
  return (
    <p class="row">
      <SubmissionLink id={attempt.id} />
      {attempt.verdict !== "accepted" && <VerdictLabel of={attempt} />}
      {(attempt.time_us ?? attempt.cost) && <Score of={attempt} />}
      <span class="muted">{against(attempt, before)}</span>
    </p>
  );
}

function Step({ track, step, index }: { track: Track; step: TrackStep; index: number }) {
  const { title, text, problem, problem_title, source, attempt } = step;
  const wanted = Number(useQuery("step")[0]) === index + 1;
  const [open, setOpen] = useState(wanted);
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (wanted) item.current?.scrollIntoView();
  }, [wanted]);
  const before = track.steps[index - 1];
  const continues = before?.problem === problem;
  const query = new URLSearchParams({ tab: "code", track: track.slug, step: String(index + 1) });
  return (
    <li ref={item} class="stack">
      <div class="row">
        <h2>{title}</h2>
        {isStepDone(track, index) && (
          <Status icon="check" tone="good">
            {isLadderStep(track, index) ? "Done" : "Solved"}
          </Status>
        )}
        {!continues && <Medal of={step} />}
        {attempt && <Attempt attempt={attempt} before={continues ? before.attempt : undefined} />}
      </div>
      {text && <Markdown text={text} />}
      <div class="row">
        {!continues && (
          <a class="button" href={paths.problem(problem)}>
            Solve: {problem_title}
          </a>
        )}
        {source !== undefined && (
          <>
            <button aria-expanded={open} onClick={() => setOpen(!open)}>
              {open ? "Hide the code" : "Show the code"}
            </button>
            <a class="button quiet" href={`${paths.problem(problem)}?${query.toString()}`}>
              Open in the editor
            </a>
          </>
        )}
      </div>
      {open && source !== undefined && (
        <StepCode
          source={source}
          language={step.language}
          previous={continues ? before.source : undefined}
        />
      )}
    </li>
  );
}

export function TrackPage({ slug }: { slug: string }) {
  const resource = useResource(api.track, slug);
  return (
    <Page title={resource.data?.title ?? "Track"} lead={resource.data?.summary}>
      <Loaded from={resource}>
        {(track) => (
          <ol class="steps">
            {track.steps.map((step, index) => (
              <Step key={index} track={track} step={step} index={index} />
            ))}
          </ol>
        )}
      </Loaded>
    </Page>
  );
}
