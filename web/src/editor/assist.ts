// Help with typing. It loads when the editor first gets the focus, so the page does not wait for it.
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { keymap } from "@codemirror/view";
import { complete } from "./completion";

export const assist = [
  autocompletion({ override: [complete], icons: false, maxRenderedOptions: 8 }),
  closeBrackets(),
  search({ top: true }),
  highlightSelectionMatches({ minSelectionLength: 2 }),
  keymap.of([{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap, ...searchKeymap]),
];
