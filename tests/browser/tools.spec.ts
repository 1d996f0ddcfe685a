// These sites have no GPU, so what a GPU's judge answered is laid over their own answers.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { ROOT } from "./server";
import { button, expect, expectSound, judge, link, rows, signUp, test, write } from "./site";

const read = (path: string) => readFileSync(join(ROOT, path), "utf8");

// The page is told of a GPU, and each job of the tool's kind is answered with the recording.
async function pretendGpu(page: Page, kind: string): Promise<void> {
  const recorded = JSON.parse(read(`tests/tools/recorded/${kind}.json`)) as { verdict: string };
  await page.route("**/api/v1/session", async (route) => {
    const session = (await (await route.fetch()).json()) as { site: object };
    const judges = [{ state: "idle", backend: "cuda", device: "NVIDIA H100" }];
    await route.fulfill({ json: { ...session, site: { ...session.site, judges } } });
  });
  await page.route(/v1\/submissions\/\d+$/, async (route) => {
    const submission = (await (await route.fetch()).json()) as { kind: string };
    const answer = { status: "done", verdict: recorded.verdict, result: recorded };
    await route.fulfill({ json: { ...submission, ...(submission.kind === kind && answer) } });
  });
  await page.reload();
}

const questions = (page: Page) => page.locator(".question > summary");

test("with a GPU, Why? offers its counters, and their files", async ({ page, consoles }) => {
  await signUp(page, "ada");
  await page.goto("/problems/transpose");
  await write(page, read("problems/transpose/solutions/ladder-2-shared-tile.accepted.cu"));
  await judge(page, () => button(page, "Run").click(), "Passed");
  await link(page, "Full result").click();
  await pretendGpu(page, "profile");
  await button(page, "Why?").click();
  await expect(questions(page)).toHaveText([/limits/, /warps wait/, /sanitizer/]);
  await questions(page).nth(1).click();
  await expect(page.locator(".question").getByRole("list", { name: "Advice" })).toContainText(
    "Bank conflicts",
  );
  await expect(rows(page, "Stalls").first()).toContainText(/shared memory.*28%/);
  await expect(rows(page, "Counters for each line")).toContainText([/tile\[x\]\[y\].*32\.0×/]);
  await expectSound(page);

  const saved = page.waitForEvent("download");
  await button(page, "Download a standalone program").click();
  expect(readFileSync(await (await saved).path(), "utf8")).toContain("tile[x][y]");
  consoles.allow(/status of 404/);
  await button(page, "Download the report").click();
  await expect(page.getByRole("alert")).toContainText("has no report");
});

test("a check's findings are marked on their lines", async ({ page }) => {
  await signUp(page, "ada");
  await page.goto("/problems/sum");
  await write(page, read("tests/tools/solutions/sum.no-barriers.cu"));
  await judge(page, () => button(page, "Run").click(), "Wrong answer");
  await pretendGpu(page, "check");
  await button(page, "Why?").click();
  await expect(questions(page)).toHaveText([/sanitizer/]);
  await questions(page).click();
  await expect(page).toHaveURL(/check=/);
  await page.reload();
  await expect(rows(page, "Tools")).toHaveText([/memcheck.*Clean/, /racecheck.*findings/]);
  await expect(page.locator(".cm-line:has(.cm-lintRange-error)").first()).toContainText("input[i]");
  const findings = page.getByRole("list", { name: "Findings" });
  await findings.getByRole("button", { name: "Line 9" }).first().click();
  await expect(page.locator(".cm-activeLine")).toContainText("partial[t + stride]");
  await expectSound(page);
});
