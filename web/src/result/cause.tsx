// What the examination after a verdict found: the cause of a rejection, or a race that passed.
import type { Cause, CauseArray, CauseKind } from "../api/types";
import { Arrays } from "../components/example";
import { Icon } from "../components/icon";
import { caseLabel } from "../lib/format";
import { adoptStyles } from "../lib/styles";
import styles from "./cause.lazy.css";
import { LineLink, type OnLine } from "./failure";

adoptStyles(styles);

const TITLES: Record<CauseKind, string> = {
  race: "A race",
  divergent_barrier: "A barrier that some threads miss",
  missing_wait: "A copy is read before it has landed",
  unset_memory: "A read of unset memory",
  out_of_bounds: "An access outside an array",
  misaligned: "A misaligned access",
  deadlock: "A deadlock",
  long_loop: "A loop that goes on and on",
  fault: "A fault",
  input_changed: "An input is changed",
  not_written: "An element is never written",
  not_read: "An input is never read",
  precision: "Lost precision",
  not_finite: "A value that is not finite",
  wrong_value: "A wrong value",
  unknown: "The failure did not happen again",
};

function Row(props: { title: string; arrays: CauseArray[]; member: "given" | "got" | "expected" }) {
  const list = props.arrays.flatMap(({ name, shape, wrong, [props.member]: values }) =>
    values ? { name, shape, values, marked: props.member === "got" ? wrong : [] } : [],
  );
  if (!list.length) return null;
  return (
    <>
      <dt>{props.title}</dt>
      <dd>
        <Arrays list={list} />
      </dd>
    </>
  );
}

interface Props {
  cause: Cause;
  /** The verdict stands, and is accepted. */
  warning?: boolean;
  withValues?: boolean;
  onLine: OnLine;
}

export function CauseView({ cause, warning, withValues, onLine }: Props) {
  const { kind, text, next_step, new_line, line, other_line, arrays = [] } = cause;
  const label = warning ? "Warning" : "Cause";
  return (
    <section class={warning ? "cause warning" : "cause"} aria-label={label}>
      <h4 class="row">
        {warning && <Icon name="warning" />}
        {TITLES[kind]}
        {warning && ", which may fail another time"}
        {[line, other_line].map((at) => at && <LineLink key={at} line={at} onLine={onLine} />)}
      </h4>
      <p>{text}</p>
      {next_step && (
        <p>
          <strong>Next</strong> {next_step}
        </p>
      )}
      {new_line && <pre class="wrap">{new_line}</pre>}
      {withValues && arrays.some(({ got }) => got) && (
        <dl class="example" tabIndex={0} aria-label={`Values with ${caseLabel(cause.case ?? "")}`}>
          <Row title="Given" arrays={arrays} member="given" />
          <Row title="Your output" arrays={arrays} member="got" />
          <Row title="Answer" arrays={arrays} member="expected" />
        </dl>
      )}
    </section>
  );
}
