// Rebuilds a candidate's text after any number of their edits, and knows which of it was pasted.
import type { Edit, Recording } from "../../api/types";
import { applyEdit, editBetween, type Range } from "../../lib/edits";

const CHECKPOINT_EDITS = 200;

export interface Step extends Edit {
  /** Where text that was not typed came from: "own" had been in this editor before. */
  origin?: "outside" | "own" | "unrecorded";
  /** It brought back the whole of an earlier text, and with it the marks that that had. */
  restores?: Frame;
}

export interface Frame {
  text: string;
  /** What is left of the text from outside, in order. */
  pasted: Range[];
}

function advance({ text, pasted }: Frame, step: Step): Frame {
  if (step.restores) return step.restores;
  const end = step.from + step.text.length;
  const moved = (at: number) => Math.max(at, step.to) + end - step.to;
  const ranges = [
    ...pasted.map(({ from, to }) => ({ from, to: Math.min(to, step.from) })),
    { from: step.from, to: step.origin && step.origin !== "own" ? end : 0 },
    ...pasted.map(({ from, to }) => ({ from: moved(from), to: moved(to) })),
  ];
  return { text: applyEdit(text, step), pasted: ranges.filter(({ from, to }) => from < to) };
}

/** Every edit in order, and the whole texts that pastes led to. */
function flatten({ starter, batches }: Recording) {
  const edits: (Edit & { unrecorded?: boolean })[] = [];
  const reached = new Set<string>();
  let text = starter;
  for (const { edits: given, source = "", synced_ms } of batches) {
    for (const edit of given ?? [
      { ...editBetween(text, source, synced_ms, true), unrecorded: true },
    ]) {
      edits.push(edit);
      text = applyEdit(text, edit);
      if (edit.paste) reached.add(text);
    }
  }
  return { edits, reached };
}

export class Replay {
  readonly steps: Step[] = [];
  private readonly checkpoints: Frame[] = [];

  constructor(recording: Recording) {
    const { edits, reached } = flatten(recording);
    const earlier = new Map<string, Frame>();
    const removed = [recording.starter];
    let frame: Frame = { text: recording.starter, pasted: [] };
    for (const { unrecorded, ...edit } of edits) {
      if (reached.has(frame.text)) earlier.set(frame.text, frame);
      const step: Step = edit;
      if (edit.paste) step.restores = earlier.get(applyEdit(frame.text, edit));
      if (edit.paste && edit.text) {
        const own = [frame.text, ...removed].some((text) => text.includes(edit.text.trim()));
        step.origin = step.restores || own ? "own" : unrecorded ? "unrecorded" : "outside";
      }
      if (this.steps.length % CHECKPOINT_EDITS === 0) this.checkpoints.push(frame);
      if (edit.to - edit.from > 1) removed.push(frame.text.slice(edit.from, edit.to));
      this.steps.push(step);
      frame = advance(frame, step);
    }
    this.checkpoints.push(frame);
  }

  after(edits: number): Frame {
    const index = Math.floor(edits / CHECKPOINT_EDITS);
    const start = this.checkpoints[index] ?? { text: "", pasted: [] };
    return this.steps.slice(index * CHECKPOINT_EDITS, edits).reduce(advance, start);
  }
}
