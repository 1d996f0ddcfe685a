// Contests and screens on a scripted GPU judge, where each source says what its result is.
import type { Page } from "@playwright/test";
import { SCRIPTED_EPOCH_MS, startScriptedServer, type ScriptedServer } from "./server";
import {
  PHONE,
  button,
  confirm,
  editor,
  expect,
  expectSound,
  goAhead,
  judge,
  link,
  propose,
  rows,
  signUp,
  tab,
  test as base,
  write,
} from "./site";

const HOUR_MS = 3_600_000;

const test = base.extend<{ gpu: ScriptedServer }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from its pattern
  gpu: async ({}, use) => {
    const server = await startScriptedServer();
    await use(server);
    await server.stop();
  },
  baseURL: ({ gpu }, use) => use(new URL(gpu.setUpLink).origin),
});

test.beforeEach(({ consoles }) => consoles.allow(/status of 409/));

/** A number stands for an accepted result with that time. The later ones are for judging it again. */
async function submit(
  page: Page,
  verdict: string,
  first: number | object,
  ...later: (number | object)[]
) {
  const [result, ...rest] = [first, ...later].map((given) =>
    typeof given === "number" ? { time_us: given } : given,
  );
  await write(page, JSON.stringify({ result, later: rest }));
  await judge(page, () => button(page, "Submit").click(), verdict);
}

async function post(page: Page, path: string, data: object): Promise<void> {
  const { csrf } = (await (await page.request.get("/api/v1/session")).json()) as { csrf: string };
  await expect(
    await page.request.post(`/api/v1${path}`, { data, headers: { "X-CSRF-Token": csrf } }),
  ).toBeOK();
}

test("a speed contest is timed, has finals, and changes only in the open", async ({
  page: olga,
  stranger: ada,
  another: grace,
  gpu,
}) => {
  await signUp(olga, "olga", gpu.setUpLink);
  await post(olga, "/contests", {
    title: "Sprint",
    device: "Test GPU",
    problems: ["vector-add", "sum", "reverse"],
    starts_ms: SCRIPTED_EPOCH_MS,
    ends_ms: SCRIPTED_EPOCH_MS + HOUR_MS,
  });

  await test.step("the practice page leads to the contest, which scores against the best time", async () => {
    for (const [page, name] of [
      [ada, "ada"],
      [grace, "grace"],
    ] as const) {
      await signUp(page, name);
      await post(page, "/contests/1/entry", {});
      await page.goto("/problems/vector-add");
      await expectSound(page);
      await link(page, "Solve it in Sprint").click();
      await expect(page.getByRole("timer")).toBeVisible();
    }
    await submit(ada, "Accepted", 100, 79.6, 80, 80.4);
    await submit(grace, "Accepted", 50, 79.4, 80.2, 81);
    await ada.getByRole("link", { name: /^B\. / }).click();
    await expect(ada.getByText("sum.cu")).toBeVisible();
    await submit(ada, "Accepted", 10, 10, { verdict: "wrong_answer" }, 10);
    await expectSound(ada);
    await ada.goto("/contests/1?tab=board");
    await expect(rows(ada, "Standings")).toHaveText([
      /^1ada150.*100\.0 µs · first/,
      /^2grace100.*50\.00 µs · fastest/,
    ]);
    await expect(ada.locator("tfoot")).toHaveText(/2 solved 2 tries1 solved 1 try0 solved/);
    await expect(link(ada, "grace")).toHaveAttribute("href", "/users/grace");
    await expectSound(ada);
  });

  await test.step("the finals replace those times", async () => {
    await gpu.setClock(HOUR_MS);
    await olga.goto("/contests/1?tab=controls");
    await confirm(olga, "Run the finals", { Rounds: "3" });
    await expect(olga.getByText("The board has the times of the finals")).toBeVisible();
    await confirm(olga, "Reveal the results");
    await expectSound(olga);
    await expect(rows(ada, "Standings")).toHaveText([
      /^1ada100.*80\.00 µs ± 0\.5% .*tie.*Failed1 of 3 rounds/,
      /^1grace100.*80\.20 µs ± 1% .*tie/,
    ]);
    await ada.setViewportSize(PHONE);
    await expectSound(ada);
    expect(
      await ada
        .getByRole("group", { name: "Standings" })
        .evaluate((box) => box.scrollWidth - box.clientWidth),
    ).toBe(0);
  });

  await test.step("a disqualification is shown first, announced, and explained to its author", async () => {
    await tab(olga, "Board").click();
    await link(olga, "grace").click();
    await expect(rows(olga, "Submissions")).toHaveCount(1);
    await propose(olga, "Disqualify", { Reason: "It reads the answer" });
    await button(olga, "Change nothing").click();
    await expect(olga.getByRole("alert")).toHaveText("Nothing was changed.");
    await olga.getByRole("dialog").getByRole("button", { name: "Disqualify" }).click();
    await goAhead(olga, [/^grace1 → 2Down 1100 → 01 → 0$/]);
    await expect(button(olga, "Reinstate")).toBeVisible();
    await expectSound(olga);
    await expect(
      ada.getByText("The standings have changed: an entry was disqualified."),
    ).toBeVisible();
    await grace.goto("/contests/1?tab=submissions");
    await expect(rows(grace, "Submissions")).toHaveText([/Disqualified: It reads the answer/]);
    await tab(olga, "Audit log").click();
    await olga.getByLabel("Search the log").fill("grace");
    await expect(rows(olga, "Audit log")).toHaveText([
      /Disqualified an entry.*Submission 2 by grace/,
    ]);
    await expectSound(olga);
  });

  await test.step("an announcement is withdrawn", async () => {
    await tab(olga, "Messages").click();
    await olga.getByRole("textbox", { name: "Announcement" }).fill("Wrong room");
    await button(olga, "Announce").click();
    await expect(olga.getByRole("article")).toHaveCount(2);
    await expectSound(olga);
    await confirm(olga, "Withdraw");
    await expect(olga.getByRole("article")).toHaveText([/standings have changed/]);
  });

  await test.step("it is copied", async () => {
    await tab(olga, "Controls").click();
    await link(olga, "Copy this contest").click();
    await expect(olga.getByLabel("Title")).toHaveValue("Sprint (copy)");
    await button(olga, "Read Vector addition").click();
    await expect(olga.getByRole("dialog")).toContainText("Ranked at");
    await expectSound(olga);
    await olga.keyboard.press("Escape");
    await button(olga, "Create contest").click();
    await expect(olga.getByText("3 problems · 0 people")).toBeVisible();
  });
});

