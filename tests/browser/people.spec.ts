import type { Page } from "@playwright/test";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startMailServer, startProvider, type MailServer, type Service } from "./company";
import { PROGRAM, ROOT, freeAddress, startServer } from "./server";
import {
  JUDGED,
  PASSWORD,
  PHONE,
  test as base,
  button,
  confirm,
  expect,
  expectSound,
  judge,
  link,
  rows,
  signUp,
  tab,
  write,
} from "./site";

const test = base.extend<{ mail: MailServer }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from its pattern
  mail: async ({}, use) => {
    const mail = await startMailServer();
    await use(mail);
    await mail.stop();
  },
});

async function linkMailedTo(mail: MailServer, to: string, subject: RegExp): Promise<string> {
  const find = () => mail.received.find((one) => one.to.join() === to && subject.test(one.subject));
  await expect.poll(find).toBeTruthy();
  return /http\S+/.exec(find()?.text ?? "")?.[0] ?? "";
}

async function signInAs(page: Page, employee: string): Promise<void> {
  await button(page, "Sign in with Acme").click();
  await page.getByLabel("Employee").fill(employee);
  await page.keyboard.press("Enter");
}

const CLOSED = "--private --no-passwords --oidc-label Acme --oidc-admins ops --oidc-members staff";

/** Its site has the provider and the mail server from its first start. */
const companyTest = test.extend<{ company: { address: string; provider: Service } }>({
  // eslint-disable-next-line no-empty-pattern -- as above
  company: async ({}, use) => {
    const address = await freeAddress();
    const provider = await startProvider(`http://${address}`, { ada: ["ops"], eve: ["sales"] });
    await use({ address, provider });
    await provider.stop();
  },
  server: async ({ company: { address, provider }, mail }, use) => {
    const options = [...CLOSED.split(" "), ...provider.options, ...mail.options];
    const server = await startServer(address, ["--url", `http://${address}`, ...options]);
    await use(server);
    await server.stop();
  },
});

const SHIFT = `__global__ void shift(const float *x, float *y, float offset, int N) {
    for (int i = blockIdx.x * 256 + threadIdx.x; i < N; i += gridDim.x * 256) y[i] = x[i] + offset;
}
void solve(const float *x, float *y, float offset, int N) {
    shift<<<(N + 255) / 256, 256>>>(x, y, offset, N);
}`;

/** Turns the template, which multiplies, into a problem that adds. */
async function writeProblem(page: Page): Promise<void> {
  const template = (name: string) =>
    readFileSync(join(ROOT, "catalogue/template", name), "utf8").replaceAll("factor", "offset");
  async function rewrite(name: string, text: string) {
    await page.getByLabel("File", { exact: true }).selectOption(name);
    await write(page, text);
  }
  await button(page, "ada").click();
  await link(page, "Your problems").click();
  await button(page, "New problem").click();
  await page.getByLabel("Slug").fill("shift");
  await button(page, "Create").click();
  await rewrite("statement.md", "Add `offset` to each of $N$ floats.");
  await expect(page.getByRole("article")).toContainText("Add offset to each");
  await rewrite("problem.json", "{");
  await expect(page.getByRole("alert")).toContainText("problem.json");
  await write(page, template("problem.json").replace("Scale", "Shift"));
  await rewrite("reference.cu", template("reference.cu").replace("* offset", "+ offset"));
  await rewrite("solutions/plain.accepted.cu", SHIFT);
  await expect(page.getByRole("article")).toContainText("Shift a vector");

  await button(page, "Verify").click();
  const answers = page.getByRole("region", { name: "The reference's answers" });
  await expect(answers).toContainText("[3.5, 0.5, 6.5]", JUDGED);
  await expect(button(page, "Publish")).toBeDisabled();
  await expectSound(page);
  await answers.getByRole("button").click();
  await page.getByRole("combobox", { name: "Mutants" }).selectOption("3");
  await button(page, "Verify").click();
  await expect(page.getByRole("region", { name: "Mutants" })).toContainText("survived", JUDGED);
  await expectSound(page);
  await confirm(page, "Publish");
  await expect(page.getByText("Published as revision 1")).toBeVisible();
}

