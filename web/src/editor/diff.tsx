import { MergeView, unifiedMergeView } from "@codemirror/merge";
import { EditorView } from "@codemirror/view";
import { useEffect, useRef } from "preact/hooks";
import type { Language } from "../api/types";
import { narrowScreen } from "../lib/media";
import { useStore } from "../lib/store";
import { sourceView } from "./setup";

const collapseUnchanged = { margin: 4, minSize: 12 };

/** Side by side, unless `unified` or a narrow screen asks for one column. */
export function Diff({
  before,
  after,
  language,
  unified,
}: {
  before: string;
  after: string;
  language?: Language;
  unified?: boolean;
}) {
  const box = useRef<HTMLDivElement>(null);
  const oneColumn = useStore(narrowScreen) || unified;
  useEffect(() => {
    const parent = box.current ?? undefined;
    const a = { doc: before, extensions: sourceView("Earlier source", true, language) };
    const b = { doc: after, extensions: sourceView("Later source", true, language) };
    const changes = unifiedMergeView({ original: before, mergeControls: false, collapseUnchanged });
    const view = oneColumn
      ? new EditorView({ parent, doc: after, extensions: [b.extensions, changes] })
      : new MergeView({ parent, a, b, collapseUnchanged });
    return () => view.destroy();
  }, [before, after, language, oneColumn]);
  return <div ref={box} class="editor read-only" />;
}
