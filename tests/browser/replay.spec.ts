import { expect, test } from "@playwright/test";
import type { Edit } from "../../web/src/api/types";
import { editBetween } from "../../web/src/lib/edits";
import { Replay } from "../../web/src/pages/report/replay";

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

  const replay = new Replay({
    starter: "starter",
    truncated: false,
    batches: [{ synced_ms: 0, edits }],
  });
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
    { synced_ms: 4, edits },
    { synced_ms: 5, source: "two; one; three; four;" },
  ];
  const { steps } = new Replay({ starter: "one; two;", truncated: false, batches });
  expect(steps.map(({ origin }) => origin)).toEqual([undefined, "own", "outside", "unrecorded"]);
});

test("an earlier text that is restored is marked as it was then", () => {
  const texts = ["", "pasted", "pasted, typed", "pasted, t", "p, t", "pasted, typed"];
  const edits = texts
    .slice(1)
    .map((text, n) => editBetween(texts[n] ?? "", text, n, n === 0 || n === 4));
  const replay = new Replay({ starter: "", truncated: false, batches: [{ synced_ms: 5, edits }] });
  expect(replay.steps.at(-1)?.origin).toBe("own");
  expect(replay.after(5)).toEqual({ text: "pasted, typed", pasted: [{ from: 0, to: 6 }] });
});
