// Two organisers have an event's settings open at once.
import type { Page } from "@playwright/test";
import { button, expect, signUp, test } from "./site";

async function create(page: Page, address: string, action: string): Promise<string> {
  await page.goto(address);
  await page.getByLabel("Title").fill("First");
  await page.getByLabel("Device").selectOption("emulator");
  await page.getByRole("checkbox", { name: "Vector addition", exact: true }).check();
  await button(page, action).click();
  await expect(page.getByRole("heading", { name: "First" })).toBeVisible();
  return new URL(page.url()).pathname;
}

/** Gives what the page sent. */
async function save(page: Page): Promise<unknown> {
  const answered = page.waitForResponse((response) => response.request().method() === "PATCH");
  await button(page, "Save").click();
  const response = await answered;
  expect(response.ok()).toBe(true);
  return response.request().postDataJSON();
}

for (const [kind, action, settings, field, edit] of [
  ["contests", "Create contest", "/settings", "Team size", { team_size: 3 }],
  ["screens", "Create the screen", "?tab=settings", "Days to start", { link_days: 3 }],
] as const) {
  test(`a stale form keeps another organiser's changes to ${kind}`, async ({ page, server }) => {
    await signUp(page, "olga", server.setUpLink);
    const address = await create(page, `/${kind}/new`, action);
    const other = await page.context().newPage();
    for (const each of [page, other]) {
      await each.goto(address + settings);
      await expect(each.getByLabel("Title")).toHaveValue("First");
    }
    await other.getByLabel(field).fill("3");
    await other.getByLabel("Description").fill("Bring a pencil.");
    await save(other);

    await page.getByLabel("Title").fill("Second");
    expect(await save(page)).toEqual({ title: "Second" });
    const stored = await page.request.get(`/api/v1${address}`);
    expect(await stored.json()).toMatchObject({
      title: "Second",
      description: "Bring a pencil.",
      ...edit,
    });
  });
}
