// Times need a GPU, so here the answers that have them are made up, and only the pages are under test.
import { button, expect, expectSound, result, rows, signUp, test } from "./site";

const BOARD = { id: 1, device: "A GPU", label: "A GPU", timed: true, current: true };
const BASELINE = { name: "cuBLAS", version: "13.1.0", time_us: 100 };
const JUDGES = [{ state: "idle", backend: "cuda", device: "A GPU" }];

const entry = (user: string, rank: number, time_us: number, more = {}) => ({
  ...{
    user,
    language: "cuda",
    rank,
    time_us,
    submission: user.length,
    created_ms: 1,
    published: false,
  },
  ...more,
});

const attempt = (id: number, more: object) => ({
  ...{
    id,
    user: "ada",
    language: "cuda",
    kind: "submit",
    problem: "vector-add",
    source: `// ${id}`,
  },
  ...{ status: "done", verdict: "accepted", created_ms: 1 },
  ...more,
});

test("a board shows its baseline, its ties, and a time until it is confirmed", async ({ page }) => {
  let entries = [entry("ada", 1, 90, { confirming: true }), entry("grace", 2, 108)];
  await page.route(/leaderboard/, (route) =>
    route.fulfill({
      json: { board: BOARD, boards: [BOARD], total: 2, entries, leader_us: 90, baseline: BASELINE },
    }),
  );
  await page.route(/statistics/, (route) => route.fulfill({ json: { records: [] } }));
  await page.goto("/problems/vector-add?tab=board");
  const board = rows(page, "Leaderboard");
  await expect(board).toHaveText([/^1ada confirming/, /^cuBLAS baseline100/, /^2grace/]);
  await expectSound(page);
  entries = [entry("ada", 1, 107.9, { tied: true }), entry("grace", 1, 108, { tied: true })];
  await expect(board).toHaveText([/^cuBLAS/, /^=1ada 107/, /^=1grace/]);
});

test("a result is set beside the baseline, and two attempts beside each other", async ({
  page,
}) => {
  const standing = { board: BOARD, rank: 1, people: 1, personal_best: true, baseline: BASELINE };
  const timed = { verdict: "accepted", time_us: 108 };
  const entries = [timed, { ...timed, time_us: 106, ratio: 0.982, ratio_noise: 0.003 }];
  const attempts = [
    attempt(1, { result: timed }),
    attempt(2, { result: timed, standing }),
    attempt(3, {
      kind: "compare",
      options: { attempts: [1, 2] },
      result: { verdict: "accepted", comparison: { entries } },
    }),
  ];
  await signUp(page, "ada");
  await page.route(/api\/v1\/submissions\/\d$/, (route) =>
    route.fulfill({ json: attempts[Number(route.request().url().at(-1)) - 1] }),
  );
  await page.route(/api\/v1\/session/, async (route) => {
    const session = (await (await route.fetch()).json()) as { site: object };
    await route.fulfill({ json: { ...session, site: { ...session.site, judges: JUDGES } } });
  });
  await page.route(/comparisons/, (route) => {
    expect(route.request().postDataJSON()).toEqual({ before: 1, after: 2 });
    return route.fulfill({ json: { id: 3 } });
  });
  await page.goto("/submissions/2");
  await expect(result(page)).toContainText("1.08 ×cuBLAS's time");
  await page.goto("/submissions/2/diff/1");
  await button(page, "Time them side by side").click();
  await expect(result(page)).toContainText("1.8% ± 0.3% faster");
  await expectSound(page);
});
