import { api } from "../api";
import type { Track } from "../api/types";
import { Meter } from "../components/labels";
import { Page } from "../components/page";
import { Empty, Loaded } from "../components/states";
import { useResource } from "../lib/async";
import { plural } from "../lib/format";

function TrackCard({ track: { slug, title, summary, steps } }: { track: Track }) {
  const problems = new Map(steps.map(({ problem, solved }) => [problem, solved]));
  const solved = [...problems.values()].filter(Boolean).length;
  return (
    <a class="card track" href={`/tracks/${encodeURIComponent(slug)}`}>
      <h2>{title}</h2>
      <p class="muted">{summary}</p>
      <p class="row spread muted small">
        <span>{plural(steps.length, "step")}</span>
        <span>
          {solved} of {plural(problems.size, "problem")} solved
        </span>
      </p>
      <Meter share={solved / problems.size} />
    </a>
  );
}

export function TracksPage() {
  return (
    <Page title="Tracks" lead="From a first kernel to a tuned one, one idea at a time.">
      <Loaded from={useResource(api.tracks)}>
        {({ tracks }) =>
          tracks.length === 0 ? (
            <Empty icon="lanes" title="This site has no tracks" />
          ) : (
            <div class="cards">
              {tracks.map((track) => (
                <TrackCard key={track.slug} track={track} />
              ))}
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
