// The small pieces that the pages of screens share.
import type { Candidate, CandidateState, Decision, Screen } from "../../api/types";
import { Check } from "../../components/form";
import type { IconName } from "../../components/icon";
import { Status } from "../../components/labels";
import type { Tone } from "../../components/states";
import { useStored } from "../../lib/storage";

export const DAY_MS = 86_400_000;

export const screenPath = (id: number) => `/screens/${id}`;
export const reportPath = (id: number) => `/candidates/${id}`;

/** "45 s", "50 min" or "1 h 30 min". */
export function period(ms: number): string {
  if (ms < 59_500) return `${Math.round(ms / 1000)} s`;
  const minutes = Math.round(ms / 60_000);
  const parts = [
    minutes >= 60 && `${Math.floor(minutes / 60)} h`,
    minutes % 60 && `${minutes % 60} min`,
  ];
  return parts.filter(Boolean).join(" ");
}

/** With its time zone, since candidates and staff are often in different ones. */
export function moment(ms: number): string {
  return new Date(ms).toLocaleString("en", {
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });
}

export const STATES: Record<CandidateState, [string, IconName, Tone]> = {
  invited: ["Invited", "circle", "plain"],
  opened: ["Opened", "half", "plain"],
  running: ["Running", "play", "warn"],
  finished: ["Finished", "check", "good"],
  expired: ["Expired", "clock", "plain"],
  revoked: ["Revoked", "stop", "bad"],
};

export function State({ of: { state } }: { of: Candidate }) {
  const [text, icon, tone] = STATES[state];
  return (
    <Status icon={icon} tone={tone}>
      {text}
    </Status>
  );
}

export const DECISIONS: Record<Decision, [string, IconName, Tone]> = {
  advance: ["Advance", "check", "good"],
  reject: ["Reject", "cross", "bad"],
  undecided: ["Undecided", "circle", "plain"],
};

export function DecisionLabel({ of: { decision } }: { of: Candidate }) {
  const [text, icon, tone] = DECISIONS[decision];
  return <Status icon={icon} tone={tone} children={text} />;
}

type Scored = Pick<Screen, "timed" | "speed_percent" | "group_percents">;

export const countsSpeed = ({ timed, speed_percent, group_percents }: Scored) =>
  speed_percent > 0 && (timed || !!group_percents);

/** How a problem is scored, in the same words for staff and for candidates. */
export function scoringRule(screen: Scored): string[] {
  const { timed, speed_percent, group_percents: groups } = screen;
  const correctness = groups
    ? `Every case is judged. Large inputs are ${groups.large}% of correctness, small ones ${groups.small}% and edge cases ${groups.edges}%. In each group, a case that fails cancels one that passes. The examples earn nothing, and nor do edge cases alone.`
    : "Correctness is the share of the cases that pass before one fails.";
  if (!countsSpeed(screen)) return [correctness, "Speed does not count."];
  const measure = timed ? "time" : "modelled cost";
  return [
    correctness,
    `${speed_percent}% of what correctness earns depends on speed, which is the staff's ${measure} over the submission's, up to 1. It is measured once ${groups ? "all large inputs pass" : "every case passes"}.`,
  ];
}

/** Whether this reviewer has chosen not to see names. It holds for every screen and page. */
export function useBlind(): [boolean, (on: boolean) => void] {
  const [kept, keep] = useStored("blind");
  return [kept !== null, (on) => keep(on ? "1" : null)];
}

export function BlindSwitch({ forced }: { forced: boolean }) {
  const [blind, setBlind] = useBlind();
  if (forced) return <span class="tag">Names are hidden</span>;
  return <Check label="Hide names" on={blind} onChange={setBlind} />;
}
