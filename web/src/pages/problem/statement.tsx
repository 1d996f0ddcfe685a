import type { Argument, Problem } from "../../api/types";
import { ExampleView } from "../../components/example";
import { Difficulty, ProgressMark } from "../../components/labels";
import { Table } from "../../components/table";
import { Signature } from "../../editor/signature";
import { caseLabel } from "../../lib/format";
import { Markdown } from "../../markdown";

function describeRole({ role, zeroed }: Argument): string {
  return role.replace(/[_-]/, " ") + (zeroed ? ", zeroed" : "");
}

function Rules({ title, rules }: { title: string; rules: string[] }) {
  return rules.length === 0 ? null : (
    <section>
      <h2>{title}</h2>
      <ul>
        {rules.map((rule) => (
          <li key={rule}>{caseLabel(rule)}</li>
        ))}
      </ul>
    </section>
  );
}

function Arguments({ problem }: { problem: Problem }) {
  return (
    <section>
      <h2>Signature</h2>
      <Signature code={problem.signature} />
      <Table
        label="Arguments"
        rows={problem.arguments}
        columns={[
          {
            title: "Argument",
            class: "mono",
            cell: ({ name, shape }) => name + (shape?.length ? `[${shape.join(", ")}]` : ""),
          },
          { title: "Role", class: "muted", cell: describeRole },
          { title: "Meaning", cell: ({ about = "" }) => <Markdown inline text={about} /> },
        ]}
      />
    </section>
  );
}

export function Statement({ problem }: { problem: Problem }) {
  return (
    <article class="statement">
      <header>
        <p class="title" aria-hidden="true">
          {problem.title}
        </p>
        <div class="row">
          <Difficulty level={problem.difficulty} />
          <span>
            {problem.tags.map((tag) => (
              <a key={tag} class="tag" href={`/?tag=${encodeURIComponent(tag)}`}>
                {tag}
              </a>
            ))}
          </span>
          <ProgressMark of={problem} />
        </div>
      </header>
      <Markdown text={problem.statement} />
      <Arguments problem={problem} />
      <section>
        <h2>{problem.examples.length > 1 ? "Examples" : "Example"}</h2>
        {problem.examples.length === 0 && <p class="muted">Too large to show. Run checks it.</p>}
        {problem.examples.map((example, index) => (
          <ExampleView key={index} example={example} />
        ))}
      </section>
      <Rules title="Limits" rules={problem.constraints} />
      <Rules title="Accuracy" rules={problem.accuracy} />
      <Rules title="Ranked at" rules={problem.ranked} />
      {problem.hints.length > 0 && (
        <section>
          <h2>Hints</h2>
          {problem.hints.map((hint, index) => (
            <details key={hint}>
              <summary>Hint {index + 1}</summary>
              <Markdown text={hint} />
            </details>
          ))}
        </section>
      )}
    </article>
  );
}
