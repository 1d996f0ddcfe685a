import type { Advice, Hazard } from "../api/types";
import { Icon, type IconName } from "../components/icon";
import { LineLink, type OnLine } from "../result/failure";

/** The kinds of advice that are no warning. */
const LOOKS: Record<string, { tone: string; icon: IconName } | undefined> = {
  at_the_roof: { tone: "good", icon: "check" },
  compute_bound: { tone: "plain", icon: "info" },
};

export function AdviceList(props: { label?: string; list: (Advice | Hazard)[]; onLine: OnLine }) {
  if (props.list.length === 0) return null;
  return (
    <ul class="diagnostics" aria-label={props.label ?? "Advice"}>
      {props.list.map(({ kind, line, text }) => (
        <li key={text}>
          <span class={`status ${LOOKS[kind]?.tone ?? "warn"}`}>
            <Icon name={LOOKS[kind]?.icon ?? "warning"} />
            {line > 0 && <LineLink line={line} onLine={props.onLine} />}
          </span>
          <div>{text}</div>
        </li>
      ))}
    </ul>
  );
}
