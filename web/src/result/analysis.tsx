// What the emulator's analyser found: the advice, and then each line's counts.
import type { Advice, Analysis, LineCounts } from "../api/result";
import { Icon } from "../components/icon";
import { Table, type Column } from "../components/table";
import { LineLink, type OnLine } from "./failure";
import { MEASURES } from "./measures";

function Sentences(props: { label: string; list: Omit<Advice, "kind">[]; onLine: OnLine }) {
  return (
    <ul class="diagnostics" aria-label={props.label}>
      {props.list.map(({ line, text }) => (
        <li key={text}>
          <span class="status warn">
            <Icon name="warning" />
            <LineLink line={line} onLine={props.onLine} />
          </span>
          <div>{text}</div>
        </li>
      ))}
    </ul>
  );
}

export function Findings(props: { analysis: Analysis; advice: Advice[]; onLine: OnLine }) {
  const { analysis, advice, onLine } = props;
  const lines = analysis.lines.filter((line) => MEASURES.some(({ of }) => of(line)));
  const columns: Column<LineCounts>[] = [
    { title: "Line", cell: ({ line }) => <LineLink line={line} onLine={onLine} /> },
    ...MEASURES.map(({ title, of }) => ({ title, cell: of, class: "number" })),
  ];
  return (
    <>
      {advice.length > 0 ? (
        <Sentences label="Advice" list={advice} onLine={onLine} />
      ) : (
        <p>
          No hazards, and no line wastes much on scattered access, bank conflicts or divergence.
        </p>
      )}
      {analysis.hazards.length > advice.filter(({ kind }) => kind === "hazard").length && (
        <details>
          <summary>All {analysis.hazards.length} hazards</summary>
          <Sentences label="Hazards" list={analysis.hazards} onLine={onLine} />
        </details>
      )}
      {lines.length > 0 && <Table label="Counts for each line" rows={lines} columns={columns} />}
    </>
  );
}
