// The pages before and after the clock runs.
import type { Sitting } from "../../api/types";
import { ConfirmButton } from "../../components/form";
import { Icon } from "../../components/icon";
import { Stat } from "../../components/labels";
import { Page } from "../../components/page";
import { Empty, Notice } from "../../components/states";
import { download } from "../../editor/files";
import { count, percent, plural } from "../../lib/format";
import { useStore } from "../../lib/store";
import { Markdown } from "../../markdown";
import { moment, period, scoringRule } from "../screens/labels";
import { Bar, show } from "./bar";
import { fileName, type Drafts } from "./drafts";

export function Scoring({ sitting }: { sitting: Sitting }) {
  const { problems = [], weights = {} } = sitting;
  const total = Object.values(weights).reduce((sum, weight) => sum + weight, 0);
  const shares = problems.map(
    ({ slug, title }) => `${title} is ${percent((weights[slug] ?? 1) / total)}`,
  );
  return (
    <ul>
      {scoringRule(sitting).map((rule) => (
        <li key={rule}>{rule}</li>
      ))}
      <li>
        Your best submission to each problem counts.{" "}
        {shares.length > 1 && `Of the whole score, ${shares.join(", ")}.`}
        {shares.length === 0 &&
          sitting.problem_count > 1 &&
          "Once you start, you see what each problem is worth."}
      </li>
    </ul>
  );
}

function Terms({ sitting }: { sitting: Sitting }) {
  return (
    <div class="halves">
      <section class="card stack terms">
        <h2>How it works</h2>
        <ul>
          <li>You write CUDA in the browser, and may run and submit as often as you like.</li>
          <li>Run tries the examples. Submit tries every case, and costs you nothing.</li>
          <li>
            Drafts are saved as you type, offline too. This link also works on another device.
          </li>
          <li>The clock does not pause, but time when our judge is down is given back.</li>
          <li>At the end, the last draft that reached the server is judged too.</li>
        </ul>
      </section>
      <section class="card stack terms">
        <h2>What is recorded</h2>
        <ul>
          <li>When you open this link, start and finish.</li>
          <li>Your runs and submissions. Submissions are compared with other candidates'.</li>
          <li>
            After the start, each edit with its time and whether it was pasted, to be replayed.
          </li>
          <li>Not your camera, microphone, screen or other tabs.</li>
          <li>
            None of it is public. It is erased {plural(sitting.retention_days, "day")} after you
            finish.
          </li>
        </ul>
      </section>
    </div>
  );
}

export function Welcome({ sitting, onStart }: { sitting: Sitting; onStart: () => Promise<void> }) {
  const { title, name, description, warm_up, timed, device } = sitting;
  const allowed = period(sitting.duration_ms + sitting.extra_ms);
  return (
    <>
      <Bar sitting={sitting} />
      <Page title={title} lead={`Welcome, ${name}. The clock has not started.`} width="medium">
        {description && <Markdown text={description} />}
        <dl class="stats">
          <Stat label="Time" value={allowed} />
          <Stat label="Problems" value={count(sitting.problem_count)} />
          <Stat label="Runs on" value={timed ? device : "Emulator"} />
        </dl>
        <Terms sitting={sitting} />
        <section class="card stack terms">
          <h2>How it is scored</h2>
          <Scoring sitting={sitting} />
        </section>
        {!sitting.judge_up && (
          <Notice tone="warn">Our judge is down. You may prefer to start once it is back.</Notice>
        )}
        <div class="row">
          <ConfirmButton
            primary
            action="Start"
            title="Start the clock?"
            onSubmit={() => onStart().then(() => show({}))}
          >
            <p>You will have {allowed}, and the clock cannot be paused.</p>
          </ConfirmButton>
          {warm_up && (
            <button onClick={() => show({ "warm-up": "1" })}>Try the untimed warm-up</button>
          )}
          <span class="muted">Start by {moment(sitting.expires_ms)}.</span>
        </div>
      </Page>
    </>
  );
}

export function Finished({ sitting, drafts }: { sitting: Sitting; drafts: Drafts }) {
  useStore(drafts.store);
  const { finished_ms = Infinity, ends_ms = 0, retention_days } = sitting;
  return (
    <>
      <Bar sitting={sitting} />
      <Page title={finished_ms < ends_ms ? "You have finished" : "Time is up"} width="medium">
        <Empty icon="check" title={`Thank you, ${sitting.name}`}>
          <p>
            Your submissions and your last saved drafts have been handed in, and you can close this
            page. They will be erased after {plural(retention_days, "day")}.
          </p>
        </Empty>
        {drafts.unsaved.map(([name, { text }]) => (
          <Notice key={name} tone="warn">
            <div class="row">
              <span class="grow">
                Your last edits to {name} did not reach the server in time. They stay in this
                browser, and are sent if you are given extra time.
              </span>
              <button onClick={() => download(fileName(name), text)}>
                <Icon name="download" />
                Download
              </button>
            </div>
          </Notice>
        ))}
        {drafts.setAside.map(([name, { replaced = "" }]) => (
          <Notice key={name} tone="warn">
            <div class="row">
              <span class="grow">
                What you typed for {name} while offline was set aside for another device's draft,
                and was not handed in. It stays in this browser.
              </span>
              <button onClick={() => download(fileName(name, "-set-aside"), replaced)}>
                <Icon name="download" />
                Download
              </button>
              <button onClick={() => drafts.discardSetAside(name)}>Discard</button>
            </div>
          </Notice>
        ))}
      </Page>
    </>
  );
}
