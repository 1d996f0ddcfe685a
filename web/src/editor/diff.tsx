import { MergeView, unifiedMergeView } from "@codemirror/merge";
import { EditorView } from "@codemirror/view";
import { useEffect, useRef } from "preact/hooks";
import { narrowScreen } from "../lib/media";
import { useStore } from "../lib/store";
import { sourceView } from "./setup";

const collapseUnchanged = { margin: 4, minSize: 12 };

/** Side by side, or one above the other on a narrow screen. */
export function Diff({ before, after }: { before: string; after: string }) {
  const box = useRef<HTMLDivElement>(null);
  const narrow = useStore(narrowScreen);
  useEffect(() => {
    const parent = box.current ?? undefined;
    const a = { doc: before, extensions: sourceView("Earlier source", true) };
    const b = { doc: after, extensions: sourceView("Later source", true) };
    const unified = unifiedMergeView({ original: before, mergeControls: false, collapseUnchanged });
    const view = narrow
      ? new EditorView({ parent, doc: after, extensions: [b.extensions, unified] })
      : new MergeView({ parent, a, b, collapseUnchanged });
    return () => view.destroy();
  }, [before, after, narrow]);
  return <div ref={box} class="editor read-only diff" />;
}
