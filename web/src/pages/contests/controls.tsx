// What an organiser does to a contest, in the order in which it is usually done.
import { contestsApi } from "../../api/contests";
import type { Batch, Contest, ContestSettings } from "../../api/types";
import { MINUTE_MS } from "../../components/countdown";
import { ConfirmButton, Field } from "../../components/form";
import { Status } from "../../components/labels";
import { Section } from "../../components/page";
import { BatchProgress, RejudgeSection } from "../../components/rejudge";
import { Loaded } from "../../components/states";
import { useResource } from "../../lib/async";
import { navigate } from "../../lib/router";
import { contestPath, moment } from "./labels";
import { useReloadWith, type LiveContest } from "./live";

const Done = ({ children }: { children: string }) => (
  <Status icon="check" tone="good" children={children} />
);
const AfterTheEnd = () => <p class="muted">This waits for the end of the contest.</p>;

function startNow({ now_ms, starts_ms, ends_ms, freeze_ms }: Contest): ContestSettings {
  const earlierMs = starts_ms - now_ms;
  return {
    starts_ms: now_ms,
    ends_ms: ends_ms - earlierMs,
    freeze_ms: freeze_ms && freeze_ms - earlierMs,
  };
}

function endNow({ now_ms, freeze_ms = 0 }: Contest): ContestSettings {
  return { ends_ms: now_ms, freeze_ms: freeze_ms < now_ms ? undefined : 0 };
}

function Clock({ contest: { id, phase, frozen, starts_ms, ends_ms }, reload }: LiveContest) {
  // Read afresh, so that "now" is the server's, and another organiser's change is not undone.
  async function change(to: (contest: Contest) => ContestSettings) {
    await contestsApi.change(id, to(await contestsApi.contest(id)));
    reload();
  }
  const extend = (minutes: number) =>
    change((now) => ({ ends_ms: Math.max(now.ends_ms, now.now_ms) + minutes * MINUTE_MS }));
  return (
    <Section
      title="Clock"
      lead="A change reaches every entrant's page at once. Give one entrant more time on the Entrants tab."
    >
      <p>
        From {moment(starts_ms)} to {moment(ends_ms)}.
      </p>
      <div class="row">
        {phase === "upcoming" && (
          <ConfirmButton action="Start now" title="Start now?" onSubmit={() => change(startNow)}>
            <p>The problems open at once. The end and the freeze move up, so it is just as long.</p>
          </ConfirmButton>
        )}
        <ConfirmButton
          action="Extend"
          title="Extend the contest for everybody"
          onSubmit={(field) => extend(Number(field("minutes")))}
        >
          <Field
            label="Minutes"
            name="minutes"
            type="number"
            min={1}
            defaultValue="15"
            hint={
              phase === "ended"
                ? "It opens again from now, and any finals are discarded."
                : undefined
            }
          />
        </ConfirmButton>
        {phase === "running" && !frozen && (
          <ConfirmButton
            action="Freeze now"
            title="Freeze the board now?"
            onSubmit={() => change(({ now_ms }) => ({ freeze_ms: now_ms }))}
          >
            <p>Later entries show as pending until you reveal the results.</p>
          </ConfirmButton>
        )}
        {phase === "running" && (
          <ConfirmButton danger action="End now" title="End now?" onSubmit={() => change(endNow)}>
            <p>Entries already received are still judged. Those with extra time keep it.</p>
          </ConfirmButton>
        )}
      </div>
    </Section>
  );
}

