// A candidate's top bar, which stands in for the site's.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { isPassing } from "../../api";
import type { Sitting } from "../../api/types";
import { Countdown, useServerNow } from "../../components/countdown";
import { ThemeButton } from "../../components/header";
import { Icon } from "../../components/icon";
import { Status } from "../../components/labels";
import { Notice } from "../../components/states";
import { navigate } from "../../lib/router";
import { storageWorks } from "../../lib/storage";
import { useStore } from "../../lib/store";
import { period } from "../screens/labels";
import { isLasting, type Drafts } from "./drafts";

/** Moves within the candidate's page. The link's secret stays in the address. */
export function show(view: Record<string, string>): void {
  navigate(`/screen?${new URLSearchParams(view).toString()}${location.hash}`);
}

interface Props {
  sitting?: Sitting;
  links?: ComponentChildren;
  children?: ComponentChildren;
}

export function Bar({ sitting, links, children }: Props) {
  return (
    <header class="top">
      <span class={children ? "brand optional" : "brand"}>
        <Icon name="lanes" />
        warpjudge
      </span>
      {sitting?.preview && <span class="tag">Preview</span>}
      {links && <nav aria-label="Problems">{links}</nav>}
      <span class="row grow controls">
        {children}
        <ThemeButton />
      </span>
    </header>
  );
}

export function TimeLeft({ sitting: { ends_ms = 0, now_ms } }: { sitting: Sitting }) {
  return <Countdown label="Time left" leftMs={ends_ms - useServerNow(now_ms)} />;
}

interface Line {
  drafts: Drafts;
  offline: boolean;
}

function useSaving({ drafts, offline }: Line) {
  useStore(drafts.store);
  const behind = drafts.unsaved.length > 0;
  const last = useStore(drafts.failure);
  const failure = behind ? last : undefined;
  const refusal = isLasting(failure) ? failure : undefined;
  return { behind, refusal, cutOff: offline || isPassing(failure), kept: useStore(storageWorks) };
}

export function Saving(line: Line) {
  const { behind, refusal, cutOff, kept } = useSaving(line);
  const stuck = behind && (cutOff || refusal !== undefined);
  const text = stuck ? (kept ? "Saved here only" : "Not saved") : behind ? "Saving" : "Saved";
  return (
    <span class="saving" role="group" aria-label="Draft">
      <Status
        icon={stuck ? "warning" : behind ? "upload" : "check"}
        tone={stuck ? "warn" : behind ? "plain" : "good"}
      >
        {text}
      </Status>
    </span>
  );
}

export function Warnings({ sitting, ...line }: Line & { sitting: Sitting }) {
  const { refusal, cutOff, kept } = useSaving(line);
  const { judge_up, extra_ms, credited_ms } = sitting;
  const overdue = useServerNow(sitting.now_ms) >= (sitting.ends_ms ?? 0);
  const [noted, setNoted] = useState(0);
  const added = [
    extra_ms > 0 && `${period(extra_ms)} of extra time`,
    credited_ms > 0 && `${period(credited_ms)} for when the judge was down`,
  ].filter(Boolean);
  return (
    <>
      {cutOff && overdue && (
        <Notice tone="warn">
          Your time is up, and the server cannot be reached. The last draft that reached it is
          judged. Later edits count only if you are given extra time.
        </Notice>
      )}
      {cutOff && !overdue && (
        <Notice tone="warn">
          The server cannot be reached, and the clock runs on. Keep working:{" "}
          {kept
            ? "your edits are kept in this browser, and"
            : "leave this page open, and your edits"}{" "}
          are sent when the connection returns.
        </Notice>
      )}
      {refusal && <Notice tone="bad">The server did not take your draft. {refusal.message}</Notice>}
      {!judge_up && !cutOff && (
        <Notice tone="warn">
          Our judge is down. Keep working: this time is given back, and submissions keep their
          place.
        </Notice>
      )}
      {added.length > 0 && noted !== extra_ms + credited_ms && (
        <Notice>
          Your clock includes {added.join(", and ")}.{" "}
          <button class="link" onClick={() => setNoted(extra_ms + credited_ms)}>
            Dismiss
          </button>
        </Notice>
      )}
    </>
  );
}
