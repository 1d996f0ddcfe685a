// What the emulator's analyser found: the advice, and then each line's counts.
import type { LineCounts } from "../api/types";
import { Table, type Column } from "../components/table";
import { AdviceList } from "../explain/advice";
import type { ExplanationProps } from "../explain/kinds";
import { LineLink } from "./failure";
import { MEASURES } from "./measures";

export function Findings({ result: { analysis, advice = [] }, onLine }: ExplanationProps) {
  if (!analysis) return null;
  const lines = analysis.lines.filter((line) => MEASURES.some(({ of }) => of(line)));
  const columns: Column<LineCounts>[] = [
    { title: "Line", cell: ({ line = 0 }) => <LineLink line={line} onLine={onLine} /> },
    ...MEASURES.map(({ title, of }) => ({ title, cell: of, class: "number" })),
  ];
  return (
    <>
      {advice.length > 0 ? (
        <AdviceList list={advice} onLine={onLine} />
      ) : (
        <p>
          No hazards, and no line wastes much on scattered access, bank conflicts or divergence.
        </p>
      )}
      {analysis.hazards.length > advice.filter(({ kind }) => kind === "hazard").length && (
        <details>
          <summary>All {analysis.hazards.length} hazards</summary>
          <AdviceList label="Hazards" list={analysis.hazards} onLine={onLine} />
        </details>
      )}
      {lines.length > 0 && (
        <details>
          <summary>Counts for each line</summary>
          <Table label="Counts for each line" rows={lines} columns={columns} />
        </details>
      )}
    </>
  );
}
