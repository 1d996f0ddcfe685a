import {
  RIGHT,
  button,
  confirm,
  editor,
  enter,
  expect,
  expectSound,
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

test("a visitor writes a kernel, signs up, submits it and is on the board", async ({ page }) => {
  await page.goto("/");
  await expectSound(page);
  await expect(rows(page, "Problems").first()).toContainText("Vector addition");
  await link(page, "Vector addition").click();
  await expect(page.locator("math").first()).toBeVisible();
  await expect(editor(page)).toContainText("void solve(const float* A");
  await write(page, RIGHT);

  await button(page, "Submit").click();
  await link(page, "Create an account").click();
  await expect(page.getByRole("heading", { name: "Create an account" })).toBeVisible();
  await expectSound(page);
  await enter(page, "ada");
  await expect(editor(page)).toContainText("C[i] = A[i] + B[i]");

  await judge(page, () => button(page, "Submit").click(), "Accepted");
  await expect(result(page)).toContainText("Emulator");
  for (const part of [
    page.getByRole("tabpanel"),
    editor(page),
    result(page).getByRole("heading"),
  ]) {
    await expect(part).toBeInViewport();
  }
  await expectSound(page);

  await tab(page, "Board").click();
  await expect(rows(page, "Leaderboard")).toHaveText([/^1ada [\d,.]+ units/]);
  await expect(page.getByRole("main")).not.toContainText(/\d (µs|ms)\b/);

  await link(page, "Ranking").click();
  await expect(rows(page, "Ranking")).toHaveText([/^1ada1/]);
  await link(page, "ada").click();
  await expect(rows(page, "Solved problems")).toHaveText([/Vector addition.*Emulator/]);
  await expectSound(page);

  await link(page, "Problems").click();
  await page.getByRole("combobox", { name: "Progress" }).selectOption("solved");
  await expect(rows(page, "Problems")).toHaveText([/Vector addition/]);
});

test("a published solution opens to those who solve the problem, and an admin can disqualify", async ({
  page,
  stranger,
  server,
}) => {
  const note = "<img src=x> One thread an element.";
  await signUp(page, "ada", server.setUpLink);
  await solve(page, `// Ada's own.\n${RIGHT}`);
  await link(page, "Full result").click();
  await confirm(page, "Publish", { note: "One thread" });
  await button(page, "Edit the note").click();
  await expect(page.getByLabel("A note")).toHaveValue("One thread");
  await page.getByLabel("A note").fill(note);
  await button(page, "Save").click();
  await expect(page.getByRole("blockquote")).toHaveText(note);

  await signUp(stranger, "grace");
  await stranger.goto(page.url());
  await expect(stranger.getByText("Solve this problem to read the source")).toBeVisible();
  await solve(stranger);
  await tab(stranger, "Solutions").click();
  await expect(stranger.getByText(note)).toBeVisible();
  await link(stranger, "Read").click();
  await expect(editor(stranger)).toContainText("Ada's own.");
  await expect(editor(stranger)).toBeInViewport();
  await expect(button(stranger, "Why?")).toBeVisible();
  await expectSound(stranger);

  await page.goto("/problems/vector-add?tab=board");
  await expect(rows(page, "Leaderboard")).toHaveText([/ada/, /grace/]);
  await rows(page, "Leaderboard").last().getByRole("link", { name: "#" }).click();
  // An admin reads private source, but no job of theirs keeps a copy.
  await expect(editor(page)).toBeVisible();
  await expect(button(page, "Why?")).toHaveCount(0);
  await confirm(page, "Disqualify", { Reason: "Copied from Ada." });
  await stranger.goto(page.url());
  await expect(result(stranger)).toContainText("Copied from Ada.");
  await page.goBack();
  await expect(rows(page, "Leaderboard")).toHaveText([/ada/]);
});
