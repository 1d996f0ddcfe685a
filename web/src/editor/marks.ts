// Puts the judge's remarks on their lines. It loads with the first of them.
import { lintKeymap, setDiagnostics, type Diagnostic as Mark } from "@codemirror/lint";
import { StateEffect, type EditorState } from "@codemirror/state";
import { keymap, type EditorView } from "@codemirror/view";
import type { Diagnostic } from "../api/types";

const keys = keymap.of(lintKeymap);

// A column marks the word there; without one, the line's text is marked.
function place(state: EditorState, { line, column, severity, message, fix }: Diagnostic): Mark {
  const { from, to, text } = state.doc.line(line);
  const start = Math.min(to, from + (column > 0 ? column - 1 : Math.max(0, text.search(/\S/))));
  return {
    from: start,
    to: column > 0 ? (state.wordAt(start)?.to ?? Math.min(to, start + 1)) : to,
    severity,
    message: fix ? `${message}\n${fix}` : message,
  };
}

export function showMarks(view: EditorView, diagnostics: Diagnostic[]): void {
  const { state } = view;
  const inFile = diagnostics.filter(({ line }) => line >= 1 && line <= state.doc.lines);
  const marks = inFile.map((diagnostic) => place(state, diagnostic));
  view.dispatch(setDiagnostics(state, marks), { effects: StateEffect.appendConfig.of(keys) });
}
