import MarkdownIt from "markdown-it";
import { useMemo } from "preact/hooks";
import { math } from "./math";

const markdown = new MarkdownIt({ html: false }).use(math);

markdown.core.ruler.push("fit_the_page", ({ tokens }) => {
  for (const token of tokens) {
    // The page has its own h1.
    if (token.tag === "h1") token.tag = "h2";
    // Tables align by style attributes, which the content security policy forbids.
    const style = token.attrGet("style");
    if (style) token.attrs = [["class", style.replace("text-align:", "align-")]];
  }
});

/** Raw HTML in the text stays text. */
export function Markdown({ text, inline = false }: { text: string; inline?: boolean }) {
  const html = useMemo(
    () => ({
      __html: inline
        ? markdown.renderInline(text)
        : markdown.render(text).replaceAll("<pre>", '<pre tabindex="0">'),
    }),
    [text, inline],
  );
  const Tag = inline ? "span" : "div";
  return <Tag class="prose" dangerouslySetInnerHTML={html} />;
}
