import type { Page } from "@playwright/test";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, type Server } from "./server";
import {
  PHONE,
  RIGHT,
  button,
  confirm,
  expect,
  expectSound,
  giveRole,
  goAhead,
  judge,
  propose,
  link,
  rows,
  signUp,
  tab,
  test,
  write,
} from "./site";

const TITLE = "Spring <b>sprint</b>";
const SLOPPY = RIGHT.replace("A[i] + B[i]", "(A[i] + B[i]) * 1.0001f");
// As a spreadsheet saves it: a byte-order mark, semicolons, quotes, CRLF and an empty last row.
const ROSTER = '\uFEFFUser;Team\r\nAda;"Équipe; A"\r\ngrace;=Bugs\r\nnobody;Ghosts\r\n;\r\n';

/** Installs vector addition as a private problem. The pages leave while the server is down. */
async function installProblem(server: Server, tolerance: string, pages: Page[]) {
  const folder = join(server.problems, "secret-sum");
  cpSync(join(ROOT, "problems/vector-add"), folder, { recursive: true });
  const file = join(folder, "problem.json");
  const spec = readFileSync(file, "utf8").replace("Vector addition", "Secret sum");
  writeFileSync(file, spec.replace("1e-6", tolerance));
  for (const page of pages) await page.goto("about:blank");
  await server.restart();
}

async function fillContest(page: Page, choices: { access: string; teamSize: string }) {
  await page.goto("/contests");
  await link(page, "New contest").click();
  await page.getByLabel("Title").fill(TITLE);
  await expect(page.getByLabel("Device")).toHaveValue("");
  await page.getByLabel("Device").selectOption("emulator");
  await page.getByLabel("Who may enter").selectOption(choices.access);
  await page.getByLabel("Team size").fill(choices.teamSize);
}

async function submit(page: Page, source: string) {
  await link(page, "Secret sum").click();
  await write(page, source);
  await judge(page, () => button(page, "Submit").click(), "Accepted");
}

async function control(page: Page, action: string, fields?: Record<string, string>) {
  await tab(page, "Controls").click();
  await confirm(page, action, fields);
}

