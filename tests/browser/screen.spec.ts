import type { Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import {
  PHONE,
  RIGHT,
  button,
  confirm,
  editor,
  expect,
  expectSound,
  judge,
  link,
  rows,
  signUp,
  tab,
  test,
  write,
} from "./site";

const ADA = "Ada Lovelace";
const GRACE = "=Grace &amp; Hopper";
const EDSGER = "Edsger Dijkstra";
const DRAFTS = "**/api/v1/candidate/drafts/*";

const saving = (page: Page) => page.getByRole("group", { name: "Draft" });
const row = (page: Page, name: string) => rows(page, "Candidates").filter({ hasText: name });

async function type(page: Page, text: string): Promise<void> {
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.type(text);
}

async function paste(page: Page, text: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await editor(page).evaluate((element, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

async function downloaded(page: Page, start: () => Promise<void>): Promise<string> {
  const [file] = await Promise.all([page.waitForEvent("download"), start()]);
  return readFileSync(await file.path(), "utf8");
}

async function confirmInside(page: Page, action: string): Promise<void> {
  await button(page, action).click();
  // Until the question opens, the last dialog is the first, which has a button of the same name.
  await expect(page.locator("dialog[open]")).toHaveCount(2);
  await page.getByRole("dialog").last().getByRole("button", { name: action }).click();
}

async function createScreen(page: Page): Promise<void> {
  await page.goto("/screens");
  await link(page, "New screen").click();
  await page.getByLabel("Title").fill("Kernel engineer");
  await page.getByLabel("Device").selectOption("emulator");
  await page.getByRole("checkbox", { name: "Vector addition", exact: true }).check();
  await page.getByLabel("Minutes").fill("90");
  await page.getByLabel("Percent for speed").fill("0");
  await page.getByLabel("Warm-up").selectOption("sum");
  await expectSound(page);
  await button(page, "Create the screen").click();
}

/** Gives the links of Ada, Grace and Edsger. */
async function invite(page: Page): Promise<string[]> {
  await button(page, "Invite candidates").click();
  const names = `${ADA} <ada@example.com>\r\n\r\n${GRACE}\tgrace@example.com\r\n${EDSGER}\r\n`;
  await page.getByLabel("Names", { exact: true }).fill(names);
  await button(page, "Check").click();
  await button(page, "Make 3 links").click();
  const address = (name: string) => page.getByLabel(`Link for ${name}`).inputValue();
  const links = await Promise.all([ADA, GRACE, EDSGER].map(address));
  const sheet = await downloaded(page, () => button(page, "Download as CSV").click());
  expect(sheet).toContain(`"'${GRACE}","grace@example.com","${links[1] ?? ""}"`);
  await expectSound(page);
  await page.keyboard.press("Escape");
  return links;
}

test("a whole screen, from the template to the erasure of a candidate", async ({
  page,
  stranger: laptop,
  another: phone,
  server,
  consoles,
}) => {
  consoles.allow(/ERR_(INTERNET_DISCONNECTED|FAILED)|status of 40[19]/);
  await phone.setViewportSize(PHONE);
  await phone.emulateMedia({ colorScheme: "dark" });
  await signUp(page, "manager", server.setUpLink);
  await createScreen(page);
  const [ada = "", grace = "", edsger = ""] = await invite(page);

  await test.step("staff preview it", async () => {
    await tab(page, "Calibration").click();
    await button(page, "Preview as a candidate").click();
    const opened = page.waitForEvent("popup");
    await link(page, "Open the preview").click();
    const preview = await opened;
    await expect(preview.getByRole("heading", { name: "What is recorded" })).toBeVisible();
    await preview.close();
    await expect(rows(page, "Previews")).toHaveCount(1);
    await tab(page, "Candidates").click();
  });

  await test.step("opening a link and warming up start no clock", async () => {
    await laptop.goto(ada);
    await expect(laptop.getByText(`Welcome, ${ADA}.`)).toBeVisible();
    await expectSound(laptop);
    await button(laptop, "Try the untimed warm-up").click();
    await judge(laptop, () => button(laptop, "Run").click(), "Wrong answer");
    await button(laptop, "Leave the warm-up").click();
    await expect(row(page, ADA)).toContainText("Opened");
  });

  await test.step("extra time reaches a running clock", async () => {
    await confirm(laptop, "Start");
    await expect(laptop.getByRole("timer")).toHaveText(/1:[23]\d:/);
    await button(page, `Manage ${ADA}`).click();
    await page.getByLabel("More minutes").fill("120");
    await button(page, "Give time").click();
    await expect(laptop.getByRole("timer")).toHaveText(/3:[23]\d:/);
    await page.keyboard.press("Escape");
    await paste(laptop, RIGHT.replace("A[i] + B[i]", "A[i] - B[i]"));
    await judge(laptop, () => button(laptop, "Submit").click(), "Wrong answer");
    await expectSound(laptop);
  });

  await test.step("going offline, a lost answer and a reload lose nothing", async () => {
    await expect(saving(laptop)).toHaveText("Saved");
    await laptop.route(DRAFTS, (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await type(laptop, "// unheard");
    await expect(saving(laptop)).toHaveText("Saved");
    await laptop.context().setOffline(true);
    await type(laptop, " offline");
    await expect(saving(laptop)).toHaveText("Saved here only");
    await laptop.route(DRAFTS, (route) => route.abort());
    await laptop.context().setOffline(false);
    await laptop.reload();
    await expect(editor(laptop)).toContainText("// unheard offline");
    await laptop.unroute(DRAFTS);
    await expect(saving(laptop)).toHaveText("Saved");
  });

  await test.step("another device resumes, and the first keeps what it had not sent", async () => {
    await laptop.context().setOffline(true);
    await type(laptop, " stranded");
    await phone.goto(ada);
    await tab(phone, "Code").click();
    await expect(editor(phone)).toContainText("// unheard offline");
    await write(phone, RIGHT);
    await expect(saving(phone)).toHaveText("Saved");
    await expectSound(phone);
    await laptop.context().setOffline(false);
    await expect(editor(laptop)).toContainText("A[i] + B[i]");
    await button(laptop, "Bring it back").click();
    await expect(editor(phone)).toContainText("stranded");
    await button(laptop, "Bring it back").click();
    await confirm(laptop, "Finish");
    await expect(phone.getByRole("heading", { name: "You have finished" })).toBeVisible();
    expect(await phone.evaluate(() => JSON.stringify(localStorage))).not.toContain("solve");
  });

  await test.step("a second candidate copies, and a third link is revoked", async () => {
    await laptop.goto(grace);
    await confirm(laptop, "Start");
    await paste(laptop, RIGHT.replace(/\bi\b/g, "index"));
    await editor(laptop).press("ControlOrMeta+z");
    await expect(editor(laptop)).not.toContainText("C[index]");
    await editor(laptop).press("ControlOrMeta+y");
    await confirm(laptop, "Finish");
    await phone.goto(edsger);
    await button(page, `Manage ${EDSGER}`).click();
    await confirmInside(page, "Revoke");
    await expect(phone.getByRole("heading", { name: "This link does not work" })).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(rows(page, "Candidates")).toHaveText(
      [/Finished.*units.*100/, /Finished.*units.*100/, /Revoked/],
      { timeout: 180_000 },
    );
    await expectSound(page);
    await tab(page, "Similarity").click();
    await button(page, "Compare").click();
    await expect(page.getByRole("group", { name: `Source of ${GRACE}` })).toContainText("C[index]");
    await expectSound(page);
    await tab(page, "Candidates").click();
    expect(await downloaded(page, () => link(page, "Export CSV").click())).toContain(`'${GRACE}`);
  });

  await test.step("a paste that was undone and redone is still a paste", async () => {
    await link(page, GRACE).click();
    await expect(page.getByText(/[5-9]\d% of the last draft was pasted/)).toBeVisible();
    await page.goBack();
  });

  await test.step("the report", async () => {
    await link(page, ADA).click();
    await expect(rows(page, "Attempts")).toHaveText([/Wrong answer/, /Accepted.*last draft/]);
    const fix = page.getByRole("group", { name: "the fix" });
    await expect(fix).toContainText(/−.*A\[i\] - B\[i\].*\+.*A\[i\] \+ B\[i\]/);
    await rows(page, "Pastes").filter({ hasText: "From outside" }).getByRole("button").click();
    const playback = page.getByRole("group", { name: "Playback" });
    await expect(playback.locator("mark").filter({ hasText: "blockIdx" })).toBeVisible();
    await expect(playback).toContainText("A[i] - B[i]");
    await button(page, "Play").click();
    await expect(playback).toContainText("A[i] + B[i]");
    await page.getByLabel("Note", { exact: true }).fill("<i>Found the sign.");
    await button(page, "Add the note").click();
    await expect(page.getByRole("blockquote")).toContainText("<i>Found the sign.");
    await expectSound(page);
    await page.getByLabel("Hide names").click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(/^Candidate \d+$/);
    await expect(page.locator("body")).not.toContainText(/Lovelace|ada@/);
    await page.getByLabel("Hide names").click();
  });

  await test.step("erasure, and nothing in public", async () => {
    await link(page, "Kernel engineer").click();
    await button(page, `Manage ${ADA}`).click();
    await confirmInside(page, "Erase");
    await expect(rows(page, "Candidates")).toHaveText([/Grace/, /Edsger/]);
    await laptop.goto(ada);
    await expect(laptop.getByRole("heading", { name: "This link does not work" })).toBeVisible();
    await laptop.goto("/problems/vector-add?tab=board");
    await expect(laptop.getByRole("tabpanel")).toContainText("Nobody has solved this yet");
  });
});
