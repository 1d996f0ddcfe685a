import { highlightCode } from "@lezer/highlight";
import type { ComponentChild } from "preact";
import { cuda } from "./language";
import { highlighting } from "./setup";

/** A few highlighted lines, without an editor around them. */
export function Snippet({ code }: { code: string }) {
  const parts: ComponentChild[] = [];
  highlightCode(
    code,
    cuda.parser.parse(code),
    highlighting,
    (text, classes) => parts.push(<span class={classes}>{text}</span>),
    () => parts.push("\n"),
  );
  return <pre class="wrap">{parts}</pre>;
}
