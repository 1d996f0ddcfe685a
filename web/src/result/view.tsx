// A submission, from the queue to its result: the verdict first, then what to do, then the evidence.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Result, Submission } from "../api/types";
import { Icon } from "../components/icon";
import { Device, VerdictLabel } from "../components/labels";
import { lazy } from "../components/lazy";
import { Loaded, Notice } from "../components/states";
import { Explanations, type Explained } from "../explain/kinds";
import { caseLabel, count, percent, plural } from "../lib/format";
import type { Followed } from "../lib/job";
import { useQuery } from "../lib/router";
import { useUser } from "../lib/session";
import { Diagnostics, LineLink, WrongAnswer, type OnLine } from "./failure";
import { Output, Progress } from "./progress";

const Speed = lazy(async () => (await import("./speed")).Speed);
const ComparisonView = lazy(async () => (await import("./comparison")).ComparisonView);
const ModelledCost = lazy(async () => (await import("./cost")).ModelledCost);
const CarryOver = lazy(async () => (await import("./carry-over")).CarryOver);
const RunOutputs = lazy(async () => (await import("./outputs")).RunOutputs, null);
const CauseView = lazy(async () => (await import("./cause")).CauseView, null);
const Why = lazy(async () => (await import("../explain/why")).Why);
const NextLink = lazy(async () => (await import("./next")).NextLink, null);

const EXPLICABLE = ["accepted", "wrong_answer", "runtime_error", "time_limit"];

interface Props {
  onLine: OnLine;
  /** Stands at the end of the verdict's row. */
  aside?: ComponentChildren;
  /** Given only in practice, where a result offers Why? and what to do next. */
  onExplained?: (explained?: Explained) => void;
}

function facts({ cases, tolerance_used, exit_code, gpu, toolchain }: Result): string[] {
  return [
    cases?.total && `${count(cases.passed ?? 0)} of ${plural(cases.total, "case")} passed`,
    tolerance_used && `${percent(tolerance_used)} of the allowed error used`,
    exit_code !== undefined && `exit code ${exit_code}`,
    gpu?.sm_clock_mhz && `SM ${count(gpu.sm_clock_mhz)} MHz`,
    gpu?.memory_clock_mhz && `memory ${count(gpu.memory_clock_mhz)} MHz`,
    gpu?.temperature_c && `${gpu.temperature_c} °C`,
    toolchain && `CUDA ${toolchain}`,
  ].filter((fact) => typeof fact === "string");
}

function Remarks({ submission, result }: { submission: Submission; result: Result }) {
  const { disqualified, disqualified_reason } = submission;
  const leftOut = (result.verdict === "accepted" && result.cases?.left_out) || [];
  return (
    <>
      {disqualified && (
        <Notice tone="warn">This was taken off the boards. {disqualified_reason}</Notice>
      )}
      {result.gpu?.throttled && (
        <Notice tone="warn">The GPU was throttled while this was timed.</Notice>
      )}
      {result.notes?.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      {leftOut.length > 0 && (
        <details>
          <summary>{plural(leftOut.length, "case")} too large for the emulator</summary>
          <p class="mono lines">{leftOut.map(caseLabel).join("\n")}</p>
        </details>
      )}
    </>
  );
}

function Finished(props: Props & { submission: Submission; result: Result }) {
  const { submission, result, onLine, onExplained } = props;
  const { message, failure, diagnostics = [], stdout, compiler_output } = result;
  const repeatsDiagnostic = result.verdict === "compile_error" && failure?.line !== undefined;
  const { id, kind, dropped_out, standing } = submission;
  const own = useUser()?.name === submission.user;
  const practice = onExplained && !submission.contest && (kind === "submit" || kind === "run");
  // A job keeps a copy of its source, which would outlive the author's account.
  const explicable =
    practice &&
    EXPLICABLE.includes(result.verdict) &&
    !!submission.source &&
    (own || submission.published);
  const [presses, setPresses] = useState(0);
  const asked = Number(useQuery("why")[0]) >= id || presses > 0;
  return (
    <div class="stack">
      {(dropped_out ?? standing?.carried_us ?? standing?.carried_cost) && (
        <CarryOver submission={submission} onLine={onLine} />
      )}
      <div class="row">
        <h2 class="verdict">
          <VerdictLabel of={submission} />
        </h2>
        <Device name={result.device} />
        {!["submit", "play"].includes(submission.kind) && <span class="tag">not ranked</span>}
        <span class="grow" />
        {explicable && (
          <button
            aria-expanded={asked}
            title={result.verdict === "accepted" ? "What slows it?" : "Why did it fail?"}
            onClick={() => setPresses(presses + 1)}
          >
            <Icon name="bars" />
            Why?
          </button>
        )}
        {practice && own && kind === "submit" && result.verdict === "accepted" && (
          <NextLink after={submission} />
        )}
        {props.aside}
      </div>
      {message && !repeatsDiagnostic && (
        <p class="message lines">
          {message} {failure?.line ? <LineLink line={failure.line} onLine={onLine} /> : null}
        </p>
      )}
      {result.warning && <CauseView cause={result.warning} warning onLine={onLine} />}
      {result.cause && !(explicable && asked) && (
        <CauseView
          cause={result.cause}
          withValues={!explicable && !result.outputs}
          onLine={onLine}
        />
      )}
      {submission.examining && result.verdict !== "accepted" && !(explicable && asked) && (
        <p class="muted" role="status">
          Looking for the cause…
        </p>
      )}
      {failure && <WrongAnswer failure={failure} />}
      {result.outputs && <RunOutputs submission={submission} outputs={result.outputs} />}
      {!result.inspection && result.time_us && (
        <Speed submission={submission} result={result} timeUs={result.time_us} />
      )}
      {result.comparison && (
        <ComparisonView
          comparison={result.comparison}
          attempts={submission.options?.attempts ?? []}
        />
      )}
      <Explanations
        id={submission.id}
        result={result}
        source={submission.source}
        language={submission.language}
        onLine={onLine}
      />
      {result.cost && <ModelledCost cost={result.cost} submission={submission} />}
      {diagnostics.length > 0 && <Diagnostics list={diagnostics} onLine={onLine} />}
      {stdout && <Output label="Output" text={stdout} />}
      <Remarks submission={submission} result={result} />
      {compiler_output && (
        <details>
          <summary>Compiler output</summary>
          <Output label="Compiler output" text={compiler_output} />
        </details>
      )}
      {result.compiler_options && (
        <p class="muted small">
          Compiled with <code>{result.compiler_options.join(" ")}</code>
        </p>
      )}
      <p class="muted small">{facts(result).join(" · ")}</p>
      {explicable && asked && (
        <Why submission={submission} presses={presses} onLine={onLine} onExplained={onExplained} />
      )}
    </div>
  );
}

export function ResultView({ followed, ...props }: Props & { followed: Followed }) {
  const done = followed.data?.status === "done" ? followed.data : undefined;
  return (
    <>
      <span class="hidden" role="status">
        {done && <VerdictLabel of={done} />}
      </span>
      {followed.disconnected && (
        <Notice tone="warn">
          The server cannot be reached. Your submission is safe; still trying.
        </Notice>
      )}
      <Loaded from={followed}>
        {(submission) =>
          submission.result ? (
            <Finished
              key={submission.id}
              {...props}
              submission={submission}
              result={submission.result}
            />
          ) : (
            <Progress submission={submission} />
          )
        }
      </Loaded>
    </>
  );
}
