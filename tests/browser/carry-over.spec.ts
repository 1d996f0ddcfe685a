import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { ROOT, type Server } from "./server";
import { RIGHT, button, expect, expectSound, judge, link, rows, signUp, test, write } from "./site";

const PROBLEM = "/problems/own-add";
const BOARD = `${PROBLEM}?tab=board`;
const SLOPPY = RIGHT.replace("A[i] + B[i]", "(A[i] + B[i]) * 1.0001f");

async function installProblem(server: Server, tolerance: string, pages: Page[]) {
  const folder = join(server.problems, "own-add");
  cpSync(join(ROOT, "tests/server/stored/secret-sum"), folder, { recursive: true });
  const file = join(folder, "problem.json");
  const spec = readFileSync(file, "utf8").replace("25000000", "100000");
  writeFileSync(file, spec.replace("1e-6", tolerance));
  for (const page of pages) await page.goto("about:blank");
  await server.restart();
}

async function submit(page: Page, source: string) {
  await page.goto(PROBLEM);
  await write(page, source);
  await judge(page, () => button(page, "Submit").click(), "Accepted");
}

test("a stricter problem keeps a right entry, and tells a sloppy one's author why it dropped out", async ({
  page,
  stranger,
  server,
}) => {
  await signUp(page, "ada", server.setUpLink);
  await signUp(stranger, "bob");
  await installProblem(server, "1e-3", [page, stranger]);
  const { csrf } = (await (await page.request.get("/api/v1/session")).json()) as { csrf: string };
  const send = async (path: string, data: object = {}) =>
    (
      await page.request.put(`/api/v1${path}`, { headers: { "X-CSRF-Token": csrf }, data })
    ).status();
  expect(await send("/organiser/problems/own-add/practice")).toBe(204);
  await submit(page, RIGHT);
  await submit(stranger, SLOPPY);

  expect(await send("/admin/drain", { drained: true })).toBe(204);
  await installProblem(server, "1e-6", [page, stranger]);
  await stranger.goto(BOARD);
  await expect(stranger.getByText("2 people are waiting to be carried over")).toContainText(
    "including you",
  );
  await expect(rows(stranger, "Leaderboard")).toHaveCount(2);
  await expectSound(stranger);

  expect(await send("/admin/drain", { drained: false })).toBe(204);
  await expect(stranger.getByText("failed when it was judged again")).toBeVisible({
    timeout: 180_000,
  });
  await expect(rows(stranger, "Leaderboard")).toHaveText([/^1ada/]);
  await expectSound(stranger);
  await link(stranger, "#2").click();
  await expect(stranger.getByText("This entry dropped out")).toBeVisible();
  await expect(stranger.getByText("Wrong answer")).toBeVisible();
  await expectSound(stranger);
  await stranger.goto("/submissions");
  await expect(rows(stranger, "History")).toHaveText([/dropped out/]);
  await stranger.goto("/submissions/1");
  await expect(stranger.getByText("It was carried over")).toContainText(/\d units/);
  await expectSound(stranger);
});
