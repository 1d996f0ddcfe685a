// Two languages, on a scripted judge that says it has Triton: tests/server/scripted.h.
import type { Page } from "@playwright/test";
import { SCRIPTED_EPOCH_MS, startScriptedServer, type ScriptedServer } from "./server";
import {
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
  test as base,
  write,
} from "./site";

const test = base.extend<{ gpu: ScriptedServer }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from its pattern
  gpu: async ({}, use) => {
    const server = await startScriptedServer(["triton"]);
    await use(server);
    await server.stop();
  },
  baseURL: ({ gpu }, use) => use(new URL(gpu.setUpLink).origin),
});

const language = (page: Page) => page.getByRole("combobox", { name: "Language" });

async function submit(page: Page, time_us: number) {
  await write(page, JSON.stringify({ result: { time_us } }));
  await judge(page, () => button(page, "Submit").click(), "Accepted");
}

async function post<Answer>(page: Page, path: string, data: object): Promise<Answer> {
  const { csrf } = (await (await page.request.get("/api/v1/session")).json()) as { csrf: string };
  const answer = await page.request.post(`/api/v1${path}`, {
    data,
    headers: { "X-CSRF-Token": csrf },
  });
  await expect(answer).toBeOK();
  return (await answer.json()) as Answer;
}

test("each language has its draft and its highlighting, and the board a filter", async ({
  page,
}) => {
  await signUp(page, "ada");
  await page.goto("/problems/vector-add");
  await submit(page, 10);
  await language(page).selectOption("Triton");
  await expect(editor(page)).toContainText("def solve(");
  await expect(editor(page).locator(".code-keyword", { hasText: "import" }).first()).toBeVisible();
  await expectSound(page);
  await submit(page, 30);
  await page.reload();
  await expect(editor(page)).toContainText("30");

  await tab(page, "Board").click();
  await expect(rows(page, "Leaderboard")).toHaveText([/ada +10/]);
  await page.getByRole("combobox", { name: "Show" }).selectOption("Triton");
  await expect(rows(page, "Leaderboard")).toHaveText([/ada Triton +30/]);
  await expectSound(page);

  await test.step("what is opened goes to the draft of its own language", async () => {
    await page.goto("/submissions/1");
    await link(page, "Open in the editor").click();
    await expect(language(page)).toHaveValue("cuda");
    const file = { name: "mine.PY", mimeType: "text/plain", buffer: Buffer.from("# from a file") };
    await page.locator("input[type=file]").setInputFiles(file);
    await expect(editor(page)).toHaveText("# from a file");
    await language(page).selectOption("CUDA");
    await expect(editor(page)).toContainText("10");
  });
});

test("a contest offers only the languages that its organiser allows", async ({ page, gpu }) => {
  await signUp(page, "olga", gpu.setUpLink);
  const [starts_ms, ends_ms] = [SCRIPTED_EPOCH_MS + 60_000, SCRIPTED_EPOCH_MS + 3_600_000];
  await post(page, "/contests", {
    title: "Cup",
    device: "Test GPU",
    problems: ["sum"],
    starts_ms,
    ends_ms,
  });
  await page.goto("/contests/1/settings");
  await page.getByRole("checkbox", { name: "Triton" }).check();
  await page.getByRole("checkbox", { name: "CUDA" }).uncheck();
  await expectSound(page);
  await button(page, "Save").click();
  await expect(page).not.toHaveURL(/settings/);
  await page.goto("/contests/1/problems/sum");
  await expect(editor(page)).toContainText("def solve(");
  await expect(language(page)).toHaveCount(0);
});

test("a candidate's two drafts are saved, handed in and played back", async ({
  page,
  stranger: max,
  gpu,
}) => {
  await signUp(page, "olga", gpu.setUpLink);
  const settings = {
    title: "Screen",
    device: "Test GPU",
    problems: ["sum"],
    duration_ms: 3_600_000,
  };
  await post(page, "/screens", { ...settings, languages: ["cuda", "triton"], solutions: false });
  const invited = await post<{ links: { id: number; path: string }[] }>(
    page,
    "/screens/1/candidates",
    { names: "Max" },
  );
  const { id, path } = invited.links[0] ?? { id: 0, path: "" };
  await max.goto(path);
  await confirm(max, "Start");
  await write(max, "// in CUDA");
  await language(max).selectOption("Triton");
  await expect(editor(max)).toContainText("def solve(");
  await write(max, "# in Triton");
  await confirm(max, "Finish");
  await expect(max.getByRole("heading", { name: "You have finished" })).toBeVisible();

  await page.goto(`/candidates/${id}`);
  const playbacks = page.getByRole("group", { name: "Playback" });
  await expect(playbacks.locator(".code-comment")).toHaveText([
    /in (CUDA|Triton)/,
    /in (CUDA|Triton)/,
  ]);
  await expect(rows(page, "Attempts")).toHaveCount(2);
  await expectSound(page);
});
