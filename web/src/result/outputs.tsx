// What a run wrote, beside the example's inputs and answer where the statement has them.
import { api } from "../api";
import type { Example, Outputs, Submission } from "../api/types";
import { Arrays, Given } from "../components/example";
import { useResource } from "../lib/async";
import { caseLabel, count } from "../lib/format";

// A case is known only by its label, so two examples of the same sizes cannot be told apart.
async function findExample(slug: string, label: string): Promise<Example | undefined> {
  if (!slug) return undefined;
  const given = [...label.matchAll(/(\w+)=([^, ]+)/g)];
  const alike = (await api.problem(slug)).examples.filter(({ scalars }) =>
    given.every(([, name = "", value]) => scalars[name] === Number(value)),
  );
  return alike.length === 1 ? alike[0] : undefined;
}

export function RunOutputs({ submission, outputs }: { submission: Submission; outputs: Outputs }) {
  const slug = submission.options?.sizes ? "" : (submission.problem ?? "");
  const example = useResource(findExample, slug, outputs.case).data;
  const arrays = outputs.arrays.map(({ name, shape, values }) => {
    const elements = shape.reduce((product, size) => product * size, 1);
    return {
      name: values.length < elements ? `${name}, ${values.length} of ${count(elements)}` : name,
      shape: values.length < elements ? [values.length] : shape,
      values: values.map((text) => (Number.isFinite(Number(text)) ? Number(text) : text)),
    };
  });
  return (
    <dl class="example" tabIndex={0}>
      {example ? (
        <Given example={example} />
      ) : (
        <>
          <dt>Sizes</dt>
          <dd>{caseLabel(outputs.case)}</dd>
        </>
      )}
      <dt>Your output</dt>
      <dd>
        <Arrays list={arrays} />
      </dd>
      {example && (
        <>
          <dt>Answer</dt>
          <dd>
            <Arrays list={example.outputs} />
          </dd>
        </>
      )}
    </dl>
  );
}
