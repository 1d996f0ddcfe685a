// Finals need a GPU, so here the contest's answers are made up, and only the pages are under test.
import { button, confirm, expect, expectSound, rows, signUp, tab, test } from "./site";

const CONTEST = {
  id: 1,
  title: "Sprint",
  description: "",
  device: "A GPU",
  timed: true,
  power: "manage",
  scoring: "speed",
  access: "public",
  phase: "ended",
  team_size: 1,
  starts_ms: 1,
  ends_ms: 2,
  now_ms: 3,
  entrant_count: 3,
  problem_count: 1,
  problems: [{ slug: "vector-add", title: "Vector addition", private: false }],
};

function row(name: string, rank: number, points: number, final: object) {
  const cell = { solved: points > 0, points, attempts: 1, pending: 0, time_us: 1, final };
  return { entrant: name.length, name, rank, points, cells: [cell] };
}

const SCOREBOARD = {
  final: true,
  problems: ["vector-add"],
  total: 3,
  rows: [
    row("ada", 1, 100, { rounds: 7, failed: 0, median_us: 80, spread_us: 0.4, tied: true }),
    row("grace", 1, 100, { rounds: 7, failed: 0, median_us: 80.2, spread_us: 0.8, tied: true }),
    row("alan", 3, 0, { rounds: 7, failed: 2, tied: false }),
  ],
};

test("finals show their progress, and then their noise, ties and failures", async ({ page }) => {
  const answers: Record<string, object | undefined> = {
    "1": CONTEST,
    messages: { messages: [] },
    rejudge: { state: "none" },
    finals: { state: "none" },
    scoreboard: SCOREBOARD,
  };
  await page.route(/api\/v1\/contests/, (route) => {
    const request = route.request();
    const json = answers[new URL(request.url()).pathname.split("/").at(-1) ?? ""];
    if (request.method() === "POST") {
      const { rounds } = request.postDataJSON() as { rounds: number };
      answers.finals = { state: "running", done: 4, total: 3 * rounds };
    }
    return route.fulfill(json ? { json } : { status: 204 });
  });

  await signUp(page, "olga");
  await page.goto("/contests/1?tab=controls");
  await confirm(page, "Run the finals", { Rounds: "7" });
  await expect(page.getByText("4 of 21 judged")).toBeVisible();
  answers.finals = { state: "done" };
  await expect(page.getByText("The board has the times of the finals")).toBeVisible();

  await tab(page, "Board").click();
  await expect(rows(page, "Standings")).toHaveText([
    /^1ada.*80\.00 µs ± 0\.5% · tie$/,
    /^1grace.*80\.20 µs ± 1% · tie$/,
    /^3alan0Failed2 of 7 rounds$/,
  ]);
  await expectSound(page);
});

test("a rejudge says which entries failed, and offers nothing to apply if all did", async ({
  page,
}) => {
  const rejudge = {
    state: "done",
    done: 2,
    total: 2,
    problem: "vector-add",
    verdicts: [],
    failed: [{ submission: 7, name: "ada" }],
  };
  const answers: Record<string, object | undefined> = {
    "1": CONTEST,
    messages: { messages: [] },
    finals: { state: "none" },
    rejudge,
  };
  await page.route(/api\/v1\/contests/, (route) => {
    const json = answers[new URL(route.request().url()).pathname.split("/").at(-1) ?? ""];
    return route.fulfill(json ? { json } : { status: 204 });
  });
  await signUp(page, "olga");
  await page.goto("/contests/1?tab=controls");
  await expect(page.getByText("1 entry judged again.")).toBeVisible();
  await expect(rows(page, "Not judged again")).toHaveText([/7ada/]);
  await expect(button(page, "Apply")).toBeVisible();
  await expectSound(page);

  rejudge.failed.push({ submission: 8, name: "grace" });
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("nothing to apply");
  await expect(button(page, "Discard")).toBeVisible();
  await expect(button(page, "Apply")).toHaveCount(0);
});
