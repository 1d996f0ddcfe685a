// What the latest verification of a draft found, or how far it has got.
import { authoringApi } from "../../api/authoring";
import type * as T from "../../api/types";
import { Device, Meter, Status, Time, VerdictLabel, When } from "../../components/labels";
import { Empty, ErrorNotice, Notice } from "../../components/states";
import { Table } from "../../components/table";
import { useAction } from "../../lib/async";
import { caseLabel, percent, plural } from "../../lib/format";
import { useStore } from "../../lib/store";
import type { Draft } from "./draft";
import { printOutputs, withOutputs } from "./examples";

export const isUnderWay = (verification?: T.DraftVerification) =>
  !!verification && verification.status !== "done";

function Progress({ draft, of }: { draft: Draft; of: T.DraftVerification }) {
  const { queue_position, stage, done = 0, total = 1 } = of;
  const { error, run } = useAction();
  const doing = {
    checking: `Judging solution ${done + 1} of ${total}`,
    mutating: done ? `Judging mutant ${done} of ${total - 1}` : "Making mutants",
  }[stage as string];
  return (
    <>
      <p role="status">
        {queue_position
          ? `Number ${queue_position} in the queue`
          : (doing ?? "Trying forged answers")}
      </p>
      <Meter share={done / (total || 1)} />
      <div class="row">
        <button
          onClick={() => run(() => authoringApi.stopVerifying(draft.state.value.problem.slug))}
        >
          Stop
        </button>
      </div>
      <ErrorNotice error={error} />
    </>
  );
}

function Answers(props: { draft: Draft; answers: T.ExampleAnswer[]; current: boolean }) {
  const { draft, answers, current } = props;
  function accept() {
    const text = answers.reduce(
      (json, { example, outputs }) => withOutputs(json, example, outputs),
      draft.text("problem.json") ?? "",
    );
    draft.edit("problem.json", text);
  }
  return (
    <section class="stack" aria-label="The reference's answers">
      <h2>The reference's answers</h2>
      <p class="muted">
        Check them by hand against the statement. An example is the only test of the reference.
      </p>
      {answers.map(({ example, case_name, outputs }) => (
        <div key={example}>
          <h3>
            Example {example + 1}: {caseLabel(case_name)}
          </h3>
          <pre tabIndex={0}>{printOutputs(outputs)}</pre>
        </div>
      ))}
      <div class="row">
        <button disabled={!current} onClick={accept}>
          These are right: write them into problem.json
        </button>
      </div>
    </section>
  );
}

function Mutants({ mutants }: { mutants: T.Mutants }) {
  const { solution, judged, possible, survivors, error } = mutants;
  return (
    <section class="stack" aria-label="Mutants">
      <h2>Mutants</h2>
      <Notice tone={survivors.length > 0 || error ? "warn" : "good"}>
        {survivors.length} of {plural(judged, "mutant")} survived, from {possible} that could be
        made of {solution}.accepted.cu.{" "}
        {survivors.length > 0 &&
          "Each small change below is still accepted. If it is a mistake, add a case or a pattern that catches it."}{" "}
        {error && `The rest were not judged: ${error}`}
      </Notice>
      {survivors.map(({ line, before, after }, index) => (
        <div key={index}>
          <h3>Line {line}</h3>
          <pre tabIndex={0}>
            <del>− {before}</del>
            <ins>+ {after}</ins>
          </pre>
        </div>
      ))}
    </section>
  );
}

const used = ({ tolerance_used }: { tolerance_used?: number }) =>
  tolerance_used === undefined ? "" : percent(tolerance_used);

function Report(props: { draft: Draft; report: T.Verification; current: boolean }) {
  const { findings, answers, solutions, saved_cases, mutants } = props.report;
  return (
    <>
      {findings.map((finding) => (
        <pre key={finding} class="finding">
          {finding}
        </pre>
      ))}
      {answers && <Answers {...props} answers={answers} />}
      {solutions.length > 0 && (
        <Table
          label="Solutions"
          rows={solutions}
          columns={[
            { title: "Solution", class: "mono", cell: ({ name }) => name },
            {
              title: "Verdict",
              cell: ({ verdict }) => (
                <VerdictLabel of={{ verdict, kind: "submit", status: "done" }} />
              ),
            },
            { title: "Tolerance used", class: "number", cell: used },
            solutions.some(({ time_us }) => time_us) && {
              title: "Time",
              class: "number",
              cell: ({ time_us }) => <Time us={time_us} />,
            },
          ]}
        />
      )}
      {saved_cases && (
        <Table
          label="Saved cases"
          rows={saved_cases}
          columns={[
            { title: "Saved case", class: "mono", cell: ({ name }) => name },
            {
              title: "The reference",
              cell: ({ passed }) => (
                <Status icon={passed ? "check" : "cross"} tone={passed ? "good" : "bad"}>
                  {passed ? "Agrees" : "Differs"}
                </Status>
              ),
            },
            { title: "Tolerance used", class: "number", cell: used },
          ]}
        />
      )}
      {mutants && <Mutants mutants={mutants} />}
    </>
  );
}

export function VerificationView({ draft }: { draft: Draft }) {
  const { problem, edits } = useStore(draft.state);
  const { verification } = problem;
  if (!verification) {
    return (
      <Empty icon="play" title="This draft has not been verified">
        <p>
          Verify judges its solutions, tries forged answers against it, and looks for small mistakes
          that it would let through.
        </p>
      </Empty>
    );
  }
  const { verdict, message, device, created_ms, report } = verification;
  const current = verification.current && [...edits.keys()].every((name) => name.endsWith(".md"));
  return (
    <div class="stack verification">
      {isUnderWay(verification) ? (
        <Progress draft={draft} of={verification} />
      ) : (
        <>
          {!current && <Notice tone="warn">The files have changed since. Verify again.</Notice>}
          <Notice
            tone={verdict === "accepted" ? "good" : verdict === "cancelled" ? "plain" : "bad"}
          >
            {message}
          </Notice>
          <p class="row muted">
            <Device name={device} /> <When ms={created_ms} />
            {device === "emulator" && (
              <span>It leaves out the largest cases, and times nothing.</span>
            )}
          </p>
          {report && <Report draft={draft} report={report} current={current} />}
        </>
      )}
    </div>
  );
}
