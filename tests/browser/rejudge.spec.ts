// The contest's answers are made up here, and only the pages are under test.
import { button, expect, expectSound, rows, signUp, test } from "./site";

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
