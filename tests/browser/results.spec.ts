import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./server";
import {
  RIGHT,
  button,
  casePath,
  editor,
  expect,
  expectSound,
  expectVerdict,
  judge,
  link,
  result,
  rows,
  signUp,
  solve,
  tab,
  test,
  write,
} from "./site";

test.beforeEach(async ({ page }) => {
  await signUp(page, "ada");
  await page.goto("/problems/vector-add");
});

test("a compile error is marked, a wrong answer is mapped, and the two are compared", async ({
  page,
}) => {
  await write(page, RIGHT.replace("B[i]", "missing[i]"));
  await judge(page, () => page.keyboard.press("ControlOrMeta+Enter"), "Compile error");
  await expect(page.locator(".cm-line:has(.cm-lintRange-error)")).toHaveText([/missing\[i\]/]);
  await page.getByRole("list", { name: "Compiler messages" }).getByRole("button").first().click();
  await expect(editor(page)).toBeFocused();
  await expect(page.locator(".cm-activeLine")).toContainText("missing[i]");

  await page.locator("input[type=file]").setInputFiles(casePath("drops-the-tail.wrong_answer"));
  await expect(editor(page)).toContainText("float4");
  await judge(page, () => page.keyboard.press("ControlOrMeta+Shift+Enter"), "Wrong answer");
  await expect(page.locator(".cm-line:has(.cm-lintRange-error)")).toHaveText([/C\[i\] =/], {
    timeout: 180_000,
  });
  await link(page, "Full result").click();
  await page.reload();
  const cells = page.getByRole("img", { name: "Map of the wrong elements of C" }).locator("i");
  await expect(cells.last()).toHaveAttribute("title", /: 100% wrong/);
  await expect(cells.first()).toHaveAttribute("title", /: 0% wrong/);
  await page.emulateMedia({ colorScheme: "dark" });
  await expectSound(page);

  await link(page, "Vector addition").click();
  await tab(page, "History").click();
  await expect(rows(page, "History")).toHaveText([/Wrong answer/, /Compile error/]);
  for (const box of await page.getByRole("checkbox").all()) await box.check();
  await button(page, "Compare").click();
  await expect(page.getByLabel("Earlier source")).toContainText("missing[i]");
  await expect(page.getByLabel("Later source")).toContainText("float4");
  await expectSound(page);
});

test("a run at one's own size shows what it prints, and is not ranked", async ({
  page,
  consoles,
}) => {
  async function runAt(size: string) {
    await button(page, "Run at your own sizes").click();
    await page.getByRole("spinbutton", { name: "N" }).fill(size);
    await page.keyboard.press("Enter");
  }
  const prints = RIGHT.replace("if (i < N)", 'if (i == 0) printf("<b>N is %d\\n", N);\nif (i < N)');
  await write(page, `#include <cstdio>\n${prints}`);

  consoles.allow(/status of 4\d\d/);
  await runAt("0");
  await expect(result(page).getByRole("alert")).toContainText("N");

  await judge(page, () => runAt("777"), "Passed");
  await expect(page.getByRole("log", { name: "Output", exact: true })).toContainText("<b>N is 777");
  await tab(page, "Board").click();
  await expect(page.getByText("Nobody has solved this yet")).toBeVisible();
});

test("a lost answer and a blocked event stream still give one submission and its verdict", async ({
  page,
  consoles,
}) => {
  consoles.allow(/ERR_FAILED/);
  await page.route("**/events", (route) => route.abort());
  await page.route("**/api/v1/submissions", (route) => route.fetch().then(() => route.abort()), {
    times: 1,
  });
  await solve(page);
  await tab(page, "History").click();
  await expect(rows(page, "History")).toHaveText([/Accepted/]);
});

test("a submission that never ends is followed across a reload, and cancelled", async ({
  page,
}) => {
  await write(page, readFileSync(casePath("host-never-returns.time_limit"), "utf8"));
  await button(page, "Submit").click();
  await expect(button(page, "Cancel")).toBeVisible();
  await page.reload();
  await button(page, "Cancel").click();
  await expectVerdict(page, "Cancelled");
});

test("Why? gives advice on a line, and heats that line in the gutter", async ({ page }) => {
  await page.goto("/problems/transpose");
  await write(
    page,
    readFileSync(
      join(ROOT, "problems/transpose/solutions/ladder-2-shared-tile.accepted.cu"),
      "utf8",
    ),
  );
  await judge(page, () => button(page, "Submit").click(), "Accepted");
  await button(page, "Why?").click();
  const advice = page.getByRole("list", { name: "Advice" });
  await expect(advice.getByRole("listitem")).toHaveText([/Bank conflicts .* 32 times/], {
    timeout: 180_000,
  });
  await expect(advice).toBeInViewport();
  // Only what a site with no GPU can answer.
  await expect(page.locator(".question summary")).toHaveText([/compiler/]);
  await expect(page.getByText("lower is better")).toBeVisible();
  await expect(page.getByRole("table", { name: "modelled cost" })).toContainText("shared memory");
  await advice.getByRole("button").click();
  await expect(page.locator(".cm-activeLine")).toContainText("tile[x][y]");
  await expect(page.locator(".cm-heat .cm-activeLineGutter > div")).toHaveAttribute(
    "title",
    /32\.0× ideal/,
  );
  await expectSound(page);
});
