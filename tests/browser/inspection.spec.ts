import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { ROOT } from "./server";
import { PHONE, button, expect, expectSound, link, rows, signUp, solve, test } from "./site";

const read = (path: string) => readFileSync(join(ROOT, "tests/inspection", path), "utf8");
const pane = (page: Page, name: string) => page.getByRole("group", { name, exact: true });
const panel = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

test.beforeEach(({ page }) => signUp(page, "ada"));

test("a finished submission can be inspected, and its lines lead to their PTX", async ({
  page,
}) => {
  await solve(page);
  await link(page, "Full result").click();
  await button(page, "Why?").click();
  await page.getByText("What did the compiler make of it?").click();
  await expect(rows(page, "Kernels")).toHaveCount(1, { timeout: 180_000 });
  await expect(panel(page, "Why?")).toContainText("The timeline and the roofline need a GPU");
  await expect(panel(page, "Occupancy")).toContainText("64 of 64 warps");
  // A toolkit that has nvdisasm shows the SASS first.
  if (await button(page, "SASS").isVisible()) await button(page, "PTX").click();
  await pane(page, "Source").locator("[data-line]", { hasText: "] + " }).click();
  await expect(pane(page, "PTX").locator("[aria-current]", { hasText: "add.f32" })).toHaveCount(1);
});

test("an H100's inspection is drawn whole, in both themes and on a phone", async ({ page }) => {
  const result = JSON.parse(read("recorded/reads-back.json")) as object;
  const source = read("solutions/reads-back.cu");
  const submission = {
    id: 1,
    user: "ada",
    language: "cuda",
    kind: "inspect",
    status: "done",
    verdict: "accepted",
    created_ms: 0,
  };
  await page.route("**/api/v1/submissions/1", (route) =>
    route.fulfill({ json: { ...submission, problem: "sum", source, result } }),
  );
  await page.goto("/submissions/1");
  await expect(panel(page, "Roofline")).toContainText(/Memory 3,\d{3} GB\/s.*× below the roof/);
  const bars = page.getByRole("list", { name: "Default stream" }).getByRole("listitem");
  await expect(bars).toHaveCount(25);
  await bars.nth(1).hover();
  await expect(panel(page, "Timeline")).toContainText(/add_up, [\d,]+ blocks: [\d.]+ µs/);

  await pane(page, "SASS").getByText("SHFL.DOWN").first().click();
  const chosen = pane(page, "Source").locator("[aria-current]");
  await expect(chosen).toContainText("__shfl_down_sync");
  await pane(page, "Source").press("ArrowDown");
  await expect(chosen).toContainText("atomicAdd");
  await expectSound(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize(PHONE);
  await expectSound(page);
});
