import {
  PHONE,
  button,
  editor,
  enter,
  expect,
  expectSound,
  link,
  signUp,
  test,
  write,
} from "./site";

const PROBLEM = "/problems/vector-add";

test("a draft survives going offline, a second tab, a reload and being replaced", async ({
  page,
  context,
  consoles,
}) => {
  consoles.allow(/ERR_INTERNET_DISCONNECTED/);
  await page.goto(PROBLEM);
  await expect(editor(page)).toBeVisible();
  await context.setOffline(true);
  await write(page, "// typed offline");
  await context.setOffline(false);

  const second = await context.newPage();
  await second.goto(PROBLEM);
  await expect(editor(second)).toHaveText("// typed offline");
  await write(second, "// typed in the second tab");
  await expect(editor(page)).toHaveText("// typed in the second tab");

  await button(page, "Start again").click();
  await page.reload();
  await expect(editor(page)).toContainText("void solve(");
  await button(page, "Bring it back").click();
  await expect(editor(page)).toHaveText("// typed in the second tab");
  await write(page, "// and on");
  await expect(button(page, "Bring it back")).toBeHidden();
});

test("a draft is hidden once its author signs out, and a visitor's does not destroy it", async ({
  page,
}) => {
  await signUp(page, "ada");
  await page.goto(PROBLEM);
  await write(page, "// Ada's draft");
  await button(page, "ada").click();
  await button(page, "Sign out").click();
  await expect(editor(page)).toContainText("void solve(");

  await write(page, "// a visitor's draft");
  await button(page, "Run").click();
  await enter(page, "ada");
  await expect(editor(page)).toHaveText("// a visitor's draft");
  await button(page, "Bring it back").click();
  await expect(editor(page)).toHaveText("// Ada's draft");
});

test("files open as editors save them, and unfit ones leave the draft alone", async ({ page }) => {
  const open = (buffer: Buffer) =>
    page
      .locator("input[type=file]")
      .setInputFiles({ name: "a.cu", mimeType: "text/plain", buffer });
  const lines = page.locator(".cm-line");
  await page.goto(PROBLEM);

  await open(Buffer.from("\ufeff// größe\r\nint n;", "utf16le"));
  await expect(lines).toHaveText(["// größe", "int n;"]);
  await open(Buffer.alloc(256 * 1024 + 1, "x"));
  await expect(page.getByRole("alert")).toHaveText("a.cu has 262,145 bytes; the limit is 262,144.");
  await open(Buffer.from([0x7f, 0x45, 0x4c, 0x46, 0]));
  await expect(page.getByRole("alert")).toHaveText("a.cu is not a text file.");
  await expect(lines).toHaveText(["// größe", "int n;"]);

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["\ufeff// dropped"], "b.cu"));
    return transfer;
  });
  await editor(page).dispatchEvent("drop", { dataTransfer });
  await expect(lines).toHaveText(["// dropped"]);
});

test("the editor indents as one types", async ({ page }) => {
  await page.goto(PROBLEM);
  await write(page, "template <int T>");
  await page.keyboard.type("\nvoid k()\n{\nint n;");
  await expect(page.locator(".cm-line").nth(1)).toHaveText(/^void k\(\)$/);
  await expect(page.locator(".cm-line").nth(3)).toHaveText(/^ {4}int n;$/);
});

test("the editor completes CUDA, lets the keyboard out, and takes Vim keys", async ({ page }) => {
  await page.goto(PROBLEM);
  await write(page, "__shfl_do");
  // Completion loads with the first focus.
  await expect(async () => {
    await page.keyboard.press("Control+Space");
    await page.getByRole("option", { name: "__shfl_down_sync" }).click({ timeout: 2000 });
  }).toPass();
  await expect(editor(page)).toHaveText("__shfl_down_sync");

  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  const divider = page.getByRole("separator", { name: "Size of the editor" });
  await expect(divider).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await expect(divider).toHaveAttribute("aria-valuenow", "59");

  await button(page, "Keys").click();
  await page.getByLabel("Vim keys").check();
  await page.keyboard.press("Escape");
  await expect(page.getByText("--NORMAL--")).toBeVisible();
  await editor(page).pressSequentially("0xx");
  await expect(editor(page)).toHaveText("shfl_down_sync");
});

test("work outlasts two track steps opened over it, and every draft is in the history", async ({
  page,
}) => {
  const drafts = page.getByRole("list", { name: "Drafts" }).getByRole("button");
  const first = `// my first try, long enough to be missed: ${"x".repeat(80)}`;
  await signUp(page, "ada");
  await page.goto("/problems/sum");
  await write(page, first);
  await write(page, "// my own sum");
  for (const step of [0, 1]) {
    await page.goto("/tracks/reductions");
    await link(page, "Open in the editor").nth(step).click();
    await expect(page).toHaveURL(/tab=code$/);
  }
  await button(page, "Bring it back").click();
  await expect(editor(page)).toHaveText("// my own sum");
  await expect(button(page, "Bring it back")).toBeHidden();

  await page.setViewportSize(PHONE);
  await button(page, "Earlier drafts").click();
  await expect(drafts).toHaveText([/not edited/, /not edited/, /Your work/]);
  await expect(button(page, "Close").locator("svg")).toBeVisible();
  await expectSound(page);
  await drafts.last().click();
  await button(page, "Restore").click();
  await expect(editor(page)).toHaveText(first);
  await button(page, "Bring it back").click();
  await expect(editor(page)).toHaveText("// my own sum");
});

test("when a sign-in ends, Submit keeps the code and asks to sign in", async ({
  page,
  context,
  consoles,
}) => {
  consoles.allow(/status of 401/);
  await signUp(page, "ada");
  await page.goto(PROBLEM);
  await write(page, "// Ada's draft");
  await context.clearCookies();
  await button(page, "Submit").click();
  await expect(page.getByText("Your sign-in has ended")).toBeVisible();
  await expect(editor(page)).toHaveText("// Ada's draft");

  await write(page, "// and more");
  await link(page, "Sign in again").click();
  await enter(page, "ada");
  await expect(editor(page)).toHaveText("// and more");

  // Signing out is another matter, in whichever tab.
  const second = await context.newPage();
  await second.goto("/");
  await button(second, "ada").click();
  await button(second, "Sign out").click();
  await expect(link(second, "Sign in")).toBeVisible();
  await button(page, "Submit").click();
  await expect(editor(page)).toContainText("void solve(");
  await expect(page.getByText("Your sign-in has ended")).toBeHidden();
});

test("histories of drafts leave room for the draft, and the longest unused goes", async ({
  page,
}) => {
  await page.goto(PROBLEM);
  await page.evaluate(() => {
    for (const age of [1, 2, 3, 4, 5, 6]) {
      const history = [{ text: "x".repeat(280_000), replaced_ms: 100 - age, copy: false }];
      localStorage.setItem(`warpjudge:drafts::other-${age}`, JSON.stringify(history));
    }
  });
  await write(page, "// mine");
  await button(page, "Start again").click();
  const keys = await page.evaluate(() => Object.keys(localStorage));
  expect(
    keys
      .flatMap((key) => /drafts::(.*)/.exec(key)?.[1] ?? [])
      .sort()
      .join(" "),
  ).toBe("other-1 other-2 other-3 other-4 other-5 vector-add");
});
