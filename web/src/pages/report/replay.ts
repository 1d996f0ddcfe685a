// Rebuilds a candidate's text after any number of their edits, and knows which of it was pasted.
import type { Edit, Recording } from "../../api/types";
import { applyEdit, editBetween, type Range } from "../../lib/edits";

const CHECKPOINT_EDITS = 200;
// The editor inserts less than this by itself, as a completion or an indent.
const COPY_CHARACTERS = 24;

export interface Step extends Edit {
  /** Where text that was not typed came from: "own" had been in one of their editors before. */
  origin?: "outside" | "own" | "unrecorded";
  /** It brought back the whole of an earlier text, and with it the marks that that had. */
  restores?: Frame;
  /** The parts of its text that came from outside, now or before. */
  marks: Range[];
}

export interface Frame {
  text: string;
  /** What is left of the text from outside, in order. */
  pasted: Range[];
}

const shift = (ranges: Range[], by: number) =>
  ranges.map(({ from, to }) => ({ from: from + by, to: to + by }));

function slice({ text, pasted }: Frame, start: number, end: number): Frame {
  const inside = pasted.map(({ from, to }) => ({
    from: Math.max(from, start),
    to: Math.min(to, end),
  }));
  return {
    text: text.slice(start, end),
    pasted: shift(
      inside.filter(({ from, to }) => from < to),
      -start,
    ),
  };
}

function advance(frame: Frame, step: Step): Frame {
  if (step.restores) return step.restores;
  const pasted = [
    ...slice(frame, 0, step.from).pasted,
    ...shift(step.marks, step.from),
    ...shift(slice(frame, step.to, Infinity).pasted, step.from + step.text.length),
  ];
  return { text: applyEdit(frame.text, step), pasted };
}

type Recorded = Edit & { unrecorded?: boolean };

/** Whether it is a paste, or may be an undo or a redo, which the recording does not mark. */
const isInsertion = ({ paste, text }: Edit) => paste === true || text.length > 1;

/** Every edit in order, and the whole texts that insertions led to. */
function flatten({ starter, batches }: Recording) {
  const edits: Recorded[] = [];
  const reached = new Set<string>();
  let text = starter;
  for (const { edits: given, source = "", synced_ms } of batches) {
    for (const edit of given ?? [
      { ...editBetween(text, source, synced_ms, true), unrecorded: true },
    ]) {
      edits.push(edit);
      text = applyEdit(text, edit);
      if (edit.paste || edit.text.trim().length > 1) reached.add(text);
    }
  }
  return { edits, reached };
}

/** The marks of `text`, where it is a copy from one of these. The earlier in the list wins. */
function marksOfCopy(text: string, sources: Frame[]): Range[] | undefined {
  const core = text.trim();
  const source = sources.find((frame) => frame.text.includes(core));
  if (!source) return undefined;
  const start = source.text.indexOf(core);
  return shift(slice(source, start, start + core.length).pasted, text.indexOf(core));
}

export class Replay {
  readonly steps: Step[] = [];
  private readonly checkpoints: Frame[] = [];
  private readonly earlier = new Map<string, Frame>();
  private readonly edits: Recorded[];
  private readonly reached: Set<string>;
  private frame: Frame;
  readonly truncated: boolean;
  readonly problem: string;
  readonly language: Recording["language"];

  private constructor(recording: Recording) {
    ({ edits: this.edits, reached: this.reached } = flatten(recording));
    this.frame = { text: recording.starter, pasted: [] };
    ({ truncated: this.truncated, problem: this.problem, language: this.language } = recording);
  }

  /** One for each of a candidate's drafts. They are followed together, since text moves between them. */
  static ofAll(recordings: Recording[]): Replay[] {
    const replays = recordings.map((recording) => new Replay(recording));
    const removed = replays.map(({ frame }) => frame);
    for (;;) {
      const waiting = replays.filter((replay) => replay.nextEdit);
      const [next] = waiting.sort((a, b) => (a.nextEdit?.at_ms ?? 0) - (b.nextEdit?.at_ms ?? 0));
      if (!next?.nextEdit) break;
      next.take(next.nextEdit, replays, removed);
    }
    for (const replay of replays) replay.checkpoints.push(replay.frame);
    return replays;
  }

  private get nextEdit(): Recorded | undefined {
    return this.edits[this.steps.length];
  }

  private trace({ unrecorded, ...edit }: Recorded, all: Replay[], removed: Frame[]): Step {
    if (!isInsertion(edit)) return { ...edit, marks: [] };
    const restores = this.earlier.get(applyEdit(this.frame.text, edit));
    const undone = removed.findLast(({ text }) => text === edit.text);
    const sources = () => [this.frame, ...all.map(({ frame }) => frame), ...removed.toReversed()];
    const mayBeCopy = edit.paste === true || edit.text.trim().length >= COPY_CHARACTERS;
    const marks = undone?.pasted ?? (mayBeCopy ? marksOfCopy(edit.text, sources()) : undefined);
    if (!edit.paste || !edit.text) return { ...edit, restores, marks: marks ?? [] };
    if (restores ?? marks) return { ...edit, restores, marks: marks ?? [], origin: "own" };
    return {
      ...edit,
      marks: [{ from: 0, to: edit.text.length }],
      origin: unrecorded ? "unrecorded" : "outside",
    };
  }

  private take(edit: Recorded, all: Replay[], removed: Frame[]): void {
    const { frame } = this;
    if (this.reached.has(frame.text)) this.earlier.set(frame.text, frame);
    const step = this.trace(edit, all, removed);
    if (this.steps.length % CHECKPOINT_EDITS === 0) this.checkpoints.push(frame);
    if (edit.to - edit.from > 1) removed.push(slice(frame, edit.from, edit.to));
    this.steps.push(step);
    this.frame = advance(frame, step);
  }

  after(edits: number): Frame {
    const index = Math.floor(edits / CHECKPOINT_EDITS);
    const start = this.checkpoints[index] ?? { text: "", pasted: [] };
    return this.steps.slice(index * CHECKPOINT_EDITS, edits).reduce(advance, start);
  }
}
