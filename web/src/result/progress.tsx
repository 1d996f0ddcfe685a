import { useEffect, useRef } from "preact/hooks";
import { api } from "../api";
import type { Stage, Submission } from "../api/types";
import { Icon } from "../components/icon";
import { Meter } from "../components/labels";
import { ErrorNotice, Notice } from "../components/states";
import { useAction } from "../lib/async";
import { capitalised } from "../lib/format";
import { useSession } from "../lib/session";

/** Keeps to the end of growing text, unless the reader has scrolled away from it. */
export function Output({ text, label }: { text: string; label: string }) {
  const box = useRef<HTMLPreElement>(null);
  const first = useRef(text);
  const atEnd = useRef(true);
  useEffect(() => {
    if (atEnd.current && text !== first.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [text]);
  return (
    <pre
      ref={box}
      class="output"
      role="log"
      aria-label={label}
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
        (atEnd.current = scrollHeight - scrollTop - clientHeight < 8)
      }
    >
      {text}
    </pre>
  );
}

function describe({ status, queue_position = 1, stage, done = 0, total }: Submission): string {
  if (status === "queued") {
    return queue_position > 1 ? `Number ${queue_position} in the queue` : "Next in the queue";
  }
  return capitalised(stage ?? "starting") + (total && total > 1 ? `: ${done} of ${total}` : "");
}

export function Progress({ submission }: { submission: Submission }) {
  const { id, kind, status, stage = "compiling", done = 0, total, options, output } = submission;
  const { judges } = useSession().site;
  const cancelling = useAction();
  const timed =
    judges.some((j) => j.backend === "cuda") &&
    (["submit", "inspect", "compare"].includes(kind) || (kind === "run" && options?.sizes));
  const steps: (Stage | "queued")[] = [
    "queued",
    "compiling",
    kind === "play" ? "running" : "checking",
  ];
  if (timed || stage === "timing") steps.push("timing");
  const at = status === "queued" ? 0 : steps.indexOf(stage);

  return (
    <div class="stack">
      <div class="row spread">
        <p class="verdict" role="status">
          <i class="spinner" />
          {describe(submission)}
        </p>
        <button disabled={cancelling.busy} onClick={() => cancelling.run(() => api.cancel(id))}>
          Cancel
        </button>
      </div>
      <ol class="stages">
        {steps.map((step, index) => (
          <li key={step} aria-current={index === at ? "step" : undefined}>
            <Meter share={index === at ? (total ? done / total : 0) : Number(index < at)} />
            {index < at && <Icon name="check" label="Done" />} {capitalised(step)}
          </li>
        ))}
      </ol>
      {status === "queued" &&
        judges.every(({ state }) => state === "down" || state === "draining") && (
          <Notice tone="warn">
            No judge is up. This keeps its place, and runs when one returns.
          </Notice>
        )}
      <ErrorNotice error={cancelling.error} />
      {output && <Output label="Output" text={output} />}
    </div>
  );
}
