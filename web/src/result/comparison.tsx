// Two attempts, timed in interleaved rounds.
import type { Comparison } from "../api/types";
import { Stat } from "../components/labels";
import { Notice } from "../components/states";
import { duration, percent } from "../lib/format";
import { paths } from "../lib/router";

/** "1.8% ± 0.3% faster", as a share of the first one's time. */
function difference(ratio: number, ratioNoise: number): [string, string] {
  const share = (value: number) => `${(100 * value).toFixed(1)}%`;
  const change = Math.abs(ratio - 1);
  const noise = ratioNoise * ratio;
  if (change <= noise) return ["No difference", `beyond the noise of ${share(noise)}`];
  return [`${share(change)} ± ${share(noise)} ${ratio < 1 ? "faster" : "slower"}`, "95% interval"];
}

export function ComparisonView(props: { comparison: Comparison; attempts: number[] }) {
  const { entries } = props.comparison;
  const [from = 0, to = 0] = props.attempts;
  const { ratio, ratio_noise = 0, verdict = "" } = entries[1] ?? {};
  if (!entries[0]?.time_us) return null;
  if (!ratio) {
    const cause =
      verdict === "accepted" ? "its time cannot be believed" : verdict.replace("_", " ");
    return (
      <Notice tone="warn">
        #{to} could not be timed: {cause}.
      </Notice>
    );
  }
  const [headline, detail] = difference(ratio, ratio_noise);
  return (
    <>
      <dl class="stats">
        <Stat label={`#${to} against #${from}`} value={headline} detail={detail} />
        {entries.map(({ time_us = 0, noise = 0 }, index) => (
          <Stat
            key={index}
            label={`#${index ? to : from}`}
            value={duration(time_us)}
            detail={`± ${percent(noise)}`}
          />
        ))}
      </dl>
      {location.pathname !== paths.diff(from, to) && (
        <div>
          <a class="button" href={paths.diff(from, to)}>
            See what changed
          </a>
        </div>
      )}
    </>
  );
}