test("a contest runs from its roster, through a freeze and a rejudge, to open practice", async ({
  page: olga,
  stranger: ada,
  another: grace,
  server,
  consoles,
}) => {
  test.slow();
  consoles.allow(/status of 409/);
  let address = "";

  await test.step("an organiser sets it up, with a private problem that is too lenient", async () => {
    await signUp(olga, "olga", server.setUpLink);
    await signUp(ada, "ada");
    await signUp(grace, "grace");
    await installProblem(server, "1e-3", [olga, ada, grace]);

    await fillContest(olga, { access: "roster", teamSize: "2" });
    await olga.getByLabel("Search problems").fill("private");
    await olga.getByRole("checkbox", { name: "Secret sum" }).check();
    await expectSound(olga);
    await button(olga, "Create contest").click();
    await expect(olga.getByRole("heading", { name: TITLE })).toBeVisible();
    address = new URL(olga.url()).pathname;

    const file = { name: "roster.csv", mimeType: "text/csv", buffer: Buffer.from(ROSTER) };
    await olga.locator("input[type=file]").setInputFiles(file);
    await expect(rows(olga, "Preview")).toHaveText([
      /Headings/,
      /ada in Équipe; A/,
      /grace in =Bugs/,
      /^4Left out.*nobody/,
    ]);
    await expectSound(olga);
    await button(olga, "Add 2 people").click();
    await expect(rows(olga, "Entrants")).toHaveCount(2);
  });

  await test.step("the problem opens at the start, by the server's clock", async () => {
    await ada.clock.setSystemTime("2001-01-01");
    await ada.goto("/contests");
    await link(ada, TITLE).click();
    await expect(ada.getByText("You are entered with Équipe; A")).toBeVisible();
    await expect(ada.getByRole("timer")).toHaveText(/^Starts in (1:)?\d\d:\d\d$/);
    await expect(ada.getByRole("main")).not.toContainText("Secret sum");
    await expectSound(ada);

    await tab(olga, "Controls").click();
    await propose(olga, "Start now");
    await expect(olga.getByText("could at once read what is private: secret-sum")).toBeVisible();
    await goAhead(olga);
    await expect(link(ada, "Secret sum")).toBeVisible();
    await control(olga, "Extend", { Minutes: "90" });
    await expect(ada.getByRole("timer")).toHaveText(/^Ends in 3:/);
  });

  await test.step("an entry after the freeze shows to others as pending", async () => {
    await grace.goto(address);
    await submit(grace, SLOPPY);
    await control(olga, "Freeze now");
    await submit(ada, RIGHT);
    await tab(grace, "Board").click();
    await expect(rows(grace, "Standings")).toHaveText([/^1=Bugs1/, /^2Équipe; A0.*1 pending/]);
    await expectSound(grace);
    await tab(olga, "Board").click();
    await expect(rows(olga, "Standings").filter({ hasText: "Équipe" })).toHaveText(/A1.*1 try/);
    await tab(olga, "Submissions").click();
    await expect(rows(olga, "Submissions")).toHaveText([/Équipe.*Accepted/, /=Bugs.*Accepted/]);
    await expectSound(olga);
  });

  await test.step("a question is answered in private, and an announcement reaches all", async () => {
    await tab(ada, "Messages").click();
    await ada.getByLabel("Your question").fill("Is <i>this</i> too lenient?");
    await button(ada, "Ask").click();
    await tab(olga, "Messages (1 to answer)").click();
    await confirm(olga, "Answer", { "Your answer": "It is." });
    await expect(ada.getByRole("article")).toHaveText(/Is <i>this<\/i> too lenient\?It is\./);
    await olga.getByRole("textbox", { name: "Announcement" }).fill("A will be rejudged.");
    await button(olga, "Announce").click();
    await expect(grace.getByText("Announcement: A will be rejudged.")).toBeVisible();
    await expectSound(olga);
    await button(grace, "Read").click();
    await expect(grace.getByRole("article")).toHaveText([/A will be rejudged/]);
  });

  await test.step("after the end, a rejudge shows its changes before they apply", async () => {
    await control(olga, "End now");
    await expect(ada.getByText("The contest is over")).toBeVisible();
    await installProblem(server, "1e-6", [olga, ada, grace]);
    await olga.goto(`${address}?tab=controls`);
    await expect(olga.getByText("Secret sum has a newer version")).toBeVisible();
    await button(olga, "Preview a rejudge").click();
    await button(olga, "Apply").waitFor({ timeout: 180_000 });
    await expect(rows(olga, "Verdict changes")).toHaveText([/=BugsAcceptedWrong answer/]);
    await expect(rows(olga, "Rank changes").filter({ hasText: "=Bugs" })).toContainText("1 → 2");
    await olga.setViewportSize(PHONE);
    await olga.emulateMedia({ colorScheme: "dark" });
    await expectSound(olga);

    await grace.goto(`${address}?tab=board`);
    await expect(rows(grace, "Standings")).toHaveText([/^1=Bugs1/, /pending/]);
    await confirm(olga, "Apply");
    await confirm(olga, "Reveal the results");
    await expect(rows(grace, "Standings")).toHaveText([/^1Équipe; A1/, /^2=Bugs0.*Unsolved/]);
  });

  await test.step("the results are exported, and the problem opens for practice", async () => {
    await tab(olga, "Board").click();
    const download = olga.waitForEvent("download");
    await link(olga, "Export as CSV").click();
    expect(readFileSync(await (await download).path(), "utf8")).toMatch(/Équipe; A[^]*'=Bugs/);

    await grace.goto("/");
    await expect(link(grace, "Vector addition")).toBeVisible();
    await expect(link(grace, "Secret sum")).toHaveCount(0);
    await olga.goto("/private-problems");
    await expect(rows(olga, "Private problems")).toHaveText([/Secret sum/]);
    await expectSound(olga);
    await olga.goBack();
    await control(olga, "Open for practice");
    await grace.reload();
    await expect(link(grace, "Secret sum")).toBeVisible();

    await olga.goto("/admin?tab=audit");
    await expect(rows(olga, "Audit log").first()).toContainText(/olga.*practice/);
    await expectSound(olga);
  });
});

test("people found and join a team, and the organiser gives it time", async ({
  page: ada,
  stranger: olga,
  another: grace,
  server,
  consoles,
}) => {
  await signUp(ada, "root", server.setUpLink);
  await signUp(olga, "olga");
  await olga.goto("/contests/new");
  await expect(olga.getByText("Only organisers can see this page")).toBeVisible();
  await ada.goto("/admin");
  await giveRole(ada, "olga", "Organiser");
  await ada.goto("about:blank");
  await ada.context().clearCookies();

  await fillContest(olga, { access: "public", teamSize: "2" });
  await button(olga, "Create contest").click();
  await expect(olga.getByRole("alert")).toHaveText("Choose at least one problem.");
  await olga.getByRole("checkbox", { name: "Vector addition" }).check();
  await button(olga, "Create contest").click();
  await link(olga, "Settings").click();
  await olga.getByLabel("Description").fill("Bring **snacks**.");
  await button(olga, "Save").click();
  await expect(olga.getByText("Bring snacks.")).toBeVisible();

  await signUp(ada, "ada");
  await ada.goto(olga.url());
  await confirm(ada, "Found a team", { "Team name": "Warp drive" });
  await signUp(grace, "grace");
  await grace.setViewportSize(PHONE);
  await grace.goto(olga.url());
  const code = await ada.getByRole("textbox", { name: "Team code" }).inputValue();
  await confirm(grace, "Join a team", { "Team code": code });
  await expect(grace.getByText("You are entered with Warp drive: ada, grace.")).toBeVisible();
  await expect(olga.getByText("1 problem · 1 team")).toBeVisible();
  await expectSound(grace);

  await control(olga, "Start now");
  await tab(olga, "Entrants").click();
  await button(olga, "Manage Warp drive").click();
  await olga.getByLabel("More minutes").fill("45");
  await button(olga, "Give time").click();
  await expect(olga.getByText("with 45 min extra")).toBeVisible();
  await expectSound(olga);
  await olga.getByLabel("Team name").fill("Warp speed");
  await button(olga, "Rename").click();
  await propose(olga, "Move a member", { "To the team": "Solo" });
  await expect(rows(olga, "Entrants")).toHaveText([/^Solo ada/, /^Warp speed grace45 min/]);
  await expect(olga.locator("dialog[open]")).toHaveCount(1);
  await olga.keyboard.press("Escape");
  await control(olga, "End now");
  await expect(olga.getByText("Ended", { exact: true })).toBeVisible();
  await link(grace, "Vector addition").click();
  await expect(grace.getByRole("timer")).toHaveText(/^Ends in 4\d:\d\d$/);
  await expectSound(grace);

  consoles.allow(/status of 404/);
  await control(olga, "Delete contest", { "Type its title": TITLE });
  await expect(olga.getByText("There are no contests yet")).toBeVisible();
  await grace.reload();
  await expect(grace.getByRole("heading", { name: "Contest not found" })).toBeVisible();
  await expectSound(grace);
});
