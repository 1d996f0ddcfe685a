// A newcomer's way through the site, and what leads from one problem to the next.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { ROOT } from "./server";
import {
  PHONE,
  RIGHT,
  button,
  casePath,
  editor,
  enter,
  expect,
  expectSound,
  judge,
  link,
  result,
  signUp,
  solve,
  test,
  write,
} from "./site";

const REPLAYED = { timeout: 180_000 };
const why = (page: Page) => page.getByRole("region", { name: "Why?" });
const run = (page: Page, verdict: string) =>
  judge(page, () => button(page, "Run").click(), verdict);

test("a newcomer signs up, sees a run's values, and is led on from Accepted", async ({ page }) => {
  await page.goto("/");
  await link(page, "Create an account").click();
  await enter(page, "ada");
  await expect(button(page, "ada")).toBeVisible();
  await link(page, "Start with Vector addition").click();
  await write(page, RIGHT.replace("A[i] + B[i]", "A[i]"));
  await run(page, "Wrong answer");
  const values = result(page).locator(".example dd");
  await expect(values).toHaveText([/A = 1 2 3 4 5/, /C = 1 2 3 4 5/, /C = 11 0 3.5 44 -2.25/]);

  await link(page, "Problems").click();
  await link(page, "Continue with Vector addition").click();
  await expect(result(page)).toContainText("Wrong answer");
  await write(page, RIGHT);
  await run(page, "Passed");
  await expect(values.nth(1)).toHaveText("C = 11 0 3.5 44 -2.25");
  await expectSound(page);

  await button(page, "Run at your own sizes").click();
  await judge(
    page,
    () => page.getByRole("dialog").getByRole("button", { name: "Run" }).click(),
    "Passed",
  );

  await page.getByText("Your output with N=5").click();
  await expect(values).toHaveText([/^C = (\S+ ){5}$/]);

  await judge(page, () => button(page, "Submit").click(), "Accepted");
  await link(page, "Next: ReLU").click();
  await expect(page).toHaveURL("/problems/relu");
  await link(page, "Problems").click();
  await expect(page.getByRole("region", { name: "Where you left off" })).toContainText(
    /First kernels: 1 of \d+ steps.*Next: ReLU/,
  );
  await expectSound(page);
});

test("a ladder's steps are done one by one, and each is set against the last", async ({ page }) => {
  const steps = page.locator(".steps > li");
  await signUp(page, "ada");
  await page.goto("/tracks/reductions");
  for (const step of [1, 2]) {
    await steps.nth(step).getByRole("link", { name: "Open in the editor" }).click();
    await expect(page).toHaveURL(/tab=code$/);
    await judge(page, () => button(page, "Submit").click(), "Accepted");
    await page.getByRole("link", { name: `Next: step ${step + 2}` }).click();
    await expect(steps.nth(step + 1).getByRole("heading")).toBeInViewport();
  }
  await expect(steps.first()).toContainText("Solved");
  await expect(steps.nth(1)).toContainText(/Done#\d+[\d,.]+ units/);
  await expect(steps.nth(2)).toContainText(/Done.*% of the step before's cost/);
  await expect(steps.nth(3)).not.toContainText("Done");
  await expectSound(page);
  await link(page, "Tracks").click();
  await expect(page.getByRole("link", { name: "Reductions" })).toContainText(/3 of \d+ steps done/);
});

test("a submission is compared with the last one of other code", async ({ page }) => {
  await signUp(page, "ada");
  await solve(page);
  const first = new URL(page.url()).searchParams.get("result");
  await write(page, `// Changed.\n${RIGHT}`);
  await run(page, "Passed");
  await judge(page, () => button(page, "Submit").click(), "Accepted");
  await link(page, "Full result").click();
  await link(page, `Compare with #${first}`).click();
  await expect(page.locator(".cm-changedLine")).toContainText(["// Changed."]);
});

test("a rejection names its cause and marks its line, and Why? leads with that", async ({
  page,
}) => {
  await signUp(page, "ada");
  await page.goto("/problems/sum");
  await write(page, readFileSync(join(ROOT, "tests/tools/solutions/sum.no-barriers.cu"), "utf8"));
  await run(page, "Wrong answer");
  const failed = /With (N=\d+)/.exec(await result(page).innerText())?.[1];
  const cause = page.getByRole("region", { name: "Cause" });
  await expect(cause).toContainText(/^A raceLine 9.*Next .*__syncthreads\(\)/, REPLAYED);
  await expect(page.locator(".cm-lintRange-error").first()).toBeVisible();
  await page.reload();
  await expect(cause).toContainText(`It fails with ${failed}`);
  await button(page, "Why?").click();
  await expect(why(page)).toContainText(/^Why it failedA raceLine 9.*Given.*Your output.*Answer/);
  await expect(cause.locator("mark")).toHaveText(["NaN"]);
  await expect(why(page).locator(".question")).toHaveCount(0);
  await why(page).getByRole("button", { name: "Line 9" }).first().click();
  await expect(page.locator(".cm-activeLine")).toContainText("partial[t + stride]");
  await expectSound(page);

  await run(page, "Wrong answer");
  await expect(why(page)).toBeHidden();
});

test("a slip is shown with the line that mends it", async ({ page }) => {
  await signUp(page, "ada");
  await page.goto("/problems/vector-add");
  await write(page, RIGHT.replace("A[i] + B[i]", "A[i] - B[i]"));
  await run(page, "Wrong answer");
  const cause = page.getByRole("region", { name: "Cause" });
  await expect(cause.locator("pre")).toContainText("C[i] = A[i] + B[i];", REPLAYED);
  await expectSound(page);
});

test("an accepted kernel with a race gets a warning", async ({ page }) => {
  await signUp(page, "ada");
  await page.goto("/problems/vector-add");
  await write(page, readFileSync(casePath("races-unharmed.accepted"), "utf8"));
  await judge(page, () => button(page, "Submit").click(), "Accepted");
  const warning = page.getByRole("region", { name: "Warning" });
  await expect(warning).toContainText(/^A race, which may fail another timeLine 5/, REPLAYED);
  await expect(page.locator(".cm-lintRange-warning").first()).toContainText("last");
  await expectSound(page);
});

test("Why? says so when the sizes that failed are too large to replay", async ({ page }) => {
  await signUp(page, "ada");
  await page.goto("/problems/vector-add");
  await write(page, readFileSync(casePath("grid-of-4096.wrong_answer"), "utf8"));
  await run(page, "Passed");
  // What a GPU says of it.
  const verdict = "wrong_answer";
  const rejection = { verdict, result: { verdict, failure: { case: "N=25000000" } } };
  await page.route(
    `**/v1/submissions/${new URL(page.url()).searchParams.get("result")}`,
    async (route) =>
      route.fulfill({
        json: { ...((await (await route.fetch()).json()) as object), ...rejection },
      }),
  );
  await page.reload();
  await button(page, "Why?").click();
  await expect(why(page)).toContainText(/No cause was found.*could not be replayed/, REPLAYED);
});

test("on a phone, a dialog shows its close button", async ({ page }) => {
  await page.setViewportSize(PHONE);
  await signUp(page, "ada");
  await page.goto("/playground");
  await expect(editor(page)).toBeVisible();
  await button(page, "Share").click();
  await button(page, "Close").locator("svg").click();
  await expect(page.getByRole("dialog")).toBeHidden();
});
