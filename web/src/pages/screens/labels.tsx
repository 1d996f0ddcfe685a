// The small pieces that the pages of screens share.
import type { Candidate, CandidateState } from "../../api/types";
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
