// The pages before and after the clock runs.
import type { Sitting } from "../../api/types";
import { ConfirmButton } from "../../components/form";
import { Icon } from "../../components/icon";
import { Stat } from "../../components/labels";
import { Page } from "../../components/page";
import { Empty, Notice } from "../../components/states";
import { download } from "../../editor/files";
import { count, plural } from "../../lib/format";
import { Markdown } from "../../markdown";
import { moment, period } from "../screens/labels";
import { Bar, show } from "./bar";
import type { Drafts } from "./drafts";

function scoring({ timed, speed_percent }: Sitting): string {
  if (!timed) return "Your code runs on an emulator, so only correctness counts, not speed.";
  if (speed_percent === 0) return "Only correctness counts, not speed.";
  return `Correctness is ${100 - speed_percent}% of the score, and speed ${speed_percent}%.`;
}

function Terms({ sitting }: { sitting: Sitting }) {
  return (
    <div class="halves">
      <section class="card stack terms">
        <h2>How it works</h2>
        <ul>
          <li>You write CUDA in the browser, and may run and submit as often as you like.</li>
          <li>{scoring(sitting)} Your best submission counts.</li>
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
  const { finished_ms = Infinity, ends_ms = 0, name, retention_days } = sitting;
  return (
    <>
      <Bar sitting={sitting} />
      <Page title={finished_ms < ends_ms ? "You have finished" : "Time is up"} width="medium">
        <Empty icon="check" title={`Thank you, ${name}`}>
          <p>
            Your submissions and your last saved drafts have been handed in, and you can close this
            page. They will be erased after {plural(retention_days, "day")}.
          </p>
        </Empty>
        {drafts.unsaved.map(([slug, { text }]) => (
          <Notice key={slug} tone="warn">
            <div class="row">
              <span class="grow">
                Your last edits to {slug} did not reach the server in time. They stay in this
                browser, and are sent if you are given extra time.
              </span>
              <button onClick={() => download(`${slug}.cu`, text)}>
                <Icon name="download" />
                Download
              </button>
            </div>
          </Notice>
        ))}
      </Page>
    </>
  );
}
