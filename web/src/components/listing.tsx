// Source as plain elements. An editor draws only the lines in view; this prints whole, and wraps.
import { Chunk } from "@codemirror/merge";
import { Text } from "@codemirror/state";
import { highlightCode } from "@lezer/highlight";
import type { ComponentChild } from "preact";
import { useMemo } from "preact/hooks";
import type { Language } from "../api/types";
import { cuda } from "../editor/language";
import { python } from "../editor/python";
import { highlighting } from "../editor/setup";
import type { Range } from "../lib/edits";
import { plural } from "../lib/format";

const CONTEXT_LINES = 3;
const SYNTAXES = { cuda, triton: python };

export interface Line {
  number?: number;
  parts: ComponentChild[];
  /** Stands in the margin, so that the tone is never the only sign. */
  sign?: string;
  tone?: string;
}

/** The highlighted lines, with the `marked` ranges inside <mark>; those lines get `sign`. */
export function linesOf(
  source: string,
  language: Language,
  marked: Range[] = [],
  sign = "",
): Line[] {
  let line: Line = { number: 1, parts: [] };
  const lines = [line];
  let at = 0;
  function put(text: string, classes: string) {
    const start = at;
    while (at < start + text.length) {
      const next = marked.find(({ to }) => to > at);
      const inside = next !== undefined && next.from <= at;
      const end = Math.min(start + text.length, inside ? next.to : (next?.from ?? Infinity));
      const Tag = inside ? "mark" : "span";
      line.parts.push(<Tag class={classes}>{text.slice(at - start, end - start)}</Tag>);
      if (inside) line.sign = sign;
      at = end;
    }
  }
  highlightCode(source, SYNTAXES[language].parser.parse(source), highlighting, put, () => {
    at++;
    lines.push((line = { number: lines.length + 1, parts: [] }));
  });
  return lines;
}

export function Listing({ label, lines }: { label: string; lines: Line[] }) {
  return (
    <div class="listing mono" role="group" aria-label={label} tabIndex={0}>
      {lines.map(({ number, parts, sign, tone }, index) => (
        <div key={index} class={tone}>
          <i aria-hidden="true">{number}</i>
          <b>{sign}</b>
          <code>{parts}</code>
        </div>
      ))}
    </div>
  );
}

function unchanged(lines: Line[], atStart: boolean, atEnd: boolean): Line[] {
  const head = atStart ? 0 : CONTEXT_LINES;
  const tail = atEnd ? 0 : CONTEXT_LINES;
  const hidden = lines.length - head - tail;
  if (hidden < CONTEXT_LINES) return lines;
  const fold = { parts: [plural(hidden, "unchanged line")], tone: "fold" };
  return [...lines.slice(0, head), fold, ...lines.slice(head + hidden)];
}

function changedLines(before: string, after: string, language: Language): Line[] {
  const [old, now] = [linesOf(before, language), linesOf(after, language)];
  const [a, b] = [Text.of(before.split("\n")), Text.of(after.split("\n"))];
  // A chunk that takes in the last line ends one past the text.
  const index = (text: Text, at: number) =>
    at > text.length ? text.lines : text.lineAt(at).number - 1;
  const signed = (sign: string, tone: string) => (line: Line) => ({ ...line, sign, tone });
  let shown = 0;
  const changes = Chunk.build(a, b).flatMap(({ fromA, toA, fromB, toB }, order) => {
    const same = unchanged(now.slice(shown, index(b, fromB)), order === 0, false);
    shown = index(b, toB);
    return [
      ...same,
      ...old.slice(index(a, fromA), index(a, toA)).map(signed("−", "bad")),
      ...now.slice(index(b, fromB), shown).map(signed("+", "good")),
    ];
  });
  return [...changes, ...unchanged(now.slice(shown), changes.length === 0, true)];
}

export function Changes({
  label,
  before,
  after,
  language,
}: Record<"label" | "before" | "after", string> & { language: Language }) {
  const lines = useMemo(() => changedLines(before, after, language), [before, after, language]);
  return <Listing label={label} lines={lines} />;
}
