import type { Problem } from "../../api/types";
import { Dialog, Field, Form, type Fields } from "../../components/form";
import { count } from "../../lib/format";

export type Sizes = Record<string, number>;

interface Props {
  problem: Problem;
  last?: Sizes;
  onRun: (sizes: Sizes) => void;
  onClose: () => void;
}

// One size may limit another, so the server checks the limits, and names the one that is broken.
export function SizesDialog({ problem, last, onRun, onClose }: Props) {
  function run(field: Fields) {
    const given = problem.sizes.filter(({ name }) => field(name) !== "");
    onRun(Object.fromEntries(given.map(({ name }) => [name, Number(field(name))])));
    onClose();
    return Promise.resolve();
  }

  return (
    <Dialog title="Run at your own sizes" onClose={onClose}>
      <Form action="Run" onSubmit={run} onCancel={onClose}>
        <p class="muted">
          The answer is checked, and a GPU times it. A size left empty takes its ranked value.
        </p>
        <div class="fields">
          {problem.sizes.map(({ name, min, max, ranked }) => (
            <Field
              key={name}
              label={name}
              name={name}
              type="number"
              required={false}
              defaultValue={last?.[name]?.toString()}
              placeholder={String(ranked)}
              hint={`${count(min)} to ${count(max)}`}
            />
          ))}
        </div>
      </Form>
    </Dialog>
  );
}
