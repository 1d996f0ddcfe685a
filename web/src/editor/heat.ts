// A strip in the gutter that shows what each line wastes. It loads with the first analysis.
import { RangeSet, StateEffect, StateField, type EditorState } from "@codemirror/state";
import { EditorView, GutterMarker, gutter } from "@codemirror/view";
import type { Analysis, LineCounts } from "../api/types";
import { MEASURES } from "../result/measures";

// A line that wastes this share of the whole gets the full colour.
const HOTTEST = 0.4;

class Heat extends GutterMarker {
  constructor(
    readonly share: number,
    readonly text: string,
  ) {
    super();
  }

  override toDOM(): Node {
    const cell = document.createElement("div");
    cell.title = this.text;
    cell.style.setProperty("--heat", `${Math.round(100 * this.share)}%`);
    return cell;
  }
}

function heatOf(counts: LineCounts, { hazards }: Analysis): Heat | undefined {
  const own = hazards.filter(({ line, other_line }) => [line, other_line].includes(counts.line));
  const facts = [
    ...MEASURES.flatMap(({ title, of }) => (of(counts) ? `${title}: ${of(counts)}` : [])),
    ...own.map(({ text }) => text),
  ];
  const share = own.length ? 1 : Math.min(1, (counts.heat ?? 0) / HOTTEST);
  return facts.length ? new Heat(share, facts.join("\n")) : undefined;
}

function place({ doc }: EditorState, analysis: Analysis): RangeSet<Heat> {
  const inFile = analysis.lines.filter(({ line = 0 }) => line >= 1 && line <= doc.lines);
  return RangeSet.of(
    inFile.flatMap(
      (counts) => heatOf(counts, analysis)?.range(doc.line(counts.line ?? 1).from) ?? [],
    ),
    true,
  );
}

const show = StateEffect.define<Analysis | null>();

const markers = StateField.define<RangeSet<Heat>>({
  create: () => RangeSet.of<Heat>([]),
  update(placed, { effects, changes, state }) {
    const shown = effects.find((effect) => effect.is(show));
    if (!shown?.is(show)) return placed.map(changes);
    return shown.value ? place(state, shown.value) : RangeSet.of<Heat>([]);
  },
});

const strip = [
  markers,
  gutter({ class: "cm-heat", markers: (view) => view.state.field(markers) }),
  EditorView.theme({
    ".cm-heat .cm-gutterElement > div": {
      width: "8px",
      height: "100%",
      background: "color-mix(in oklab, var(--bad) var(--heat), var(--line))",
    },
  }),
];

export function showHeat(view: EditorView, analysis: Analysis | null): void {
  if (!view.state.field(markers, false))
    view.dispatch({ effects: StateEffect.appendConfig.of(strip) });
  view.dispatch({ effects: show.of(analysis) });
}