companyTest(
  "an empty private site gets a candidate's accepted solution of a problem written in the browser",
  async (
    { page, stranger, another, server, company: { address, provider }, mail, consoles },
    { outputDir },
  ) => {
    consoles.allow(/status of (403|503)/);
    const baseURL = `http://${address}`;

    await stranger.goto("/problems/vector-add");
    await expect(stranger.getByText("This warpjudge site is private")).toBeVisible();
    await expect(stranger.getByLabel("Password")).toHaveCount(0);
    await expectSound(stranger);
    await signInAs(stranger, "eve");
    await expect(stranger.getByRole("alert")).toContainText("none of the groups");
    await expectSound(stranger);

    await page.goto("/account");
    const back = page.waitForRequest(/\/sign-in\?code=/);
    await signInAs(page, "ada");
    await expect(page.getByRole("region", { name: "Name and address" })).toContainText(
      /Dr ada.*ada@example.org.*Confirmed/,
    );
    await expectSound(page);
    await page.goto((await back).url());
    await expect(page.getByRole("alert")).toContainText("used or expired");

    await page.goto("/account");
    await page.getByLabel("Label").fill("laptop");
    await button(page, "Create token").click();
    const input = await page.getByLabel("New token").inputValue();
    const env = { ...process.env, XDG_CONFIG_HOME: outputDir };
    const login = (how: string) =>
      spawnSync(PROGRAM, ["login", baseURL, how], { input, env, encoding: "utf8" });
    expect(login("ada").stderr).toContain("takes no passwords");
    expect(login("--token").stdout).toContain("as ada");

    await writeProblem(page);
    await page.goto("/screens/new");
    await page.getByLabel("Title").fill("Kernel engineer");
    await page.getByLabel("Device").selectOption("emulator");
    await page.getByRole("checkbox", { name: "Shift a vector" }).check();
    await page.getByLabel("Percent for speed").fill("0");
    await button(page, "Create the screen").click();
    mail.toggle();
    await button(page, "Invite candidates").click();
    await page.getByLabel("Names", { exact: true }).fill("Zoë Roe <zoe@example.com>");
    await button(page, "Check").click();
    await button(page, "Make 1 link").click();
    await expect(page.getByText("The site is mailing 1 link.")).toBeVisible();
    await page.goto("/admin?tab=mail");
    await expect(rows(page, "Mail")).toHaveText(/zoe@example.com.*1Waiting./);
    await expectSound(page);
    mail.toggle();
    await button(page, "Try now").click();
    await expect(rows(page, "Mail")).toContainText("Sent");

    await another.goto(await linkMailedTo(mail, "zoe@example.com", /exercise/));
    expect(mail.received[0]?.text).toContain("Hello Zoë Roe,");
    await confirm(another, "Start");
    await write(another, SHIFT);
    await judge(another, () => button(another, "Submit").click(), "Accepted");
    await confirm(another, "Finish");
    await page.goto(await linkMailedTo(mail, "ada@example.org", /finished/));
    await expect(page.getByRole("heading", { level: 1 })).toContainText("Zoë Roe");

    await provider.stop();
    for (const open of [page, stranger, another]) await open.goto("about:blank");
    await server.restart(["--url", baseURL, ...CLOSED.split(" "), ...provider.options]);
    await stranger.goto("/");
    await button(stranger, "Sign in with Acme").click();
    await expect(stranger.getByText("Cannot reach the provider")).toBeVisible();
  },
);

test("people are invited by mail, hold places, reset their own passwords and move to the provider", async ({
  page,
  stranger,
  server,
  mail,
}) => {
  const baseURL = new URL(server.setUpLink).origin;
  const provider = await startProvider(baseURL, {});
  await signUp(page, "root", server.setUpLink);
  await page.goto("about:blank");
  await server.restart([
    "--url",
    baseURL,
    "--oidc-label",
    "Acme",
    ...provider.options,
    ...mail.options,
  ]);

  await page.goto("/account");
  await confirm(page, "Set full name", { "Full name": "Ruth Root" });
  await confirm(page, "Set address", { Address: "root@example.org", "Current password": PASSWORD });
  await page.goto(await linkMailedTo(mail, "root@example.org", /Confirm/));
  await expect(page.getByRole("region", { name: "Name and address" })).toContainText(
    /Ruth Root.*Confirmed/,
  );

  await page.goto("/contests/new");
  await page.getByLabel("Title").fill("Autumn");
  await page.getByLabel("Device").selectOption("emulator");
  await page.getByRole("checkbox", { name: "Vector addition", exact: true }).check();
  await button(page, "Create contest").click();
  await tab(page, "Entrants").click();
  await page.getByLabel("Roster", { exact: true }).fill("root@example.org\ngrace@example.org");
  await button(page, "Check").click();
  await button(page, "Add 2 people").click();
  await expect(rows(page, "Places held")).toHaveText([/grace@example.org/]);
  await expectSound(page);
  const entrants = page.url();

  await page.goto("/admin?tab=invitations");
  await confirm(page, "Make a link", { "Who it is for": "The class", People: "30" });
  await confirm(page, "Invite by mail", { Address: "grace@example.org" });
  await expect(rows(page, "Invitations")).toHaveText([/grace@example.org1/, /The class30/]);
  await expectSound(page);
  await signUp(stranger, "grace", await linkMailedTo(mail, "grace@example.org", /invitation/));
  await page.reload();
  await confirm(page, "Revoke");
  await expect(page.getByText("No invitation is open")).toBeVisible();
  await page.goto(entrants);
  await expect(rows(page, "Entrants")).toHaveText([/grace@example.org/, /Ruth Root/]);

  await stranger.context().clearCookies();
  await stranger.setViewportSize(PHONE);
  await stranger.goto("/sign-in");
  await expectSound(stranger);
  await link(stranger, "get a reset link by mail").click();
  await stranger.getByLabel("Address").fill("grace@example.org");
  await button(stranger, "Mail me a link").click();
  await stranger.goto(await linkMailedTo(mail, "grace@example.org", /Reset/));
  await stranger.getByLabel("New password").fill("another long phrase");
  await button(stranger, "Set password").click();
  await expect(stranger.getByRole("heading", { name: "Problems" })).toBeVisible();

  await stranger.goto("/account");
  await expectSound(stranger);
  await confirm(stranger, "Connect", { "Current password": "another long phrase" });
  await stranger.getByLabel("Employee").fill("ghopper");
  await stranger.keyboard.press("Enter");
  await expect(stranger.getByText("Dr ghopper")).toBeVisible();
  await expect(stranger.getByText("Signed in as grace.")).toBeVisible();
  await expect(button(stranger, "Change password")).toHaveCount(0);
  await provider.stop();
});
