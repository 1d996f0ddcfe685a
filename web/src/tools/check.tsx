// What compute-sanitizer found, and how far each of its tools got.
import type { Check, Finding } from "../api/types";
import { Icon } from "../components/icon";
import { Status } from "../components/labels";
import { Notice } from "../components/states";
import { Table } from "../components/table";
import type { ExplanationProps } from "../explain/kinds";
import { caseLabel, count, plural } from "../lib/format";
import { LineLink, type OnLine } from "../result/failure";

const TITLES: Record<string, string> = {
  out_of_bounds: "Out of bounds",
  misaligned: "Misaligned",
  race: "Race",
};
const ABOUT: Record<string, string> = {
  memcheck: "Accesses that are out of bounds or misaligned",
  racecheck: "Races in shared memory",
};

function Findings({ findings, onLine }: { findings: Finding[]; onLine: OnLine }) {
  return (
    <ul class="diagnostics" aria-label="Findings">
      {findings.map(({ kind, line, other_line, text, count }, index) => (
        <li key={index}>
          <span class="status bad">
            <Icon name="cross" />
            {line > 0 && <LineLink line={line} onLine={onLine} />}
            {other_line && other_line !== line && <LineLink line={other_line} onLine={onLine} />}
          </span>
          <div>
            <strong>{TITLES[kind] ?? "Fault"}.</strong> {text}{" "}
            <span class="muted small">{plural(count, "report")}</span>
          </div>
        </li>
      ))}
    </ul>
  );
}

function Outcome({ findings, incomplete }: Check["tools"][number]) {
  if (findings) return <Status icon="cross" tone="bad" children={plural(findings, "finding")} />;
  if (incomplete) return <Status icon="warning" tone="warn" children="Unfinished" />;
  return <Status icon="check" tone="good" children="Clean" />;
}

export function CheckView({ result: { check }, onLine }: ExplanationProps) {
  if (!check) return null;
  return (
    <>
      {check.findings.length > 0 && <Findings findings={check.findings} onLine={onLine} />}
      <Table
        label="Tools"
        rows={check.tools}
        columns={[
          { title: "Tool", class: "mono tight", cell: ({ name }) => name },
          { title: "Outcome", class: "tight", cell: (tool) => <Outcome {...tool} /> },
          { title: "Looks for", class: "muted optional", cell: ({ name }) => ABOUT[name] },
          { title: "Cases", class: "number mono", cell: ({ cases }) => count(cases) },
          {
            title: "Last case",
            class: "number mono optional",
            cell: ({ last_case = "" }) => caseLabel(last_case),
          },
        ]}
      />
      {check.tools.map(
        ({ name, incomplete }) =>
          incomplete && (
            <Notice key={name} tone="warn">
              {incomplete}
            </Notice>
          ),
      )}
    </>
  );
}
