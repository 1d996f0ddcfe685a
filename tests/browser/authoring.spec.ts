// Writing a problem on a scripted site. people.spec.ts takes one through a real judge.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { withOutputs } from "../../web/src/pages/authoring/examples";
import { ROOT, startScriptedServer } from "./server";
import {
  PHONE,
  test as base,
  button,
  confirm,
  editor,
  expect,
  expectSound,
  giveRole,
  link,
  rows,
  signUp,
  tab,
  write,
} from "./site";

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from its pattern
  server: async ({}, use) => {
    const server = await startScriptedServer();
    await use({ ...server, problems: "", restart: () => Promise.resolve() });
    await server.stop();
  },
});

test("an example's outputs are written without moving anything else", () => {
  const before = `{"title": "\\"examples\\": [", "examples": [
    {"outputs" : {"y": [[0], [1]]}, "inputs": {"outputs": []}},
    {"scalars": {"N": 1e3}}  ], "tags": ["}"]}`;
  const after = withOutputs(withOutputs(before, 1, { y: ["inf"] }), 0, { y: [2, 3] });
  expect(after).toBe(
    before.replace("[[0], [1]]", "[2, 3]").replace("1e3}", '1e3},\n     "outputs": {"y": ["inf"]}'),
  );
});

test("two authors upload, edit and publish a problem, and neither overwrites the other", async ({
  page,
  stranger,
  server,
  consoles,
}, { outputDir }) => {
  consoles.allow(/status of (400|404|409)|ERR_INTERNET_DISCONNECTED/);
  await signUp(page, "olga", server.setUpLink);
  await signUp(stranger, "oscar");
  await page.goto("/admin?tab=people");
  await giveRole(page, "oscar", "Organiser");

  mkdirSync(outputDir, { recursive: true });
  async function upload(...options: string[]) {
    const archive = join(outputDir, `${options.length}.tar.gz`);
    execFileSync("tar", ["-czPf", archive, ...options, "-C", join(ROOT, "catalogue"), "template"]);
    await page.getByLabel("Archive").setInputFiles(archive);
    await button(page, "Upload").click();
  }
  await page.goto("/authoring");
  await expectSound(page);
  await button(page, "Upload an archive").click();
  await page.getByLabel("Slug").fill("own");
  await upload("--transform=s,template/statement,../statement,");
  await expect(page.getByRole("alert")).toContainText('"../statement.md" cannot name a file');
  await upload();
  await expect(page.getByRole("article")).toContainText("Scale a vector");

  await stranger.goto("/authoring/own");
  await expect(stranger.getByText("not a problem that you are an author of")).toBeVisible();
  await tab(page, "Manage").click();
  await confirm(page, "Set the authors", { Names: "olga, oscar" });
  await expectSound(page);
  await stranger.reload();
  await expect(editor(stranger)).toHaveValue(/Multiply/);

  await stranger.context().setOffline(true);
  await write(stranger, "Oscar's words");
  await expect(stranger.getByRole("alert")).toContainText("cannot be reached");
  await tab(page, "Preview").click();
  await write(page, "Olga's words");
  await expect(page.getByRole("article")).toContainText("Olga's words");
  await stranger.context().setOffline(false);
  await expect(stranger.getByText("last saved by olga")).toBeVisible();
  await expectSound(stranger);
  await button(stranger, "Keep mine").click();
  await expect(stranger.getByRole("article")).toContainText("Oscar's words");

  await button(stranger, "New file").click();
  await stranger.getByLabel("Name").fill("solutions/tail.cu");
  await button(stranger, "Add").click();
  await expect(stranger.getByRole("alert")).toContainText("name it NAME.VERDICT.cu");
  await confirm(stranger, "Rename", { Name: "solutions/tail.compile_error.cu" });
  await expect(stranger.getByRole("alert")).toHaveCount(0);
  await expect(button(stranger, "Publish")).toBeDisabled();
  await button(stranger, "Verify").click();
  await confirm(stranger, "Publish");
  await stranger.setViewportSize(PHONE);
  await expect(rows(stranger, "Revisions")).toHaveText([/1.*oscar/]);
  await expectSound(stranger);

  await link(page, "Your problems").click();
  await expect(rows(page, "Your problems")).toHaveText([/Published as revision 1olga, oscar/]);
  await page.goto("/problems/own");
  await expect(page.getByRole("article")).toContainText("Oscar's words");
});
