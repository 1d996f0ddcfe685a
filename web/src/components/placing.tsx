// A place on a board: its rank, its time or cost, and how sure that is.
import { useCallback } from "preact/hooks";
import type { Baseline, Board, Placing } from "../api/types";
import { useInterval } from "../lib/async";
import { count, duration, figure, percent } from "../lib/format";
import { Time } from "./labels";

const CONFIRMING_POLL_MS = 3000;

export const rankText = ({ rank, tied, copied }: Pick<Placing, "rank" | "tied" | "copied">) =>
  copied ? "–" : (tied ? "=" : "") + count(rank);

export const libraryName = ({ name, version }: Baseline) => `${name} ${version}`.trim();

export const costText = (units: number) => `${count(units)} units`;

export const scoreOf = ({ time_us, cost }: Pick<Placing, "time_us" | "cost">) =>
  time_us ?? cost ?? Infinity;

export const scoreText = ({ timed }: Board, score: number) =>
  timed ? duration(score) : `${figure(score, 4)} units`;

/** A time, or else a modelled cost. */
export function Score({ of }: { of: Pick<Placing, "time_us" | "cost" | "noise"> }) {
  const { time_us, cost, noise } = of;
  if (cost !== undefined) {
    return (
      <span class="mono" title="A modelled cost, not a time">
        {costText(cost)}
      </span>
    );
  }
  return (
    <span title={noise === undefined ? undefined : `Measured again, to ± ${percent(noise)}`}>
      <Time us={time_us} />
    </span>
  );
}

export function Confirming() {
  return (
    <span class="tag" title="This is a first measurement. The site is taking another.">
      confirming
    </span>
  );
}

export function useWhileConfirming(confirming: boolean | undefined, reload: () => void): void {
  useInterval(
    useCallback(() => confirming && reload(), [confirming, reload]),
    CONFIRMING_POLL_MS,
  );
}
