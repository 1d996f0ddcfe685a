import { useEffect, useRef } from "preact/hooks";
import { Check, Dialog } from "../components/form";
import { Table } from "../components/table";
import { MODIFIER } from "../lib/format";
import { useStored } from "../lib/storage";

const SHORTCUTS = [
  ["Run", `${MODIFIER}+Enter`],
  ["Submit", `${MODIFIER}+Shift+Enter`],
  ["Complete", "Ctrl+Space"],
  ["Find and replace", `${MODIFIER}+F`],
  ["Select the next match", `${MODIFIER}+D`],
  ["Comment out", `${MODIFIER}+/`],
  ["Move the line", "Alt+↑ or ↓"],
  ["Next error", "F8"],
  ["Leave the editor", "Esc, then Tab"],
] as const;

export function useVim(): [boolean, (on: boolean) => void] {
  const [keys, setKeys] = useStored("keys");
  return [keys === "vim", (on) => setKeys(on ? "vim" : null)];
}

/** They work wherever the focus is, and come before the editor's own keys. */
export function useShortcuts(actions: { onRun: () => void; onSubmit?: () => void }): void {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
      // The draft is always saved, so habit should not bring up the browser's dialog.
      if (event.key === "s") event.preventDefault();
      if (event.key !== "Enter") return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) (event.shiftKey ? latest.current.onSubmit : latest.current.onRun)?.();
    }
    addEventListener("keydown", onKeyDown, true);
    return () => removeEventListener("keydown", onKeyDown, true);
  }, []);
}

export function KeysDialog({ submits, onClose }: { submits: boolean; onClose: () => void }) {
  const [vim, setVim] = useVim();
  return (
    <Dialog title="Keys" onClose={onClose}>
      <div class="stack">
        <Check label="Vim keys" on={vim} onChange={setVim} />
        <Table
          label="Shortcuts"
          rows={SHORTCUTS.filter(([action]) => submits || action !== "Submit")}
          columns={[
            { title: "Action", cell: ([action]) => action },
            { title: "Keys", class: "number", cell: ([, keys]) => <kbd>{keys}</kbd> },
          ]}
        />
      </div>
    </Dialog>
  );
}
