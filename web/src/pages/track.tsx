import { useState } from "preact/hooks";
import { api } from "../api";
import type { Track, TrackStep } from "../api/types";
import { Status } from "../components/labels";
import { Page } from "../components/page";
import { Loaded } from "../components/states";
import { Tabs } from "../components/tabs";
import { Diff } from "../editor/diff";
import { Editor } from "../editor/editor";
import { useResource } from "../lib/async";
import { paths } from "../lib/router";
import { Markdown } from "../markdown";

const VIEWS = { changes: "What changed", source: "Whole file" };

function StepCode({ source, previous }: { source: string; previous?: string }) {
  const [view, setView] = useState<keyof typeof VIEWS>("changes");
  const whole = <Editor label="Source" value={source} />;
  if (previous === undefined) return whole;
  return (
    <Tabs label="Code" tabs={VIEWS} selected={view} onSelect={setView}>
      {view === "source" ? whole : <Diff before={previous} after={source} unified />}
    </Tabs>
  );
}

function Step({ track, step, index }: { track: Track; step: TrackStep; index: number }) {
  const { title, text, problem, problem_title, source, solved } = step;
  const [open, setOpen] = useState(false);
  const before = track.steps[index - 1];
  const continues = before?.problem === problem;
  const query = new URLSearchParams({ tab: "code", track: track.slug, step: String(index + 1) });
  return (
    <li class="stack">
      <div class="row">
        <h2>{title}</h2>
        {solved && !continues && (
          <Status icon="check" tone="good">
            Solved
          </Status>
        )}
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
        <StepCode source={source} previous={continues ? before.source : undefined} />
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
