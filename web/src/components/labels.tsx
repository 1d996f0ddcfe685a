// The small pieces that recur in tables and headings.
import type { Kind, ProblemSummary, SubmissionSummary, Verdict } from "../api/types";
import { age, capitalised, duration } from "../lib/format";
import { paths } from "../lib/router";
import { Icon, type IconName } from "./icon";
import type { Tone } from "./states";

const VERDICTS: Record<Verdict, [string, IconName, Tone]> = {
  accepted: ["Accepted", "check", "good"],
  wrong_answer: ["Wrong answer", "cross", "bad"],
  compile_error: ["Compile error", "code", "bad"],
  runtime_error: ["Runtime error", "warning", "bad"],
  time_limit: ["Time limit", "clock", "warn"],
  memory_limit: ["Memory limit", "chip", "warn"],
  output_limit: ["Output limit", "warning", "warn"],
  unsupported: ["Unsupported", "info", "warn"],
  cancelled: ["Cancelled", "stop", "plain"],
  judge_error: ["Judge error", "warning", "plain"],
};

// Only a submission is accepted; saying so of a run would suggest that it counted.
const SUCCESS: Partial<Record<Kind, string>> = { submit: "Accepted", play: "Finished" };
export const KINDS: Record<Kind, string> = {
  submit: "Submission",
  run: "Run",
  analyse: "Analysis",
  inspect: "Inspection",
  profile: "Profile",
  check: "Check",
  compare: "Comparison",
  play: "Playground",
  baseline: "Baseline",
  verify: "Verification",
  examine: "Examination",
  compile: "Compilation",
};

export function Status(props: { icon: IconName; tone: Tone; children: string }) {
  return (
    <span class={`status ${props.tone}`}>
      <Icon name={props.icon} />
      {props.children}
    </span>
  );
}

type Judged = Pick<SubmissionSummary, "verdict" | "kind" | "status">;

export function VerdictLabel({ of: { verdict, kind, status } }: { of: Judged }) {
  const [text, icon, tone] = verdict
    ? VERDICTS[verdict]
    : [status, "clock" as const, "plain" as const];
  return (
    <Status icon={icon} tone={tone}>
      {verdict === "accepted" ? (SUCCESS[kind] ?? "Passed") : capitalised(text)}
    </Status>
  );
}

export function Device({ name }: { name?: string }) {
  if (!name) return null;
  const emulated = name === "emulator";
  return (
    <span class={emulated ? "chip emulated" : "chip"}>
      <Icon name="chip" />
      {emulated ? "Emulator" : name}
    </span>
  );
}

export const DIFFICULTIES = ["easy", "medium", "hard"];

export function Difficulty({ level }: { level: string }) {
  const rank = DIFFICULTIES.indexOf(level);
  return (
    <span class={`difficulty ${level}`}>
      <span aria-hidden="true">
        {DIFFICULTIES.map((step, index) => (
          <i key={step} class={index <= rank || rank < 0 ? "on" : ""} />
        ))}
      </span>
      {capitalised(level)}
    </span>
  );
}

export function ProgressMark({ of: { progress } }: { of: ProblemSummary }) {
  if (!progress || progress.state === "new") return null;
  const solved = progress.state === "solved";
  return (
    <span class={solved ? "status good" : "status warn"}>
      <Icon name={solved ? "check" : "half"} label={capitalised(progress.state)} />
    </span>
  );
}

export function Time({ us }: { us?: number }) {
  return us === undefined ? <span class="muted">–</span> : <span class="mono">{duration(us)}</span>;
}

export function When({ ms }: { ms: number }) {
  const date = new Date(ms);
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {age(date)}
    </time>
  );
}

export function Person({ name }: { name: string }) {
  return <a href={paths.profile(name)}>{name}</a>;
}

export function SubmissionLink({ id }: { id: number }) {
  return (
    <a class="mono" href={paths.submission(id)}>
      #{id}
    </a>
  );
}

export function Meter({ share }: { share: number }) {
  return (
    <span class="meter" aria-hidden="true">
      <i style={{ width: `${100 * Math.min(1, share)}%` }} />
    </span>
  );
}

export function Stat(props: { label: string; value: string; detail?: string }) {
  return (
    <div>
      <dt>{props.label}</dt>
      <dd class="figure">{props.value}</dd>
      {props.detail && <dd>{props.detail}</dd>}
    </div>
  );
}
