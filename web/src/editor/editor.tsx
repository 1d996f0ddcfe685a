import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
} from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { Annotation, Compartment, EditorState, Prec } from "@codemirror/state";
import {
  EditorView,
  drawSelection,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
} from "@codemirror/view";
import type { Ref } from "preact";
import { useEffect, useImperativeHandle, useLayoutEffect, useRef } from "preact/hooks";
import type { Analysis, Diagnostic, Language, Result } from "../api/types";
import { spliceBetween } from "../lib/splice";
import { overtype } from "./overtype";
import { sourceView } from "./setup";

export interface EditorHandle {
  goToLine: (line: number) => void;
}

interface Props {
  label: string;
  value: string;
  language?: Language;
  /** Without it, the text is read-only. */
  onChange?: (value: string, pasted: boolean) => void;
  diagnostics?: Diagnostic[];
  analysis?: Analysis;
  vim?: boolean;
  handle?: Ref<EditorHandle>;
}

const NOTHING: [] = [];
const vimSlot = new Compartment();
const assistSlot = new Compartment();
const fromOutside = Annotation.define<boolean>();

// An optional part that cannot be fetched, while offline say, must not stop the typing.
const carryOn = () => undefined;

function loadAssist(_event: Event, view: EditorView): void {
  if (assistSlot.get(view.state) !== NOTHING) return;
  import("./assist").then(
    ({ assist }) => view.dispatch({ effects: assistSlot.reconfigure(assist) }),
    carryOn,
  );
}

const editing = [
  Prec.highest(vimSlot.of(NOTHING)),
  assistSlot.of(NOTHING),
  EditorView.domEventObservers({ focus: loadAssist }),
  EditorState.allowMultipleSelections.of(true),
  overtype,
  history(),
  drawSelection(),
  indentUnit.of("    "),
  indentOnInput(),
  bracketMatching(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
];

// Replaces only what differs, so that the cursor keeps its place when another tab types.
function replaceText(view: EditorView, value: string): void {
  const before = view.state.doc.toString();
  const after = view.state.toText(value).toString();
  if (before === after) return;
  view.dispatch({
    changes: spliceBetween(before, after),
    annotations: [fromOutside.of(true), isolateHistory.of("full")],
  });
}

function goToLine(view: EditorView, line: number): void {
  const { from } = view.state.doc.line(Math.min(Math.max(line, 1), view.state.doc.lines));
  view.dispatch({
    selection: { anchor: from },
    effects: EditorView.scrollIntoView(from, { y: "center" }),
  });
  view.focus();
}

export function Editor({
  label,
  value,
  language,
  onChange,
  diagnostics,
  analysis,
  vim = false,
  handle,
}: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>();
  const latest = useRef({ value, onChange });
  latest.current = { value, onChange };
  const readOnly = !onChange;

  useLayoutEffect(() => {
    const report = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((change) => change.annotation(fromOutside))) {
        const pasted = transactions.some(
          (change) => change.isUserEvent("input.paste") || change.isUserEvent("input.drop"),
        );
        latest.current.onChange?.(state.doc.toString(), pasted);
      }
    });
    const created = new EditorView({
      parent: parent.current ?? undefined,
      doc: latest.current.value,
      extensions: [
        sourceView(label, readOnly, language),
        readOnly ? highlightActiveLine() : [editing, report],
      ],
    });
    view.current = created;
    return () => created.destroy();
  }, [label, readOnly, language]);

  useLayoutEffect(() => {
    if (view.current) replaceText(view.current, value);
  }, [value]);

  useEffect(() => {
    const choose = (keys: Parameters<Compartment["reconfigure"]>[0]) =>
      view.current?.dispatch({ effects: vimSlot.reconfigure(keys) });
    if (!vim) return;
    let wanted = true;
    import("@replit/codemirror-vim").then(
      (m) => wanted && choose(m.vim({ status: true })),
      carryOn,
    );
    return () => {
      wanted = false;
      choose(NOTHING);
    };
  }, [vim]);

  useEffect(() => {
    if (!diagnostics?.length) return;
    const show = (marks: Diagnostic[]) =>
      void import("./marks").then((m) => view.current && m.showMarks(view.current, marks), carryOn);
    show(diagnostics);
    return () => show([]);
  }, [diagnostics]);

  useEffect(() => {
    if (!analysis) return;
    const show = (shown: Analysis | null) =>
      void import("./heat").then((m) => view.current && m.showHeat(view.current, shown), carryOn);
    show(analysis);
    return () => show(null);
  }, [analysis]);

  useImperativeHandle(handle ?? null, () => ({
    goToLine: (line) => view.current && goToLine(view.current, line),
  }));

  return <div ref={parent} class={readOnly ? "editor read-only" : "editor"} />;
}

/** What a result says about particular lines: the compiler's messages, and where a run went wrong. */
export function marksOf(result?: Result): Diagnostic[] {
  if (result?.diagnostics?.some(({ severity }) => severity === "error")) return result.diagnostics;
  const { diagnostics = [], failure, message = "", check, cause, warning } = result ?? {};
  const found = cause ?? warning;
  const repair = cause?.new_line && { text: `${cause.text}\nTry: ${cause.new_line}` };
  const faults = [
    found?.line ? { ...found, ...repair } : { line: failure?.line, text: message },
    { line: found?.other_line, text: found?.text ?? "" },
    ...(check?.findings ?? []),
  ];
  return diagnostics.concat(
    faults.flatMap(({ line, text }) =>
      line ? { line, column: 0, severity: warning ? "warning" : "error", message: text } : [],
    ),
  );
}
