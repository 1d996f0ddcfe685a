// What a run wrote, beside the example's inputs and answer where the statement has them.
import { api } from "../api";
import type { Example, Outputs, Submission } from "../api/types";
import { Arrays, Given } from "../components/example";
import { useResource } from "../lib/async";
import { caseLabel } from "../lib/format";

// A case is known only by its label, so two examples of the same sizes cannot be told apart.
async function findExample(slug: string, label: string): Promise<Example | null> {
  if (!slug) return null;
  const given = [...label.matchAll(/(\w+)=([^, ]+)/g)];
  const alike = (await api.problem(slug)).examples.filter(({ scalars }) =>
    given.every(([, name = "", value]) => scalars[name] === Number(value)),
  );
  return (alike.length === 1 && alike[0]) || null;
}

export function RunOutputs({ submission, outputs }: { submission: Submission; outputs: Outputs }) {
  const slug = submission.options?.sizes ? "" : (submission.problem ?? "");
  const { data: example, error } = useResource(findExample, slug, outputs.case);
  const arrays = outputs.arrays.map(({ name, shape, values }) => {
    const shown = values.map((text) => (Number.isFinite(Number(text)) ? Number(text) : text));
    const whole = values.length === shape.reduce((product, size) => product * size, 1);
    return whole ? { name, shape, values: shown } : { name, shape: [], values: [...shown, "…"] };
  });
  if (example === undefined && !error) return null;
  if (!example) {
    return (
      <details>
        <summary>Your output with {caseLabel(outputs.case)}</summary>
        <dl class="example" tabIndex={0}>
          <dt>Output</dt>
          <dd>
            <Arrays list={arrays} />
          </dd>
        </dl>
      </details>
    );
  }
  return (
    <dl class="example" tabIndex={0}>
      <Given example={example} />
      <dt>Your output</dt>
      <dd>
        <Arrays list={arrays} />
      </dd>
      <dt>Answer</dt>
      <dd>
        <Arrays list={example.outputs} />
      </dd>
    </dl>
  );
}
