import { readFileSync } from "node:fs";
import {
  PASSWORD,
  button,
  confirm,
  enter,
  expect,
  expectSound,
  giveRole,
  link,
  rows,
  signUp,
  tab,
  takeLink,
  test,
  write,
} from "./site";

test("a member makes and revokes a token, changes password, exports and leaves", async ({
  page,
  request,
  consoles,
}) => {
  consoles.allow(/status of 401/);
  await signUp(page, "ada");
  await page.goto("/problems/vector-add");
  await write(page, "// not for the next ada");
  const kept = () => page.evaluate(() => JSON.stringify(localStorage));
  await expect.poll(kept).toContain("not for the next ada");
  await button(page, "ada").click();
  await link(page, "Account").click();

  await page.getByLabel("Label").fill("<laptop>");
  await button(page, "Create token").click();
  const headers = { Authorization: `Bearer ${await page.getByLabel("New token").inputValue()}` };
  const status = async () => (await request.get("/api/v1/submissions", { headers })).status();
  await expect(rows(page, "Tokens")).toHaveText([/<laptop>/]);
  await expectSound(page);
  expect(await status()).toBe(200);
  await confirm(page, "Revoke");
  expect(await status()).toBe(401);

  await page.getByLabel("Current password").fill(PASSWORD);
  await page.getByLabel("New password").fill("another long phrase");
  await button(page, "Change password").click();
  await expect(page.getByText("Your password is changed.")).toBeVisible();

  const download = page.waitForEvent("download");
  await link(page, "Export as JSON").click();
  const exported: unknown = JSON.parse(readFileSync(await (await download).path(), "utf8"));
  expect(exported).toMatchObject({ user: { name: "ada" } });

  await confirm(page, "Delete account", { "Current password": "another long phrase" });
  await expect(page.getByRole("heading", { name: "Problems" })).toBeVisible();
  expect(await kept()).not.toContain("ada");
  await link(page, "Sign in").click();
  await enter(page, "ada", "another long phrase");
  await expect(page.getByRole("alert")).toContainText(/password/i);
  await expect(page.getByLabel("Name")).toHaveValue("ada");
});

test("the first admin closes sign-up, invites, resets a password and gives a role", async ({
  page,
  stranger,
  server,
}) => {
  await page.goto(server.setUpLink);
  await expect(page.getByRole("heading", { name: "Set up this site" })).toBeVisible();
  await enter(page, "root");
  await button(page, "root").click();
  await link(page, "Admin").click();

  await tab(page, "Judges and queue").click();
  await expect(rows(page, "Judges").first()).toContainText("Emulator");
  await expectSound(page);
  await button(page, "Drain all").click();
  await expect(rows(page, "Judges").first()).toContainText("Draining");
  await button(page, "Resume all").click();
  await expect(rows(page, "Judges").first()).not.toContainText("Draining");

  await tab(page, "Settings").click();
  await page.getByLabel("Who may sign up").selectOption("invite");
  const invitation = await takeLink(page, button(page, "Invite somebody"));
  await stranger.goto("/sign-up");
  await expect(stranger.getByText("Sign-up is by invitation")).toBeVisible();
  await signUp(stranger, "grace", invitation);
  await stranger.goto("/admin");
  await expect(stranger.getByText("Only admins can see this page")).toBeVisible();

  await tab(page, "People").click();
  await page.getByLabel("Search people").fill("gra");
  await expect(rows(page, "People")).toHaveText([/grace/]);
  await page.getByRole("button", { name: "change the role of grace" }).click();
  const menu = page.getByRole("combobox", { name: "Role" });
  await expect(menu).toBeFocused();
  for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowDown");
  await expect(menu).toHaveValue("admin");
  await expectSound(page);
  await page.keyboard.press("Escape");
  const listed = await page.request.get("/api/v1/admin/users?search=grace");
  expect(await listed.json()).toMatchObject({ users: [{ role: "member" }] });
  await giveRole(page, "grace", "Admin");
  await expectSound(page);
  await stranger.goto(await takeLink(page, button(page, "Reset link")));
  await stranger.getByLabel("New password").fill("a new long phrase");
  await button(stranger, "Set password").click();
  await expect(stranger.getByRole("heading", { name: "Problems" })).toBeVisible();
  await button(stranger, "grace").click();
  await link(stranger, "Admin").click();
  await expect(rows(stranger, "People")).toHaveText([/grace/, /root/]);
});

test("a member at their quota makes room, and an admin deletes a submission and an account", async ({
  page,
  stranger,
  server,
  consoles,
}) => {
  consoles.allow(/status of 413/);
  await signUp(page, "root", server.setUpLink);
  await signUp(stranger, "ada");
  await page.goto("/admin?tab=settings");
  await page.getByLabel("Quota of each account").fill("1");
  await button(page, "Save").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  await expect(page.getByLabel("Quota of each account")).toHaveValue("1");
  await expectSound(page);

  const { csrf } = (await (await stranger.request.get("/api/v1/session")).json()) as {
    csrf: string;
  };
  const post = (path: string, data: object) =>
    stranger.request.post(`/api/v1${path}`, { headers: { "X-CSRF-Token": csrf }, data });
  for (let i = 0; i < 4; i++) await post("/shares", { source: "x".repeat(255 * 1024) });
  await stranger.goto("/playground");
  await button(stranger, "Run").click();
  await expect(stranger.getByRole("alert")).toContainText("storage quota of 1 MiB");
  await stranger.goto("/account");
  await expect(stranger.getByText("You use 1.00 MiB of 1 MiB")).toBeVisible();
  await expectSound(stranger);
  await confirm(stranger, "Delete share links");
  await expect(stranger.getByText("You use 0 B of 1 MiB")).toBeVisible();

  await post("/submissions", { kind: "play", source: "#error" });
  await page.goto("/admin");
  await page.getByLabel("Order").selectOption("stored");
  await page.getByLabel("Search people").fill("ada");
  await expect(rows(page, "People")).toHaveText([/ada/]);
  await confirm(page, "Set limits", { "Quota in MiB": "2048" });
  await expect(rows(page, "People")).toHaveText([/KiB of 2 GiB/]);
  await expectSound(page);
  await page.goto("/submissions/1");
  await confirm(page, "Delete");
  await expect(page).toHaveURL(/submissions\?user=ada/);
  await page.goto("/admin");
  await confirm(page, "Delete");
  await expect(rows(page, "People")).toHaveText([/root/]);
  await tab(page, "Audit log").click();
  await expect(page.getByText("deleted an account")).toBeVisible();
  await expect(page.getByText("deleted a submission")).toBeVisible();
});
