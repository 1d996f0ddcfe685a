// What every view of source shares: the editor, a submission's code and a diff. Colours and
// spacing are in styles/editor.css.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorState, StateEffect, type Extension } from "@codemirror/state";
import { EditorView, ViewPlugin, highlightSpecialChars, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Language } from "../api/types";
import { cuda } from "./language";

export const highlighting = HighlightStyle.define([
  { tag: tags.keyword, class: "code-keyword" },
  { tag: tags.typeName, class: "code-type" },
  { tag: tags.standard(tags.variableName), class: "code-builtin" },
  { tag: [tags.number, tags.atom], class: "code-number" },
  { tag: tags.string, class: "code-string" },
  { tag: tags.meta, class: "code-meta" },
  { tag: tags.comment, class: "code-comment" },
]);

const nonce = document.querySelector<HTMLMetaElement>("meta[name=csp-nonce]")?.content ?? "";

// If it cannot be fetched, the text stays plain.
const pythonOnDemand = ViewPlugin.define((view) => {
  import("./python").then(
    ({ python }) => view.dispatch({ effects: StateEffect.appendConfig.of(python) }),
    () => undefined,
  );
  return {};
});

export function sourceView(label: string, readOnly: boolean, language?: Language): Extension {
  return [
    EditorView.cspNonce.of(nonce),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    EditorState.readOnly.of(readOnly),
    lineNumbers(),
    highlightSpecialChars(),
    language === "triton" ? pythonOnDemand : cuda,
    syntaxHighlighting(highlighting),
  ];
}