function Finals({ contest }: LiveContest) {
  const { id, phase } = contest;
  const finals = useResource(contestsApi.finals, id);
  const { reload } = finals;
  // Applying a rejudge discards them.
  useReloadWith(contest, finals);

  const start = (
    <ConfirmButton
      action="Run the finals"
      title="Run the finals"
      onSubmit={(field) => contestsApi.startFinals(id, Number(field("rounds"))).then(reload)}
    >
      <Field
        label="Rounds"
        name="rounds"
        type="number"
        min={3}
        max={9}
        defaultValue="5"
        hint="Every entry is timed once in each. One that fails a round loses its problem."
      />
    </ConfirmButton>
  );
  const discard = (
    <ConfirmButton
      action="Discard the finals"
      title="Discard the finals?"
      onSubmit={() => contestsApi.discardFinals(id).then(reload)}
    >
      <p>The board goes back to the times measured during the contest.</p>
    </ConfirmButton>
  );
  const content = (batch: Batch) => (
    <>
      {batch.state === "running" && <BatchProgress batch={batch} reload={reload} />}
      {batch.state === "done" && <Done>The board has the times of the finals</Done>}
      <div class="row">{batch.state === "none" ? start : discard}</div>
    </>
  );
  return (
    <Section
      title="Finals"
      lead="Each entrant's best is timed again, in turns, on one GPU. Differences inside the noise are ties."
    >
      {phase === "ended" ? <Loaded from={finals}>{content}</Loaded> : <AfterTheEnd />}
    </Section>
  );
}

function Reveal({ contest: { id, phase, freeze_ms, revealed }, reload }: LiveContest) {
  function content() {
    if (revealed) return <Done>The results are revealed</Done>;
    if (phase !== "ended") return <AfterTheEnd />;
    return (
      <div class="row">
        <ConfirmButton
          action="Reveal the results"
          title="Reveal the results?"
          onSubmit={() => contestsApi.reveal(id).then(reload)}
        >
          <p>
            Everybody sees the whole board, and the clock and the entrants can no longer change. Any
            later change to the standings is announced.
          </p>
        </ConfirmButton>
      </div>
    );
  }
  return (
    <Section
      title="Results"
      lead={
        freeze_ms
          ? "The board stays frozen after the end, until you reveal it."
          : "Revealing the results makes them final."
      }
    >
      {content()}
    </Section>
  );
}

function Practice({ contest: { id, phase, frozen, problems = [] }, reload }: LiveContest) {
  const closed = problems.filter((problem) => problem.private).map(({ title }) => title);
  function content() {
    if (closed.length === 0) return <Done>Every problem is open for practice</Done>;
    if (phase !== "ended") return <AfterTheEnd />;
    if (frozen) return <p class="muted">This waits until the results are revealed.</p>;
    return (
      <div class="row">
        <ConfirmButton
          action="Open for practice"
          title="Open the problems for practice?"
          onSubmit={() => contestsApi.openForPractice(id).then(reload)}
        >
          <p>
            Everybody will be able to read and solve {closed.join(", ")}. This cannot be undone.
          </p>
        </ConfirmButton>
      </div>
    );
  }
  return (
    <Section title="Practice" lead="Afterwards, private problems can join the site's own.">
      {content()}
    </Section>
  );
}

function Copy({ contest: { id } }: LiveContest) {
  return (
    <Section title="Copy" lead="A new contest starts with these settings, and no entrants.">
      <div class="row">
        <a class="button" href={`/contests/new?from=${id}`}>
          Copy this contest
        </a>
      </div>
    </Section>
  );
}

function Deletion({ contest: { id, title } }: LiveContest) {
  async function remove(typed: string) {
    if (typed.trim() !== title) throw new Error("That is not the contest's title.");
    await contestsApi.remove(id);
    navigate("/contests");
  }
  return (
    <Section title="Delete" lead="Its entrants, messages and submissions go with it, for good.">
      <div class="row">
        <ConfirmButton
          danger
          action="Delete contest"
          title={`Delete ${title}?`}
          onSubmit={(field) => remove(field("title"))}
        >
          <Field label="Type its title to confirm" name="title" autocomplete="off" />
        </ConfirmButton>
      </div>
    </Section>
  );
}

export function Controls(live: LiveContest) {
  const { id, phase, scoring, revealed, problems = [] } = live.contest;
  return (
    <div class="stack">
      {!revealed && <Clock {...live} />}
      {phase !== "upcoming" && (
        <RejudgeSection scope={contestPath(id)} problems={problems} onApplied={live.reload} />
      )}
      {scoring === "speed" && live.contest.timed && <Finals {...live} />}
      <Reveal {...live} />
      <Practice {...live} />
      <Copy {...live} />
      <Deletion {...live} />
    </div>
  );
}
