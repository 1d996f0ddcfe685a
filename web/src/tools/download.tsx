import { get } from "../api";
import { ErrorNotice } from "../components/states";
import { download } from "../editor/files";
import { useAction } from "../lib/async";

/** No plain link: a refusal should be read in place. */
export function Download(props: { from: string; name: string; label: string; about: string }) {
  const { run, busy, error } = useAction();
  const save = async () => download(props.name, await get<Blob>(props.from));
  return (
    <>
      <div class="row">
        <button aria-disabled={busy} onClick={() => run(save)}>
          {props.label}
        </button>
        <span class="muted small">{props.about}</span>
      </div>
      <ErrorNotice error={error} />
    </>
  );
}
