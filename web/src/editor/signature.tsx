import { highlightCode } from "@lezer/highlight";
import type { ComponentChild } from "preact";
import { cuda } from "./language";
import { highlighting } from "./setup";

function highlighted(code: string): ComponentChild[] {
  const parts: ComponentChild[] = [];
  highlightCode(
    code,
    cuda.parser.parse(code),
    highlighting,
    (text, classes) => parts.push(<span class={classes}>{text}</span>),
    () => parts.push("\n"),
  );
  return parts;
}

/** A highlighted declaration, which wraps only between its parameters. */
export function Signature({ code }: { code: string }) {
  return (
    <pre class="wrap signature">
      {code.split(/(?<=\(|, )/).map((piece) => (
        <span key={piece}>{highlighted(piece)}</span>
      ))}
    </pre>
  );
}
