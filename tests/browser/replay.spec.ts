import { expect, test } from "@playwright/test";
import type { Edit, Recording } from "../../web/src/api/types";
import { editBetween } from "../../web/src/lib/edits";
import { Replay } from "../../web/src/pages/report/replay";

const recordingOf = (starter: string, edits: Edit[]): Recording => ({
  problem: "",
  language: "cuda",
  languages: ["cuda"],
  starter,
  truncated: false,
  batches: [{ revision: 1, synced_ms: 0, edits }],
});

function replayOf(...recordings: Recording[]): Replay {
  const replay = Replay.ofAll(recordings).at(-1);
  if (!replay) throw new Error("There is no recording.");
  return replay;
}

/** Edits that lead through the texts. A leading ^ marks a paste. */
function through(starter: string, texts: string[], firstMs = 0): Recording {
  const plain = [starter, ...texts.map((text) => text.replace("^", ""))];
  return recordingOf(
    starter,
    texts.map((text, n) =>
      editBetween(plain[n] ?? "", plain[n + 1] ?? "", firstMs + n, text.startsWith("^")),
    ),
  );
}

function markedAtTheEnd(replay: Replay): string {
  const { text, pasted } = replay.after(replay.steps.length);
  return pasted.map(({ from, to }) => text.slice(from, to)).join("|");
}

test("playback gives the text after every edit, and marks just what was pasted", () => {
  let seed = 1;
  const below = (limit: number) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  // The two faces share their first UTF-16 unit. Each paste is of characters never seen before.
  const keys = ["a", "b", "\n", "😀", "😁"];
  const fresh = (n: number) => String.fromCharCode(0x4e00 + 2 * n, 0x4e01 + 2 * n);
  const texts = ["starter"];
  const edits: Edit[] = [];
  for (let n = 0; n < 600; n++) {
    const before = texts[n] ?? "";
    const characters = Array.from(before);
    const pasted = below(8) === 0;
    characters.splice(
      below(characters.length + 1),
      below(3),
      pasted ? fresh(n) : (keys[below(5)] ?? ""),
    );
    texts.push(characters.join(""));
    edits.push(editBetween(before, characters.join(""), n, pasted));
  }
  expect(edits.filter(({ text }) => /\p{Surrogate}/u.test(text))).toEqual([]);

  const replay = replayOf(recordingOf("starter", edits));
  const frames = texts.map((_, n) => replay.after(n));
  expect(frames.map(({ text }) => text)).toEqual(texts);
  expect(
    frames.map(({ text, pasted }) => pasted.map(({ from, to }) => text.slice(from, to)).join("")),
  ).toEqual(texts.map((text) => text.replace(/\P{Script=Han}/gu, "")));
});

test("text that is cut and pasted back is the candidate's own", () => {
  const edits = [
    editBetween("one; two;", "two;", 1),
    editBetween("two;", "two; one;", 2, true),
    editBetween("two; one;", "two; one; three;", 3, true),
  ];
  const batches = [
    { revision: 1, synced_ms: 4, edits },
    { revision: 2, synced_ms: 5, source: "two; one; three; four;" },
  ];
  const { steps } = replayOf({ problem: "", starter: "one; two;", truncated: false, batches });
  expect(steps.map(({ origin }) => origin)).toEqual([undefined, "own", "outside", "unrecorded"]);
});

test("an earlier text that is restored is marked as it was then", () => {
  const texts = ["", "pasted", "pasted, typed", "pasted, t", "p, t", "pasted, typed"];
  const edits = texts
    .slice(1)
    .map((text, n) => editBetween(texts[n] ?? "", text, n, n === 0 || n === 4));
  const replay = replayOf(recordingOf("", edits));
  expect(replay.steps.at(-1)?.origin).toBe("own");
  expect(replay.after(5)).toEqual({ text: "pasted, typed", pasted: [{ from: 0, to: 6 }] });
});

test("pasted text stays marked through an undo and a redo, and a cut and a paste", () => {
  const marked = (...texts: string[]) => markedAtTheEnd(replayOf(through("()", texts)));
  expect(marked("^(stolen)", "()", "(stolen)")).toBe("stolen");
  expect(marked("^(stolen)", "(stole)", "(stol)", "(sto)", "(stolen)")).toBe("stolen");
  expect(marked("^(stolen)", "()", "()x", "^(stolen)x")).toBe("stolen");
  expect(marked("(m)", "(my)", "()", "(my)")).toBe("");
});

test("text that is copied from another problem is as it was there", () => {
  const first = through("", ["m", "my", "my ", "^my stolen"]);
  const second = replayOf(first, through("", ["^my stolen"], 10));
  expect(second.steps[0]?.origin).toBe("own");
  expect(markedAtTheEnd(second)).toBe("stolen");
  const later = through("", ["m", "my"], 10);
  expect(replayOf(later, through("", ["^my"])).steps[0]?.origin).toBe("outside");
});
