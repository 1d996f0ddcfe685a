// Rebuilds a candidate's text after any number of their edits, and knows which of it was pasted.
import type { Edit, Recording } from "../../api/screens";
import { applyEdit, editBetween, type Range } from "../../lib/edits";

const CHECKPOINT_EDITS = 200;

export interface Step extends Edit {
  /** Where text that was not typed came from: "own" had been in this editor before. */
  origin?: "outside" | "own" | "unrecorded";
}

export interface Frame {
  text: string;
  /** What is left of the text from outside, in order. */
  pasted: Range[];
}

function advance({ text, pasted }: Frame, step: Step): Frame {
  const end = step.from + step.text.length;
  const moved = (at: number) => Math.max(at, step.to) + end - step.to;
  const ranges = [
    ...pasted.map(({ from, to }) => ({ from, to: Math.min(to, step.from) })),
    { from: step.from, to: step.origin && step.origin !== "own" ? end : 0 },
    ...pasted.map(({ from, to }) => ({ from: moved(from), to: moved(to) })),
  ];
  return { text: applyEdit(text, step), pasted: ranges.filter(({ from, to }) => from < to) };
}

export class Replay {
  readonly steps: Step[] = [];
  private readonly checkpoints: Frame[] = [];

  constructor({ starter, batches }: Recording) {
    let frame: Frame = { text: starter, pasted: [] };
    const removed: string[] = [];
    const seen = (text: string) =>
      [frame.text, starter, ...removed].some((earlier) => earlier.includes(text.trim()));
    for (const { edits, source, synced_ms } of batches) {
      for (const edit of edits ?? [
        editBetween(frame.text, source ?? frame.text, synced_ms, true),
      ]) {
        const foreign = edits ? "outside" : "unrecorded";
        const arrived = edit.paste && edit.text !== "";
        const step: Step = {
          ...edit,
          origin: arrived ? (seen(edit.text) ? "own" : foreign) : undefined,
        };
        if (this.steps.length % CHECKPOINT_EDITS === 0) this.checkpoints.push(frame);
        if (edit.to - edit.from > 1) removed.push(frame.text.slice(edit.from, edit.to));
        this.steps.push(step);
        frame = advance(frame, step);
      }
    }
    this.checkpoints.push(frame);
  }

  after(edits: number): Frame {
    const index = Math.floor(edits / CHECKPOINT_EDITS);
    const start = this.checkpoints[index] ?? { text: "", pasted: [] };
    return this.steps.slice(index * CHECKPOINT_EDITS, edits).reduce(advance, start);
  }
}
