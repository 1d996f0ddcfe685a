import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./server";
import {
  PHONE,
  button,
  expect,
  expectSound,
  link,
  result,
  rows,
  signUp,
  solve,
  tab,
  test,
} from "./site";

const TUNED = readFileSync(join(ROOT, "problems/vector-add/solutions/tuned.accepted.cu"), "utf8");
const MEASURED = { timeout: 180_000 };

test("a person alone chases par, and a copy of it earns nothing", async ({ page, server }) => {
  process.env.WARPJUDGE_NO_PAR = "false";
  await server.restart().finally(() => (process.env.WARPJUDGE_NO_PAR = "true"));
  await signUp(page, "ada");
  await page.goto("/problems/vector-add?tab=board");
  const board = rows(page, "Leaderboard");
  await expect(board).toHaveText([/^Tuned solution par/, /^Plain solution start/], MEASURED);
  await expectSound(page);

  await solve(page, TUNED);
  await expect(result(page)).toContainText("This is a copy of the problem's own solution tuned");
  await tab(page, "Board").click();
  await expect(board).toHaveText([/par/, /start/, /ada copy/]);

  await solve(page);
  await expect(result(page)).toContainText(/Silver\s*For gold, get down to [\d.]+ units/);
  await link(page, "Read the editorial").click();
  await expect(rows(page, "Measured on this site")).toHaveText([/^Plain/, /^Tuned.*×DRAM/]);
  await page.getByText("The tuned solution", { exact: true }).click();
  await expect(page.getByRole("textbox", { name: "The tuned solution" })).toContainText("float4");
  await expectSound(page);

  await page.goto("/?progress=solved");
  await expect(rows(page, "Problems")).toHaveText([/Silver/]);
  await page.goto("/tracks");
  await page.locator("a.track").first().click();
  await expect(page.getByRole("main").getByRole("listitem").first()).toContainText("Silver");
  await page.goto("/users/ada");
  await expect(rows(page, "Solved problems")).toHaveText([/Silver/]);
  await expectSound(page);
});

test("an editorial waits for a sign-in, and then for the choice to look", async ({ page }) => {
  await page.setViewportSize(PHONE);
  await page.goto("/problems/softmax?tab=editorial");
  await expect(page.getByText("Sign in to read the editorial")).toBeVisible();
  await signUp(page, "ada");
  await page.goto("/problems/softmax?tab=editorial");
  const words = page.getByText("The usual mistake");
  await expect(button(page, "Show it now")).toBeVisible();
  await expect(words).toHaveCount(0);
  await button(page, "Show it now").click();
  await expect(words).toBeVisible();
  await page.reload();
  await expect(words).toBeVisible();
  await expect(page.getByText("The Hopper solution")).toHaveCount(0);
  await expectSound(page);

  await page.goto("/problems/gemm-2-4-sparse?tab=editorial");
  await button(page, "Show it now").click();
  await page.locator("summary", { hasText: "The Hopper solution" }).click();
  await expect(page.getByText("The sparse tensor cores at their own rate")).toBeVisible();
  await expectSound(page);
});

test("a problem that has no editorial says so", async ({ page, server }) => {
  const folder = join(server.problems, "own-add");
  cpSync(join(ROOT, "tests/server/stored/secret-sum"), folder, { recursive: true });
  await signUp(page, "ada", server.setUpLink);
  await page.goto("about:blank");
  await server.restart();
  await page.goto("/problems/own-add?tab=editorial");
  await expect(page.getByText("This problem has no editorial")).toBeVisible();
});
