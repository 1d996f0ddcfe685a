import { useState } from "preact/hooks";
import type { Link } from "../../api/types";
import { Copyable, Dialog } from "../../components/form";
import { ErrorNotice } from "../../components/states";
import { useAction } from "../../lib/async";

/** A button that makes a single-use link and shows it. */
export function LinkButton(props: { action: string; title: string; create: () => Promise<Link> }) {
  const [open, setOpen] = useState(false);
  const [link, setLink] = useState<Link>();
  const { busy, error, run } = useAction();

  function create() {
    setLink(undefined);
    run(() =>
      props
        .create()
        .then(setLink)
        .finally(() => setOpen(true)),
    );
  }

  return (
    <>
      <button aria-busy={busy} onClick={create}>
        {props.action}
      </button>
      {open && (
        <Dialog title={props.title} onClose={() => setOpen(false)}>
          <ErrorNotice error={error} />
          {link && (
            <div class="stack">
              <p>It works once, until {new Date(link.expires_ms).toLocaleString()}.</p>
              <Copyable label="Link" text={location.origin + link.path} />
            </div>
          )}
        </Dialog>
      )}
    </>
  );
}
