import { PHONE, button, editor, expect, expectSound, link, rows, tab, test } from "./site";

test("problems are found by words, tag and difficulty, and the address keeps the filter", async ({
  page,
}) => {
  await page.goto("/");
  await page.getByLabel("Search problems").fill("ADDITION vector");
  await page.reload();
  await expect(rows(page, "Problems")).toHaveText([/Vector addition/]);
  await page.getByRole("combobox", { name: "Difficulty" }).selectOption("hard");
  await button(page, "Clear the filters").click();
  await page.getByRole("combobox", { name: "Tag" }).selectOption("elementwise");
  await expect(link(page, "Vector addition")).toBeVisible();
  await expect(rows(page, "Problems").filter({ hasNotText: "elementwise" })).toHaveCount(0);
});

test("a problem's page loads under 300 KB, all of it from this server", async ({
  page,
  baseURL,
}) => {
  await page.goto("/problems/softmax");
  await expect(editor(page)).toBeVisible();
  await expect(page.locator("math").first()).toBeVisible();
  const files = await page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[]).map((entry) => ({
      origin: new URL(entry.name).origin,
      bytes: entry.encodedBodySize,
    })),
  );
  expect(new Set(files.map(({ origin }) => origin))).toEqual(new Set([baseURL]));
  expect(files.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThan(300_000);
});

test("every statement and hint is typeset, and no formula is cut off at 1280 px", async ({
  page,
  request,
}) => {
  const { problems } = (await (await request.get("/api/v1/problems")).json()) as {
    problems: { slug: string; title: string }[];
  };
  expect(problems.length).toBeGreaterThan(0);
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.goto("/");
  await expect(link(page, "Vector addition")).toBeVisible();
  for (const { slug, title } of problems) {
    // As a link would, since loading the page anew for each takes several times as long.
    await page.evaluate((path) => {
      history.replaceState(null, "", path);
      dispatchEvent(new PopStateEvent("popstate"));
    }, `/problems/${slug}`);
    await page.waitForFunction((text) => document.querySelector("h1")?.textContent === text, title);
    expect(await page.locator(".bad-formula, .prose p:text('$')").allTextContents(), slug).toEqual(
      [],
    );
    const cut = await page
      .locator(".formula")
      .evaluateAll((all) => all.filter((f) => f.scrollWidth > f.clientWidth + 1).length);
    expect(cut, slug).toBe(0);
  }
});

test("a track shows a step's code, and opens it in the editor", async ({ page }) => {
  await page.goto("/tracks");
  await expectSound(page);
  await page.getByRole("link", { name: "First kernels" }).click();
  await button(page, "Show the code").first().click();
  await expect(editor(page)).toContainText("__global__");
  const shown = await page.locator(".cm-line").allTextContents();
  await expectSound(page);
  await link(page, "Open in the editor").first().click();
  await expect(page.getByText("Draft saved")).toBeVisible();
  await expect(page.locator(".cm-line")).toHaveText(shown);
});

test("a ladder's step shows what changed since the one before", async ({ page }) => {
  await page.goto("/tracks/reductions");
  await button(page, "Show the code").nth(6).click();
  await expect(page.locator(".cm-changedLine").filter({ hasText: "__shfl" })).not.toHaveCount(0);
  await expectSound(page);
});

test("the pages fit a phone, in a dark theme that is remembered", async ({ page }) => {
  await page.setViewportSize(PHONE);
  await page.goto("/");
  await button(page, "Dark theme").click();
  for (const path of ["/", "/playground", "/problems/matmul"]) {
    await page.goto(path);
    await expect(button(page, "Light theme")).toBeVisible();
    await expectSound(page);
  }
  await tab(page, "Statement").press("ArrowRight");
  await expect(editor(page)).toContainText("void solve(");
  await expect(button(page, "Submit")).toBeInViewport();
});

test("a missing page and a failed load each say so, and a retry mends the second", async ({
  page,
  consoles,
}) => {
  consoles.allow(/status of 404|ERR_FAILED/);
  await page.goto("/problems/no-such-problem");
  await expect(page.getByRole("alert")).toContainText(/no problem/i);
  await page.goto("/nowhere");
  await page.route("**/api/v1/problems", (route) => route.abort(), { times: 1 });
  await link(page, "See the problems").click();
  await expect(page.getByRole("alert")).toContainText("The server cannot be reached");
  await button(page, "Try again").click();
  await expect(link(page, "Vector addition")).toBeVisible();
});
