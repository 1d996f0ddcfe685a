// Small arrays, as a statement's examples and a run's outputs show them.
import type { Example, ExampleArray } from "../api/types";

function rounded(value: number | string): number | string {
  return typeof value === "number" && !Number.isInteger(value)
    ? Number(value.toPrecision(6))
    : value;
}

type Shown = ExampleArray & { marked?: number[] };

// The last dimension runs across, and a wider gap parts one matrix from the next.
function ArrayValues({ array: { shape, values, marked } }: { array: Shown }) {
  const columns = shape.at(-1) || 1;
  const matrixSize = columns * (shape.at(-2) ?? 1);
  const startsMatrix = (index: number) => index >= matrixSize && index % matrixSize < columns;
  return (
    <span class={shape.length > 1 ? "values matrix" : "values"} style={{ "--columns": columns }}>
      {values.map((value, index) => (
        <span key={index} class={startsMatrix(index) ? "next" : undefined}>
          {marked?.includes(index) ? <mark>{value}</mark> : rounded(value)}{" "}
        </span>
      ))}
    </span>
  );
}

export function Arrays({ list }: { list: Shown[] }) {
  return (
    <>
      {list.map((array) => (
        <div key={array.name}>
          {array.name} = <ArrayValues array={array} />
        </div>
      ))}
    </>
  );
}

export function Given({ example: { scalars, inputs } }: { example: Example }) {
  return (
    <>
      <dt>Given</dt>
      <dd>
        <p>
          {Object.entries(scalars)
            .map(([name, value]) => `${name} = ${rounded(value)}`)
            .join(", ")}
        </p>
        <Arrays list={inputs} />
      </dd>
    </>
  );
}

export function ExampleView({ example }: { example: Example }) {
  return (
    <dl class="example" tabIndex={0}>
      <Given example={example} />
      <dt>Answer</dt>
      <dd>
        <Arrays list={example.outputs} />
        {example.outside_limits && (
          <p class="muted">These sizes are outside the limits, so your code is not run on them.</p>
        )}
      </dd>
    </dl>
  );
}
