import type { Advice } from "../api/result";
import { Icon } from "../components/icon";
import { LineLink, type OnLine } from "../result/failure";

/** The kinds of advice that are good news. */
const PRAISE = ["at_the_roof"];

export function AdviceList(props: { label?: string; list: Advice[]; onLine: OnLine }) {
  if (props.list.length === 0) return null;
  return (
    <ul class="diagnostics" aria-label={props.label ?? "Advice"}>
      {props.list.map(({ kind, line, text }) => (
        <li key={text}>
          <span class={PRAISE.includes(kind) ? "status good" : "status warn"}>
            <Icon name={PRAISE.includes(kind) ? "check" : "warning"} />
            {line > 0 && <LineLink line={line} onLine={props.onLine} />}
          </span>
          <div>{text}</div>
        </li>
      ))}
    </ul>
  );
}
