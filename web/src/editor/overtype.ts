// When text is typed over a selection, Chromium carries the old text's colour over in a style
// attribute, which the content security policy refuses and logs. So that edit is made here instead.
import { EditorView } from "@codemirror/view";

function typeOverSelection(event: InputEvent, view: EditorView): boolean {
  // The browser's selection, since the editor's may not have caught up with it.
  const selection = getSelection();
  const text = event.data;
  if (event.inputType !== "insertText" || !text || selection?.type !== "Range") return false;
  const range = selection.getRangeAt(0);
  const from = view.posAtDOM(range.startContainer, range.startOffset);
  const to = view.posAtDOM(range.endContainer, range.endOffset);
  const { main } = view.state.selection;
  if (main.from !== from || main.to !== to)
    view.dispatch({ selection: { anchor: from, head: to } });

  const { state } = view;
  const insertion = () =>
    state.update(state.replaceSelection(text), { userEvent: "input.type", scrollIntoView: true });
  const handlers = state.facet(EditorView.inputHandler);
  if (!handlers.some((handle) => handle(view, from, to, text, insertion)))
    view.dispatch(insertion());
  return true;
}

export const overtype = EditorView.domEventHandlers({ beforeinput: typeOverSelection });
