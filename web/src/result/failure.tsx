import type { Diagnostic, Failure, WrongMap } from "../api/types";
import { Icon } from "../components/icon";
import { Stat } from "../components/labels";
import { caseLabel, count, percent } from "../lib/format";

export type OnLine = (line: number) => void;

export function LineLink({ line, onLine }: { line: number; onLine: OnLine }) {
  return (
    <button class="link mono" onClick={() => onLine(line)}>
      Line {line}
    </button>
  );
}

export function Diagnostics({ list, onLine }: { list: Diagnostic[]; onLine: OnLine }) {
  return (
    <ul class="diagnostics" aria-label="Compiler messages">
      {list.map(({ line, severity, message, fix }, index) => (
        <li key={index}>
          <span class={severity === "error" ? "status bad" : "status warn"}>
            <Icon name={severity === "error" ? "cross" : "warning"} label={severity} />
            {line > 0 && <LineLink line={line} onLine={onLine} />}
          </span>
          <div>
            <p class="mono lines">{message}</p>
            {fix && (
              <p class="fix lines">
                <strong>Fix</strong> {fix}
              </p>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}

function MapFigure({ map, failure }: { map: WrongMap; failure: Failure }) {
  const { rows, columns } = map;
  const { argument = "the output", shape = [], elements = 1 } = failure;
  const width = shape.at(-1) ?? elements;
  const height = elements / width;
  const cells = map.cells.flat();
  const span = (cell: number, cuts: number, size: number) => {
    const [first, last] = [
      Math.ceil((cell * size) / cuts),
      Math.ceil(((cell + 1) * size) / cuts) - 1,
    ];
    return first < last ? `${count(first)}–${count(last)}` : count(first);
  };
  const describe = (cell: number) =>
    (rows > 1 ? `Rows ${span(Math.floor(cell / columns), rows, height)}, columns ` : "Elements ") +
    span(cell % columns, columns, width);

  return (
    <figure class="map" style={{ "--columns": columns, "--cell": rows > 16 ? "7px" : "14px" }}>
      <div role="img" aria-label={`Map of the wrong elements of ${argument}`}>
        {cells.map((share, cell) => (
          <i
            key={cell}
            class={share > 0 ? "wrong" : undefined}
            style={{ "--share": share }}
            title={`${describe(cell)}: ${percent(share)} wrong`}
          />
        ))}
      </div>
      <figcaption>
        <code>
          {argument}[{shape.map(count).join(" × ")}]
        </code>
        <span>
          <i /> right
        </span>
        <span>
          <i class="wrong" style={{ "--share": 0 }} /> some wrong
        </span>
        <span>
          <i class="wrong" style={{ "--share": 1 }} /> all wrong
        </span>
      </figcaption>
    </figure>
  );
}

export function WrongAnswer({ failure }: { failure: Failure }) {
  const { argument, index = [], expected, got = "", allowed = "0", wrong, elements, map } = failure;
  if (!argument || expected === undefined) return null;
  return (
    <>
      <dl class="stats small">
        <Stat
          label="First wrong"
          value={`${argument}[${index.join(", ")}]`}
          detail={failure.case && caseLabel(failure.case)}
        />
        <Stat
          label="Expected"
          value={expected}
          detail={Number(allowed) ? `within ${allowed}` : "exactly"}
        />
        <Stat label="Got" value={got} />
        {wrong && elements && (
          <Stat
            label="Wrong"
            value={count(wrong)}
            detail={`of ${count(elements)} (${percent(wrong / elements)})`}
          />
        )}
      </dl>
      {map && <MapFigure map={map} failure={failure} />}
    </>
  );
}
