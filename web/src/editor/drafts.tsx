// The drafts that this one has replaced.
import { useState } from "preact/hooks";
import { Dialog } from "../components/form";
import { When } from "../components/labels";
import { Empty } from "../components/states";
import type { Draft } from "../lib/draft";
import { plural } from "../lib/format";
import type { Solution } from "../lib/language";
import { adoptStyles } from "../lib/styles";
import styles from "./drafts.lazy.css";
import { Editor } from "./editor";

adoptStyles(styles);

export function DraftsDialog({
  draft,
  onClose,
}: {
  draft: Draft & Partial<Solution>;
  onClose: () => void;
}) {
  const earlier = (draft.history?.() ?? []).filter(({ text }) => text !== draft.text);
  const [at, setAt] = useState(0);
  const chosen = earlier[at] ?? earlier[0];
  return (
    <Dialog title="Earlier drafts" onClose={onClose}>
      {chosen ? (
        <div class="drafts">
          <ul aria-label="Drafts">
            {earlier.map((entry, index) => (
              <li key={entry.text}>
                <button aria-current={entry === chosen} onClick={() => setAt(index)}>
                  {entry.copy ? "Opened, not edited" : "Your work"}
                  <small class="muted">
                    {plural(entry.text.trimEnd().split("\n").length, "line")} ·{" "}
                    <When ms={entry.replaced_ms} />
                  </small>
                </button>
              </li>
            ))}
          </ul>
          <Editor key={at} label="Earlier draft" value={chosen.text} language={draft.language} />
          <div class="row">
            <button
              class="primary"
              onClick={() => {
                draft.replace(chosen.text, chosen.copy);
                onClose();
              }}
            >
              Restore
            </button>
            <span class="muted grow">Your present draft joins this list.</span>
          </div>
        </div>
      ) : (
        <Empty icon="clock" title="There are no earlier drafts">
          <p>When you open other code, start again or paste over a draft, it is kept here.</p>
        </Empty>
      )}
    </Dialog>
  );
}
