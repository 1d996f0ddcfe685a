import { useCallback, useMemo, useState } from "preact/hooks";
import { useInterval } from "../lib/async";
import { Icon } from "./icon";

export const MINUTE_MS = 60_000;
const URGENT_MS = 5 * MINUTE_MS;

/** Reads the server's clock, from the latest time that it gave. This computer's may be wrong. */
export function useServerClock(givenMs: number): () => number {
  // Not performance.now(), which stands still while a laptop sleeps.
  const skewMs = useMemo(() => givenMs - Date.now(), [givenMs]);
  return useCallback(() => Date.now() + skewMs, [skewMs]);
}

/** The server's time. The component is drawn again every second. */
export function useServerNow(givenMs: number): number {
  const [, redraw] = useState(0);
  useInterval(
    useCallback(() => redraw((ticks) => ticks + 1), []),
    1000,
  );
  return useServerClock(givenMs)();
}

/** "4:05", "1:04:05" or "2 d 1:04:05". */
export function clockText(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const days = Math.floor(seconds / 86_400);
  const time = new Date(seconds * 1000).toISOString().slice(11, 19);
  return days > 0 ? `${days} d ${time.replace(/^0/, "")}` : time.replace(/^(00:)?0?/, "");
}

export function Countdown({ leftMs, label }: { leftMs: number; label: string }) {
  const urgent = leftMs < URGENT_MS;
  return (
    <span class={urgent ? "status countdown warn" : "status countdown"} role="timer">
      <Icon name={urgent ? "warning" : "clock"} />
      {label} {clockText(leftMs)}
    </span>
  );
}
