import { useEffect, useRef } from "preact/hooks";
import { useStored } from "../lib/storage";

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
