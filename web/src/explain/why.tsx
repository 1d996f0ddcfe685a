// Why one submission failed, or what slows it. It leads with the result's cause, or else with what
// a watched replay on the emulator finds. Then it offers the further questions that this site's
// judges can answer.
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { api } from "../api";
import type { Kind, Result, Submission } from "../api/types";
import { VerdictLabel } from "../components/labels";
import { ErrorNotice, Loaded } from "../components/states";
import { useAction } from "../lib/async";
import { useDevice } from "../lib/device";
import { caseLabel } from "../lib/format";
import { useJob, type Job } from "../lib/job";
import { useQuery } from "../lib/router";
import { useSession } from "../lib/session";
import { adoptStyles } from "../lib/styles";
import { Findings } from "../result/analysis";
import { CauseView } from "../result/cause";
import { LineLink, type OnLine } from "../result/failure";
import { Progress } from "../result/progress";
import { AdviceList } from "./advice";
import { Explanations, type Explained } from "./kinds";
import styles from "./why.lazy.css";

adoptStyles(styles);

type Sizes = Record<string, number> | undefined;

interface Question {
  kind: "inspect" | "profile" | "check";
  title: string;
  about: string;
}

const RESOURCES: Question = {
  kind: "inspect",
  title: "What did the compiler make of it?",
  about: "Registers, occupancy, and the machine code beside the source.",
};
const ROOFLINE: Question = {
  kind: "inspect",
  title: "How far is it from the GPU's limits?",
  about: "The roofline, a timeline, registers, occupancy and the machine code.",
};
const STALLS: Question = {
  kind: "profile",
  title: "Where do its warps wait?",
  about: "The GPU's own counters, from Nsight Compute.",
};
const SANITIZER: Question = {
  kind: "check",
  title: "Does it stray or race on the GPU?",
  about: "A run under compute-sanitizer.",
};

function questionsFor(wrong: boolean, gpu: boolean): Question[] {
  if (wrong) return gpu ? [SANITIZER] : [];
  return gpu ? [ROOFLINE, STALLS, SANITIZER] : [RESOURCES];
}

// A case's label also gives the sizes that follow from others, which a job may not choose.
async function sizesIn(label: string, slug: string): Promise<Sizes> {
  const choices = (await api.problem(slug)).sizes.map(({ name }) => name);
  const given = [...label.matchAll(/(\w+)=(\d+)/g)].filter(([, n = ""]) => choices.includes(n));
  return Object.fromEntries(given.map(([, name = "", value]) => [name, Number(value)]));
}

/** The job's progress, and then what `children` makes of its result. */
function Answer(props: {
  job: Job;
  again: () => void;
  children: (answer: Submission, result: Result) => ComponentChildren;
}) {
  const { sendError, sending, followed } = props.job;
  const verdict = followed.data?.verdict;
  if (!sending && (sendError || verdict === "cancelled" || verdict === "judge_error")) {
    return (
      <p role="alert">
        {sendError?.message ?? followed.data?.message}{" "}
        <button class="link" onClick={props.again}>
          Try again
        </button>
      </p>
    );
  }
  return (
    <Loaded from={followed}>
      {(answer) =>
        answer.result ? props.children(answer, answer.result) : <Progress submission={answer} />
      }
    </Loaded>
  );
}

function Fault({ of: answer, onLine }: { of: Submission; onLine: OnLine }) {
  const { message, failure } = answer.result ?? {};
  return (
    <p class="message lines">
      <VerdictLabel of={answer} /> {message}{" "}
      {failure?.line ? <LineLink line={failure.line} onLine={onLine} /> : null}
    </p>
  );
}

interface FindingProps {
  replay: Submission;
  result: Result;
  onLine: OnLine;
}

/** It says no more than the replay showed. */
function WhyWrong({ replay, result, onLine }: FindingProps) {
  const { analysis, verdict } = result;
  if (analysis?.hazards.length) {
    return <AdviceList label="Hazards" list={analysis.hazards} onLine={onLine} />;
  }
  const unseen = "it showed no stray access, and no race in shared memory";
  if (verdict === "accepted") {
    return (
      <p class="message">
        No cause was found. The replay passed, and {unseen}.{" "}
        {replay.options?.sizes
          ? "It had fresh random inputs, so the fault may need particular values, or a GPU."
          : "The case that failed could not be replayed, so the fault may need its sizes."}
      </p>
    );
  }
  return (
    <>
      <Fault of={replay} onLine={onLine} />
      {analysis && !result.failure?.line && (
        <p class="message">The replay names no line: {unseen}.</p>
      )}
    </>
  );
}

function WhySlow({ replay, result, onLine }: FindingProps) {
  return (
    <>
      {result.verdict !== "accepted" && <Fault of={replay} onLine={onLine} />}
      <Findings id={replay.id} result={result} onLine={onLine} />
    </>
  );
}

