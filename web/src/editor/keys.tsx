import { Check, Dialog } from "../components/form";
import { Table } from "../components/table";
import { MODIFIER } from "../lib/format";
import { useVim } from "./shortcuts";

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
