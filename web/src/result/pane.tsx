import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { candidateSecret } from "../api";
import { Icon } from "../components/icon";
import { lazy } from "../components/lazy";
import { Notice } from "../components/states";
import type { Explained } from "../explain/kinds";
import type { Job } from "../lib/job";
import { narrowScreen } from "../lib/media";
import { paths } from "../lib/router";
import type { OnLine } from "./failure";

const ResultView = lazy(async () => (await import("./view")).ResultView);

interface Props {
  job: Job;
  onLine: OnLine;
  onExplained?: (explained?: Explained) => void;
  children: ComponentChildren;
}

/** The result beside an editor. Its children stand in until there is a job. */
export function JobPane(props: Props) {
  const { id, followed, sending, sendError } = props.job;
  const pane = useRef<HTMLElement>(null);
  useEffect(() => {
    if (sending && narrowScreen.value) pane.current?.scrollIntoView({ block: "center" });
  }, [sending]);

  function content() {
    if (
      sending ||
      (id && !sendError && !followed.data && !followed.error && !followed.disconnected)
    ) {
      return (
        <p class="verdict" role="status">
          <i class="spinner" />
          {sending ? "Sending" : "Loading"}
        </p>
      );
    }
    if (sendError) return <Notice tone="bad">{sendError.message}</Notice>;
    if (!id) return props.children;
    const link = !candidateSecret.value && (
      <a class="button quiet" href={paths.submission(id)}>
        Full result
        <Icon name="right" />
      </a>
    );
    return (
      <ResultView
        followed={followed}
        onLine={props.onLine}
        onExplained={props.onExplained}
        aside={link}
      />
    );
  }

  return (
    <section ref={pane} class="result-pane" aria-label="Result" tabIndex={0}>
      {content()}
    </section>
  );
}
