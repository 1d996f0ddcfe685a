// The source beside a kernel's PTX and SASS. A line and its instructions share a colour; pointing at
// either marks both, and choosing one brings the other into view.
import type { ComponentChild } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { InspectedCode, InspectedKernel, Language as Written } from "../api/types";
import { linesOf } from "../components/listing";
import { count, plural } from "../lib/format";
import { Panel, hue } from "./parts";

const LANGUAGES = { ptx: "PTX", sass: "SASS" };
type Language = keyof typeof LANGUAGES;

const INSTRUCTION = /^(\{? ?(?:@!?[%\w]+ )?)([\w.:]+)(.*)$/;
const NUMBER = /(?<![\w%$.])(-?(?:0[xfd][\da-f]+|\d[\d.]*(?:e[+-]?\d+)?))/i;
const MEMORY = /^(ld|st|atom|red|cp\.async|utma|ublk|tex)/i;
const CONTEXT_ROWS = 3;

function instruction(text: string): ComponentChild {
  const [, guard, opcode, operands = ""] = INSTRUCTION.exec(text) ?? [];
  if (!opcode || text.startsWith(".") || text.endsWith(":")) return <em>{text}</em>;
  return (
    <>
      {"  "}
      {guard}
      <b class={MEMORY.test(opcode) ? "memory" : undefined}>{opcode}</b>
      {operands.split(NUMBER).map((part, index) => (index % 2 ? <u key={index}>{part}</u> : part))}
    </>
  );
}

function countByLine(code?: InspectedCode): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { line } of code?.rows ?? []) if (line) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

interface Row {
  line: number;
  margin: ComponentChild;
  content: ComponentChild;
  weight?: number;
}

/** `lines` are those that have code. */
function pane(name: string, title: string, detail: string, rows: Row[], lines: number[]) {
  const hues = new Map(lines.map((line, index) => [line, hue(index)]));
  return (
    <div key={name} class={`pane ${name}`}>
      <p>
        <strong>{title}</strong> {detail}
      </p>
      <div class="rows mono" role="group" aria-label={title} tabIndex={0}>
        <div>
          {rows.map(({ line, margin, content, weight }, index) => (
            <div key={index} class={hues.get(line)} data-line={hues.has(line) ? line : undefined}>
              <i>{margin}</i>
              {name === "source" && <small>{weight}</small>}
              <code>{content}</code>
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}

function codePane(language: Language, code: InspectedCode, lines: number[]) {
  const rows: Row[] = code.rows.map(({ line, text }, index) => ({
    line,
    margin: line && line !== code.rows[index - 1]?.line ? line : "",
    content: instruction(text),
  }));
  if (code.left_out) {
    rows.push({ line: 0, margin: "", content: <em>and {count(code.left_out)} more rows</em> });
  }
  return pane(language, LANGUAGES[language], plural(code.instructions, "instruction"), rows, lines);
}

function panesOf(kernel: InspectedKernel, source: string, written: Written, lines: number[]) {
  const weights = countByLine(kernel.sass ?? kernel.ptx);
  const rows = linesOf(source.replace(/\r\n?/g, "\n"), written).map(({ number = 0, parts }) => ({
    line: number,
    margin: number,
    content: parts,
    weight: weights.get(number),
  }));
  const detail = `with each line's count of ${kernel.sass ? "SASS" : "PTX"} instructions`;
  return [
    pane("source", "Source", detail, rows, lines),
    kernel.ptx && codePane("ptx", kernel.ptx, lines),
    kernel.sass && codePane("sass", kernel.sass, lines),
  ];
}

/** Marks a line's rows by hand, since there may be thousands to draw again otherwise. */
function mark(root: Element | null, line: number, attribute: string) {
  const rows = root?.querySelectorAll(`[data-line="${line}"]`) ?? [];
  for (const row of rows) row.setAttribute(attribute, "true");
  return () => rows.forEach((row) => row.removeAttribute(attribute));
}

/** Scrolls each pane in which none of the line's rows shows. */
function reveal(root: Element | null, line: number) {
  for (const box of root?.querySelectorAll(".rows") ?? []) {
    const rows = [...box.querySelectorAll<HTMLElement>(`[data-line="${line}"]`)];
    const shows = ({ offsetTop, offsetHeight }: HTMLElement) =>
      offsetTop >= box.scrollTop && offsetTop + offsetHeight <= box.scrollTop + box.clientHeight;
    if (rows[0] && !rows.some(shows)) {
      box.scrollTop = rows[0].offsetTop - CONTEXT_ROWS * rows[0].offsetHeight;
    }
  }
}

const lineAt = ({ target }: Event) =>
  Number((target as Element).closest("[data-line]")?.getAttribute("data-line") ?? 0);

interface Props {
  kernel: InspectedKernel;
  source: string;
  written: Written;
  architecture: string;
  /** The chosen line, or 0. */
  line: number;
  onLine: (line: number) => void;
}

export function CodePanel({ kernel, source, written, architecture, line, onLine }: Props) {
  const root = useRef<HTMLDivElement>(null);
  const [language, setLanguage] = useState<Language>("sass");
  const [pointed, setPointed] = useState(0);
  const lines = useMemo(
    () =>
      [...new Set([...countByLine(kernel.ptx).keys(), ...countByLine(kernel.sass).keys()])].sort(
        (a, b) => a - b,
      ),
    [kernel],
  );
  const panes = useMemo(
    () => panesOf(kernel, source, written, lines),
    [kernel, source, written, lines],
  );
  const shown = line > 0 ? line : (kernel.line ?? 0);
  useEffect(() => mark(root.current, pointed, "data-pointed"), [pointed, panes]);
  useEffect(() => mark(root.current, line, "aria-current"), [line, panes]);
  useEffect(() => reveal(root.current, shown), [shown, panes, language]);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !(event.target as Element).closest(".source")) return;
    event.preventDefault();
    onLine(lines[lines.indexOf(shown) + step] ?? shown);
  }

  const controls = kernel.sass && (
    <span class="languages">
      {(Object.keys(LANGUAGES) as Language[]).map((key) => (
        <button key={key} aria-pressed={key === language} onClick={() => setLanguage(key)}>
          {LANGUAGES[key]}
        </button>
      ))}
    </span>
  );
  return (
    <Panel
      title="Code"
      lead={`For ${architecture}. Choose a line or an instruction to find its counterpart.`}
      controls={controls}
    >
      <div
        ref={root}
        class={`panes prefers-${kernel.sass ? language : "ptx"}`}
        onPointerOver={(event) => setPointed(lineAt(event))}
        onPointerLeave={() => setPointed(0)}
        onClick={(event) => lineAt(event) && onLine(lineAt(event))}
        onKeyDown={onKeyDown}
      >
        {panes}
      </div>
    </Panel>
  );
}
