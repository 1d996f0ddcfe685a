// These sites have no GPU, so what a GPU's judge answered is laid over their own answers.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { ROOT } from "./server";
import {
  button,
  expect,
  expectSound,
  judge,
  link,
  result,
  rows,
  signUp,
  test,
  write,
} from "./site";

const read = (path: string) => readFileSync(join(ROOT, path), "utf8");

async function answerWith(page: Page, recording: string): Promise<void> {
  const recorded = JSON.parse(read(`tests/tools/recorded/${recording}.json`)) as {
    verdict: string;
  };
  await page.route(/v1\/submissions\/\d+$/, async (route) => {
    const submission = (await (await route.fetch()).json()) as object;
    await route.fulfill({
      json: { ...submission, status: "done", verdict: recorded.verdict, result: recorded },
    });
  });
}

test("Profile asks for a GPU; with one it shows the counters, and offers its files", async ({
  page,
  consoles,
}) => {
  await signUp(page, "ada");
  await page.goto("/problems/transpose");
  await write(page, read("problems/transpose/solutions/ladder-2-shared-tile.accepted.cu"));
  await button(page, "Why?").click();
  await judge(page, () => button(page, "Profile").click(), "Unsupported");
  await expect(result(page)).toContainText("Nsight Compute needs a GPU");

  await answerWith(page, "profile");
  await link(page, "Full result").click();
  await page.reload();
  await expect(page.getByRole("list", { name: "Advice" })).toContainText("Bank conflicts");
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
  await button(page, "Why?").click();
  await judge(page, () => button(page, "Check").click(), "Unsupported");

  await answerWith(page, "check");
  await page.reload();
  await expect(rows(page, "Tools")).toHaveText([/memcheck.*Clean/, /racecheck.*findings/]);
  await expect(page.locator(".cm-line:has(.cm-lintRange-error)").first()).toContainText("input[i]");
  const findings = page.getByRole("list", { name: "Findings" });
  await findings.getByRole("button", { name: "Line 9" }).first().click();
  await expect(page.locator(".cm-activeLine")).toContainText("partial[t + stride]");
  await expectSound(page);
});