function Further(props: { question: Question; job: Job; ask: () => void; onLine: OnLine }) {
  const { question, job, ask, onLine } = props;
  const asked = job.id !== 0 || job.sending;
  return (
    <details
      class="question"
      open={asked}
      onToggle={({ currentTarget }) => currentTarget.open && !asked && ask()}
    >
      <summary>
        {question.title} <span>{question.about}</span>
      </summary>
      <div class="stack">
        {(asked || job.sendError) && (
          <Answer job={job} again={ask}>
            {(answer, result) => (
              <>
                {!result[question.kind === "inspect" ? "inspection" : question.kind] && (
                  <Fault of={answer} onLine={onLine} />
                )}
                <Explanations
                  id={answer.id}
                  result={result}
                  source={answer.source}
                  language={answer.language}
                  onLine={onLine}
                />
                {result.notes?.map((note) => (
                  <p key={note} class="muted small">
                    {note}
                  </p>
                ))}
              </>
            )}
          </Answer>
        )}
      </div>
    </details>
  );
}

interface Props {
  submission: Submission;
  /** How often Why? has been pressed. With 0, the view is only being restored from the address. */
  presses: number;
  onLine: OnLine;
  onExplained: (explained?: Explained) => void;
}

export function Why({ submission, presses, onLine, onExplained }: Props) {
  const { id, problem = "", source = "", language, verdict, result, options } = submission;
  const cause = result?.cause;
  const wrong = !!cause || (verdict !== "accepted" && verdict !== "time_limit");
  const awaited = verdict !== "accepted" && !!submission.examining;
  const gpu = useSession().site.judges.some(({ backend }) => backend === "cuda");
  const device = useDevice().models.find((m) => m === submission.device && m !== "emulator");
  const jobs = {
    analyse: useJob("why", id),
    inspect: useJob("inspect", id),
    profile: useJob("profile", id),
    check: useJob("check", id),
  };
  const [, setWhy] = useQuery("why");
  const asking = useAction();
  const section = useRef<HTMLElement>(null);
  const replay = jobs.analyse.followed.data;

  function ask(kind: Kind & keyof typeof jobs) {
    const failed = wrong && result?.failure?.case;
    asking.run(async () => {
      const sizes = failed ? await sizesIn(failed, problem) : options?.sizes;
      jobs[kind].start({ kind, problem, language, source, sizes, device });
    });
  }

  useEffect(() => {
    if (!presses || jobs.analyse.id) return;
    // With no replay to name, the address names the submission, so that a reload finds the view.
    if (cause || awaited) setWhy(String(id));
    else if (!asking.busy) ask("analyse");
    // eslint-disable-next-line react-hooks/exhaustive-deps -- only a press asks
  }, [presses, awaited]);

  // Only the judge knows which sizes are too large to watch. Then it chooses some itself.
  const tooLarge = replay?.verdict === "unsupported" && !!replay.options?.sizes;
  useEffect(() => {
    if (tooLarge) jobs.analyse.start({ kind: "analyse", problem, language, source, device });
    // eslint-disable-next-line react-hooks/exhaustive-deps -- once for each refusal
  }, [tooLarge]);

  const analysis = replay?.result?.analysis;
  const check = jobs.check.followed.data?.result?.check;
  useEffect(() => {
    onExplained({ analysis, check });
    return () => onExplained();
  }, [analysis, check, onExplained]);

  // The view grows when the finding arrives, and only then can its top come into sight.
  const found = !!(cause ?? replay?.result);
  useEffect(() => {
    if (presses) section.current?.scrollIntoView({ block: found ? "start" : "nearest" });
  }, [presses, found]);

  const title = wrong ? "Why it failed" : "What slows it";
  const Finding = wrong ? WhyWrong : WhySlow;
  const watched = analysis?.case ?? replay?.result?.failure?.case;
  return (
    <section ref={section} class="why stack" aria-label="Why?">
      <h3>{title}</h3>
      <ErrorNotice error={asking.error} />
      {cause && <CauseView cause={cause} withValues onLine={onLine} />}
      {awaited && (
        <p class="muted" role="status">
          Looking for the cause…
        </p>
      )}
      {!cause && !awaited && (presses > 0 || jobs.analyse.id > 0) && (
        <Answer job={jobs.analyse} again={() => ask("analyse")}>
          {(answer, found) =>
            !tooLarge && <Finding replay={answer} result={found} onLine={onLine} />
          }
        </Answer>
      )}
      {watched && (
        <p class="muted small">The emulator watched a replay with {caseLabel(watched)}.</p>
      )}
      {questionsFor(wrong, gpu).map((question) => (
        <Further
          key={question.kind}
          question={question}
          job={jobs[question.kind]}
          ask={() => ask(question.kind)}
          onLine={onLine}
        />
      ))}
    </section>
  );
}
