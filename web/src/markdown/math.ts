// $inline$ and $$display$$ mathematics for markdown-it, typeset as MathML.
import katex from "katex";
import type MarkdownIt from "markdown-it";
import type { StateBlock, StateInline } from "markdown-it";
import { clausesOf } from "./breaks";

const DISPLAY = /^\$\$((?:\\.|[^\\])+?)\$\$/s;
// No space inside the dollars and no digit after them, so that "$5 or $6" stays text.
const INLINE = /^\$(?!\s)((?:\\.|[^\\$])+?)(?<!\s)\$(?!\d)/s;

function readInline(state: StateInline, silent: boolean): boolean {
  if (state.src[state.pos] !== "$") return false;
  const rest = state.src.slice(state.pos, state.posMax);
  const match = DISPLAY.exec(rest) ?? INLINE.exec(rest);
  if (!match) return false;
  if (!silent) {
    const token = state.push("math", "math", 0);
    token.content = match[1] ?? "";
    token.block = match[0].startsWith("$$");
  }
  state.pos += match[0].length;
  return true;
}

// Claims whole lines, or a formula's line that starts with "-" or "+" would start a list.
function readBlock(state: StateBlock, first: number, end: number, silent: boolean): boolean {
  const lines = (last: number) => state.getLines(first, last + 1, state.blkIndent, false).trim();
  if (!lines(first).startsWith("$$")) return false;
  for (let last = first; last < end; last++) {
    const text = lines(last);
    const match = DISPLAY.exec(text);
    if (!match) continue;
    if (match[0] !== text) return false;
    if (!silent) {
      const token = state.push("math", "math", 0);
      token.content = match[1] ?? "";
      token.block = true;
      state.line = last + 1;
    }
    return true;
  }
  return false;
}

const typeset = (tex: string, displayMode: boolean) =>
  katex.renderToString(tex, { output: "mathml", displayMode, strict: false });

function display(tex: string): string {
  const clauses = clausesOf(tex).map((terms) => terms.map((term) => typeset(term, true)).join(""));
  return `<span class="formula" tabindex="0"><span>${clauses.join("</span><span>")}</span></span>`;
}

export function math(markdown: MarkdownIt): void {
  markdown.inline.ruler.after("escape", "math", readInline);
  markdown.block.ruler.before("fence", "math", readBlock, { alt: ["paragraph"] });
  markdown.renderer.rules.math = (tokens, index) => {
    const { content = "", block = false } = tokens[index] ?? {};
    try {
      return block ? display(content) : typeset(content, false);
    } catch {
      return `<code class="bad-formula">${markdown.utils.escapeHtml(content)}</code>`;
    }
  };
}
