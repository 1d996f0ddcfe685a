import { StreamLanguage, type StringStream } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { BLOCK_KEYWORDS, CONSTANTS, INDEX_VARIABLES, KEYWORDS, TYPES } from "./words";

const set = (names: string[]) => Object.fromEntries(names.map((name) => [name, true]));

function directive(stream: StringStream, state: { startOfLine: boolean }) {
  if (!state.startOfLine) return false;
  stream.match(/^\s*(include\s*<[^>]*>|pragma\s+\w+|\w+)/);
  return "meta";
}

export const cuda = StreamLanguage.define(
  clike({
    name: "cuda",
    keywords: set(KEYWORDS),
    blockKeywords: set(BLOCK_KEYWORDS),
    types: set(TYPES),
    atoms: set(CONSTANTS),
    builtin: set(INDEX_VARIABLES),
    isReservedIdentifier: (name) => /^(__|cuda[A-Z]|atomic[A-Z])/.test(name),
    namespaceSeparator: "::",
    // The mode takes this option, though its types omit it.
    ...{ dontIndentStatements: /^template$/ },
    hooks: {
      "#": directive,
    },
  }),
);
