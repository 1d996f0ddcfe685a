// How a contest's clock and rules are put into words.
import type { Contest } from "../../api/types";
import { Countdown, MINUTE_MS, useServerNow } from "../../components/countdown";
import { problemLetter } from "../../components/problem-name";
import { Status } from "../../components/labels";
import { plural } from "../../lib/format";

export const contestPath = (id: number) => `/contests/${id}`;

export const SCORINGS = { speed: "Speed against the best", solved: "Problems solved, then time" };

export const TIME_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

export function moment(ms: number): string {
  return new Date(ms).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
}

/** "45 min", "2 h 30 min", "3 d". */
export function span(ms: number): string {
  const minutes = Math.round(ms / MINUTE_MS);
  const parts = {
    d: Math.floor(minutes / 1440),
    h: Math.floor(minutes / 60) % 24,
    min: minutes % 60,
  };
  const named = Object.entries(parts).filter(([, amount]) => amount > 0);
  return named.map(([unit, amount]) => `${amount} ${unit}`).join(" ") || "Under 1 min";
}

export function entrantCount({ entrant_count, team_size }: Contest): string {
  return team_size > 1 ? plural(entrant_count, "team") : plural(entrant_count, "person", "people");
}

/** Pairs of slug and "A. Title", for a menu. */
export function problemOptions({ problems = [] }: Contest): [string, string][] {
  return problems.map(({ slug, title }, index) => [slug, `${problemLetter(index)}. ${title}`]);
}

export function problemLabel(contest: Contest, slug: string): string {
  return new Map(problemOptions(contest)).get(slug) ?? slug;
}

/** Whether the caller's time, with any extension of their own, has not yet run out. */
export function hasTimeLeft({ me, ends_ms, now_ms }: Contest): boolean {
  return now_ms < (me?.ends_ms ?? ends_ms);
}

export function ContestClock({ contest }: { contest: Contest }) {
  const { starts_ms, ends_ms, me } = contest;
  const nowMs = useServerNow(contest.now_ms);
  const leftMs = (me?.ends_ms ?? ends_ms) - nowMs;
  if (nowMs < starts_ms) return <Countdown label="Starts in" leftMs={starts_ms - nowMs} />;
  if (leftMs > 0) return <Countdown label="Ends in" leftMs={leftMs} />;
  return (
    <Status icon="stop" tone="plain">
      Ended
    </Status>
  );
}