const NEARLY = {
  verdict: "wrong_answer",
  message: "N=1: the element is wrong.",
  time_us: 10,
  cases: {
    passed: 16,
    total: 17,
    groups: {
      small: { passed: 10, total: 10 },
      edges: { passed: 0, total: 1 },
      large: { passed: 5, total: 5 },
    },
  },
};

test("a screen is scored against the staff's times, and ends in a decision", async ({
  page,
  stranger: ada,
  another: staff,
  gpu,
  consoles,
}) => {
  consoles.allow(/ERR_INTERNET_DISCONNECTED/);
  await signUp(page, "olga", gpu.setUpLink);
  let address = "";

  await test.step("the problems' own solutions set the scale", async () => {
    await page.goto("/screens/new");
    await page.getByLabel("Title").fill("Kernel engineer");
    await page.getByRole("checkbox", { name: "Vector addition", exact: true }).check();
    await page.getByRole("checkbox", { name: "Reverse an array" }).check();
    await page.getByLabel("Weight of Vector addition").fill("3");
    await page.getByLabel("Show candidates the problems' hints").uncheck();
    await expectSound(page);
    await button(page, "Create the screen").click();
    await tab(page, "Calibration").click();
    await expect(rows(page, "Staff times")).toHaveText([/310\.00 µs$/, /110\.00 µs$/]);
  });

  await test.step("a list in doubt is put right before a link is made", async () => {
    await tab(page, "Candidates").click();
    await button(page, "Invite candidates").click();
    const list =
      "Who,Recruiter,Mail\nAda Lovelace,hr@example.com,ada@example.org\nBob,hr@example.com,bob@example.org\nAda L.,hr@example.com,ada@example.org";
    await page.getByLabel("Names", { exact: true }).fill(list);
    await button(page, "Check").click();
    await expect(page.getByText("Check the columns")).toBeVisible();
    await expect(button(page, "Make 1 link")).toBeDisabled();
    await expectSound(page);
    await page.getByLabel("Headings").selectOption("1");
    await expect(rows(page, "Preview").first()).toContainText("Headings");
    await page.getByLabel("Column 3").selectOption("email");
    await expect(rows(page, "Preview").last()).toContainText("Left out: line 2 has the same email");
    await expectSound(page);
    await button(page, "Make 2 links").click();
    address = await page.getByLabel("Link for Ada Lovelace").inputValue();
    await page.keyboard.press("Escape");
  });

  await test.step("the candidate is told the rule, and gets partial credit", async () => {
    await ada.goto(address);
    await expect(ada.getByText("Large inputs are 60% of correctness")).toBeVisible();
    await expectSound(ada);
    await confirm(ada, "Start");
    await submit(ada, "Accepted", { time_us: 40, stdout: "Lovelace was here" });
    await expect(ada.getByRole("heading", { name: "Hints" })).toHaveCount(0);
    await tab(ada, "Scoring").click();
    await expect(ada.getByText("Vector addition is 75%")).toBeVisible();
    await expectSound(ada);
    await confirm(ada, "Finish");
    await expect(rows(page, "Candidates").first()).toContainText(/Finished.*52\.5/);
  });

  await test.step("an accidental Finish is undone", async () => {
    await button(page, "Manage Ada Lovelace").click();
    await expectSound(page);
    await propose(page, "Undo Finish");
    await expect(page.getByText("Their clock runs until")).toBeVisible();
    await page.keyboard.press("Escape");
    await submit(ada, "Wrong answer", NEARLY);
    await expect(rows(page, "Candidates").first()).toContainText(/90% correct.*67\.5/);
  });

  await test.step("text that was set aside offline outlasts the end", async () => {
    await expect(ada.getByRole("group", { name: "Draft" })).toHaveText("Saved");
    await ada.context().setOffline(true);
    await write(ada, "// typed offline");
    await staff.goto(address);
    await write(
      staff,
      JSON.stringify({ result: { verdict: "compile_error", message: "No solve." } }),
    );
    await expect(staff.getByRole("group", { name: "Draft" })).toHaveText("Saved");
    await ada.context().setOffline(false);
    await expect(editor(ada)).toContainText("No solve.");
    await gpu.setClock(2 * HOUR_MS);
    await expect(ada.getByRole("heading", { name: "Time is up" })).toBeVisible();
    await ada.reload();
    await expect(ada.getByText("was set aside")).toBeVisible();
    await expectSound(ada);
    expect(await ada.evaluate(() => JSON.stringify(localStorage))).toContain("typed offline");
  });

  await test.step("a later staff time counts once it is adopted", async () => {
    await tab(page, "Calibration").click();
    await button(page, "Preview as a candidate").click();
    await staff.goto((await link(page, "Open the preview").getAttribute("href")) ?? "");
    await confirm(staff, "Start");
    await submit(staff, "Accepted", 5);
    await expect(button(page, "Adopt")).toBeVisible();
    await expectSound(page);
    await button(page, "Adopt").click();
    await goAhead(page, [/^Ada Lovelace.*67\.5 → 54$/]);
    await expect(rows(page, "Staff times").first()).toHaveText(/35\.00 µs$/);
  });

  await test.step("the report explains, hides the name, and ends in a decision", async () => {
    await tab(page, "Candidates").click();
    await link(page, "Ada Lovelace").click();
    await expect(rows(page, "Attempts").nth(1)).toContainText(
      /counts.*N=1: the element is wrong\..*edges 0\/1/,
    );
    await expect(link(page, "Attempt 2")).toHaveAttribute("href", /^\/submissions\/\d+$/);
    await button(page, "Advance").click();
    await expect(page.getByRole("region", { name: "Decision" })).toContainText("by olga");
    await expectSound(page);
    await page.getByLabel("Hide names").click();
    await link(page, "Attempt 1").click();
    await expect(editor(page)).toContainText("████████ was here");
    await page.goto("/screens/1");
    await page.getByLabel("Decision").selectOption("advance");
    await expect(rows(page, "Candidates")).toHaveText([/Advance/]);
    await expectSound(page);
  });

  await test.step("it is copied", async () => {
    await tab(page, "Settings").click();
    await expectSound(page);
    await link(page, "Copy this screen").click();
    await expect(page.getByLabel("Title")).toHaveValue("Kernel engineer (copy)");
    await button(page, "Create the screen").click();
    await tab(page, "Calibration").click();
    await expect(rows(page, "Staff times")).toHaveText([/310\.00 µs$/, /110\.00 µs$/]);
  });
});
