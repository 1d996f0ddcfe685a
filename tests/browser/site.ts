// What the tests share. Each test gets a new site, and fails on any console error that it did not
// announce.
import { AxeBuilder } from "@axe-core/playwright";
import {
  test as base,
  expect,
  type Browser,
  type BrowserContext,
  type Page,
  type TestFixture,
} from "@playwright/test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, startServer, type Server } from "./server";

export { expect };

export const PASSWORD = "correct horse battery";
export const PHONE = { width: 360, height: 740 };
export const JUDGED = { timeout: 180_000 };

interface Fixtures {
  server: Server;
  /** Watches consoles. A refused request logs an error, so a test that causes one allows it. */
  consoles: { watch: (context: BrowserContext) => void; allow: (pattern: RegExp) => void };
  /** A page in another browser, with cookies and storage of its own. */
  stranger: Page;
  /** And a third. */
  another: Page;
}

type Needs = Pick<Fixtures, "consoles"> & { browser: Browser; baseURL?: string };

const otherBrowser: TestFixture<Page, Needs> = async ({ browser, baseURL, consoles }, use) => {
  const context = await browser.newContext({ baseURL });
  consoles.watch(context);
  await use(await context.newPage());
  await context.close();
};

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from its pattern
  server: async ({}, use) => {
    const server = await startServer();
    await use(server);
    await server.stop();
  },
  baseURL: ({ server }, use) => use(new URL(server.setUpLink).origin),
  consoles: [
    async ({ context }, use) => {
      const errors: string[] = [];
      const allowed: RegExp[] = [];
      function watch(watched: BrowserContext) {
        // A draft is sent to be compiled whenever typing pauses, even where that will be refused.
        watched.on("console", (line) => {
          const unasked = line.location().url.endsWith("/compilations");
          if (line.type() === "error" && !unasked) errors.push(line.text());
        });
        watched.on("weberror", (uncaught) => errors.push(String(uncaught.error())));
      }
      watch(context);
      await use({ watch, allow: (pattern) => allowed.push(pattern) });
      expect(errors.filter((text) => !allowed.some((pattern) => pattern.test(text)))).toEqual([]);
    },
    { auto: true },
  ],
  stranger: otherBrowser,
  another: otherBrowser,
});

export const casePath = (name: string) => join(ROOT, "tests/cases", `vector-add.${name}.cu`);
export const RIGHT = readFileSync(casePath("plain.accepted"), "utf8");

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
export const tab = (page: Page, name: string) => page.getByRole("tab", { name });
export const editor = (page: Page) => page.getByRole("textbox", { name: "Source", exact: true });
export const result = (page: Page) => page.getByRole("region", { name: "Result" });
export const rows = (page: Page, name: string) =>
  page.getByRole("table", { name }).locator("tbody tr");

export async function enter(page: Page, name: string, password = PASSWORD): Promise<void> {
  await page.getByLabel("Name").fill(name);
  await page.getByLabel("Password").fill(password);
  await page.keyboard.press("Enter");
}

export async function signUp(page: Page, name: string, address = "/sign-up"): Promise<void> {
  await page.goto(address);
  await enter(page, name);
  await expect(page.getByRole("heading", { name: "Problems" })).toBeVisible();
}

export async function write(page: Page, source: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(source);
}

/** Does what starts a job, and waits for that job's verdict. */
export async function judge(page: Page, start: () => Promise<void>, verdict: string) {
  const before = page.url();
  await start();
  await expect(page).not.toHaveURL(before);
  await expectVerdict(page, verdict);
}

export async function expectVerdict(page: Page, verdict: string): Promise<void> {
  const heading = result(page).getByRole("heading", { level: 2 });
  await heading.waitFor(JUDGED);
  await expect(heading, await result(page).innerText()).toHaveText(verdict);
}

export async function solve(page: Page, source = RIGHT): Promise<void> {
  await page.goto("/problems/vector-add");
  await write(page, source);
  await judge(page, () => button(page, "Submit").click(), "Accepted");
}

/** Presses the button, then its namesake in the dialog that opens. */
export async function confirm(page: Page, action: string, fields: Record<string, string> = {}) {
  await button(page, action).click();
  const dialog = page.getByRole("dialog");
  for (const [label, text] of Object.entries(fields)) await dialog.getByLabel(label).fill(text);
  await dialog.getByRole("button", { name: action }).click();
  await expect(dialog).toBeHidden();
}

/** Agrees to the consequences that the site shows. */
export async function goAhead(page: Page, changes: RegExp[] = []): Promise<void> {
  await expect(button(page, "Go ahead")).toBeVisible();
  await expect(rows(page, "Rank changes")).toHaveText(changes);
  await expectSound(page);
  await button(page, "Go ahead").click();
}

/** Presses the button, fills in its dialog, and sends that, which may lead to another. */
export async function propose(page: Page, action: string, fields: Record<string, string> = {}) {
  const open = await page.locator("dialog[open]").count();
  await button(page, action).first().click();
  await expect(page.locator("dialog[open]")).toHaveCount(open + 1);
  const dialog = page.getByRole("dialog").last();
  for (const [label, text] of Object.entries(fields)) await dialog.getByLabel(label).fill(text);
  await dialog.getByRole("button", { name: action }).click();
}

export async function giveRole(page: Page, name: string, role: string): Promise<void> {
  await page.getByRole("button", { name: `change the role of ${name}` }).click();
  await page.getByRole("combobox", { name: "Role" }).selectOption(role);
  await button(page, "Change the role").click();
  await expect(button(page, `${role}: change the role of ${name}`)).toBeVisible();
}

/** Presses the button, and takes the link from the dialog that opens. */
export async function takeLink(page: Page, opener: ReturnType<typeof button>): Promise<string> {
  await opener.click();
  const address = await page.getByRole("dialog").getByLabel("Link", { exact: true }).inputValue();
  await page.keyboard.press("Escape");
  return address;
}

/** The page has loaded, fits its window's width, and axe finds nothing serious in it. */
export async function expectSound(page: Page): Promise<void> {
  await expect(page.getByRole("heading", { level: 1 })).toBeAttached();
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}
