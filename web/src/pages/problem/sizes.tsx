import type { Problem } from "../../api/types";
import { Dialog, Field, Form, type Fields } from "../../components/form";
import { useDevice } from "../../lib/device";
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
  const { models, device } = useDevice();
  const emulated = (device ? [device] : models).every((model) => model === "emulator");
  // The ranked sizes are far too large for the emulator.
  const example = problem.examples.find(({ outside_limits }) => !outside_limits)?.scalars;
  const least = Object.fromEntries(problem.sizes.map(({ name, min }) => [name, min]));
  const small = emulated ? (example ?? least) : undefined;

  function run(field: Fields) {
    const given = problem.sizes.flatMap(({ name }) => {
      const value = field(name) === "" ? small?.[name] : Number(field(name));
      return value === undefined ? [] : [[name, value] as const];
    });
    onRun(Object.fromEntries(given));
    onClose();
    return Promise.resolve();
  }

  return (
    <Dialog title="Run at your own sizes" onClose={onClose}>
      <Form action="Run" onSubmit={run} onCancel={onClose}>
        <p class="muted">
          {emulated
            ? "The emulator checks the answer, and needs sizes far below the ranked ones."
            : "The answer is checked, and timed."}{" "}
          A size left empty takes{" "}
          {!emulated ? "its ranked" : example ? "the example's" : "its least"} value.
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
              placeholder={String(small?.[name] ?? ranked)}
              hint={`${count(min)} to ${count(max)}`}
            />
          ))}
        </div>
      </Form>
    </Dialog>
  );
}
