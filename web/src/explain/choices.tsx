// The group "why is it slow or wrong?": in a dialog beside the editor, and under a finished result.
import { useId } from "preact/hooks";
import type { Kind } from "../api/types";
import { Dialog } from "../components/form";
import { useSession } from "../lib/session";
import { adoptStyles } from "../lib/styles";
import styles from "./choices.lazy.css";
import { EXPLAINERS } from "./kinds";

adoptStyles(styles);

const QUESTION = "Why is it slow or wrong?";

interface Props {
  onChoose: (kind: Kind) => void;
  busy?: boolean;
  /** The kind whose answer is shown. */
  shown?: Kind;
}

function Choices({ onChoose, busy, shown }: Props) {
  const id = useId();
  const { judges } = useSession().site;
  const noGpu = judges.length > 0 && judges.every(({ backend }) => backend === "emulator");
  return (
    <div class="choices">
      {EXPLAINERS.map(({ kind, title, about, needsGpu }) => (
        <button
          key={kind}
          aria-label={title}
          aria-describedby={id + kind}
          aria-disabled={busy}
          aria-current={kind === shown || undefined}
          onClick={() => onChoose(kind)}
        >
          <strong>{title}</strong>
          <span id={id + kind}>
            {about} {needsGpu && noGpu && <em>Needs a GPU, and this site has none.</em>}
          </span>
        </button>
      ))}
    </div>
  );
}

export function WhyDialog({ onChoose, onClose }: Props & { onClose: () => void }) {
  return (
    <Dialog title={QUESTION} onClose={onClose}>
      <Choices
        onChoose={(kind) => {
          onChoose(kind);
          onClose();
        }}
      />
    </Dialog>
  );
}

export function WhyGroup(props: Props) {
  return (
    <section class="stack" aria-label={QUESTION}>
      <h2>{QUESTION}</h2>
      <Choices {...props} />
    </section>
  );
}
