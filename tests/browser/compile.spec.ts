// A draft is compiled when typing pauses, by a real judge.
import { RIGHT, button, editor, expect, judge, result, signUp, test, write } from "./site";

test("errors appear on their lines unasked, and go once they are fixed", async ({ page }) => {
  await signUp(page, "ada");
  await page.goto("/problems/vector-add");
  await expect(page.getByRole("combobox", { name: "Language" })).toHaveCount(0);
  const marks = editor(page).locator(".cm-lintRange-error");
  await write(page, `int broken = missing;\n${RIGHT}`);
  await expect(marks).toHaveText([/int broken/], { timeout: 60_000 });
  await write(page, `// nvcc-options: --use_fast_math\n${RIGHT}`);
  await page.waitForResponse(/compilations/);
  await expect(marks).toHaveCount(0);
  expect(await (await page.request.get("/api/v1/submissions")).json()).toEqual({ submissions: [] });

  await judge(page, () => button(page, "Run").click(), "Passed");
  await expect(result(page)).toContainText("Compiled with --use_fast_math");
});
