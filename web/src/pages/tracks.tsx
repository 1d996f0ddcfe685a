import { api } from "../api";
import type { Track } from "../api/types";
import { Meter } from "../components/labels";
import { Page } from "../components/page";
import { Empty, Loaded } from "../components/states";
import { useResource } from "../lib/async";
import { plural } from "../lib/format";
import { stepsDone } from "../lib/next";
import { paths } from "../lib/router";

function TrackCard({ track }: { track: Track }) {
  const { slug, title, summary, steps } = track;
  const problems = new Set(steps.map(({ problem }) => problem));
  const done = stepsDone(track);
  return (
    <a class="card track" href={paths.track(slug)}>
      <h2>{title}</h2>
      <p class="muted">{summary}</p>
      <p class="row spread muted small">
        <span>{plural(problems.size, "problem")}</span>
        <span>
          {done} of {plural(steps.length, "step")} done
        </span>
      </p>
      <Meter share={done / steps.length} />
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
