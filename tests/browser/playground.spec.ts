import {
  button,
  editor,
  expect,
  expectSound,
  judge,
  result,
  signUp,
  takeLink,
  test,
  write,
} from "./site";

const OUTPUTS = {
  hello: "Hello from thread 7, in block 1",
  "managed-memory": "100000 sums, 0 wrong",
  streams: /65536 squares on 4 streams in .* 0 wrong/,
  "device-properties": /Threads in a warp +32/,
  reduction: "The device found 149997, the host 149997",
};

test.beforeEach(async ({ page }) => {
  await signUp(page, "ada");
  await page.goto("/playground");
});

test("every bundled example runs, and is marked as emulated", async ({ page }) => {
  const menu = page.getByRole("combobox", { name: "Example" });
  await expect(menu.getByRole("option")).toHaveCount(Object.keys(OUTPUTS).length);
  for (const [name, output] of Object.entries(OUTPUTS)) {
    await menu.selectOption(name);
    await expect(page.getByText(`${name}.cu`)).toBeVisible();
    await judge(page, () => button(page, "Run").click(), "Finished");
    await expect(page.getByRole("log", { name: "Output", exact: true })).toContainText(output);
    await expect(result(page)).toContainText("Emulator");
  }
  await expectSound(page);
});

test("a program gets its arguments, and a link shares it with its switches", async ({
  page,
  stranger,
}) => {
  const line = `one "two words" '"'`;
  await write(
    page,
    '#include <cstdio>\nint main(int n, char** v) { while (*++v) printf("[%s]", *v); }',
  );
  await page.getByLabel("Arguments").fill(line);
  await page.getByLabel("Fast math").check();
  await judge(page, () => button(page, "Run").click(), "Finished");
  await expect(page.getByRole("log", { name: "Output", exact: true })).toHaveText(
    '[one][two words]["]',
  );

  await stranger.goto(await takeLink(page, button(page, "Share")));
  await expect(editor(stranger)).toContainText("while (*++v)");
  await expect(stranger.getByLabel("Arguments")).toHaveValue(line);
  await expect(stranger.getByLabel("Fast math")).toBeChecked();
});

test("an idiom that CUDA has removed gets its fix", async ({ page }) => {
  await write(page, "__global__ void k(int* p) { *p = __shfl_down(*p, 1); }\nint main() {}");
  await judge(page, () => button(page, "Run").click(), "Compile error");
  await expect(page.getByRole("list", { name: "Compiler messages" })).toContainText(
    /Fix.*__shfl_down_sync/,
  );
});
