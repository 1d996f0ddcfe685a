import { contestsApi } from "../../api/contests";
import type { Contest, Entrant, EventProblem } from "../../api/types";
import { problemLetter } from "../../components/problem-name";
import { ConfirmButton, Copyable, Field, Form } from "../../components/form";
import { Stat } from "../../components/labels";
import { Empty, Notice } from "../../components/states";
import { Table } from "../../components/table";
import { useResource } from "../../lib/async";
import { plural } from "../../lib/format";
import { paths } from "../../lib/router";
import { useUser } from "../../lib/session";
import { Markdown } from "../../markdown";
import { CellView } from "./board";
import { SCORINGS, TIME_ZONE, moment, span } from "./labels";
import { useReloadWith, type LiveContest } from "./live";

function Entered({ contest, me }: { contest: Contest; me: Entrant }) {
  if (me.disqualified) {
    return (
      <Notice tone="bad">
        An organiser has taken {me.name} off the board. {me.reason}
      </Notice>
    );
  }
  const hasRoom = me.members.length < contest.team_size && contest.phase !== "ended";
  return (
    <Notice tone="good">
      <div class="stack">
        <p>
          {contest.team_size > 1
            ? `You are entered with ${me.name}: ${me.members.join(", ")}.`
            : "You are entered."}
          {me.extra_ms > 0 && ` You have ${span(me.extra_ms)} extra, until ${moment(me.ends_ms)}.`}
          {hasRoom && me.team_code && " Others join your team with this code."}
        </p>
        {hasRoom && me.team_code && <Copyable label="Team code" text={me.team_code} />}
      </div>
    </Notice>
  );
}

function Enter({ contest: { id, team_size }, reload }: LiveContest) {
  const enter = (team = {}) => contestsApi.enter(id, team).then(reload);
  if (!useUser()) {
    return (
      <a class="button primary" href={paths.signIn()}>
        Sign in to enter
      </a>
    );
  }
  if (team_size === 1) return <Form action="Enter" onSubmit={() => enter()} />;
  return (
    <>
      <ConfirmButton
        action="Found a team"
        title="Found a team"
        onSubmit={(field) => enter({ team: field("team").trim() })}
      >
        <Field label="Team name" name="team" hint="You get a code with which the others join." />
      </ConfirmButton>
      <ConfirmButton
        action="Join a team"
        title="Join a team"
        onSubmit={(field) => enter({ team_code: field("code").trim() })}
      >
        <Field
          label="Team code"
          name="code"
          autocomplete="off"
          hint="Anybody in the team has it."
        />
      </ConfirmButton>
    </>
  );
}

function Entry(live: LiveContest) {
  const { contest } = live;
  if (contest.me) return <Entered contest={contest} me={contest.me} />;
  if (contest.access !== "public" || contest.phase === "ended" || contest.power !== "none") {
    return null;
  }
  return (
    <div class="card row">
      <p class="grow">
        {contest.team_size > 1
          ? `Open to teams of up to ${contest.team_size}.`
          : "Open to anybody with an account."}
      </p>
      <Enter {...live} />
    </div>
  );
}

async function loadOwnRow(id: number, entered: boolean) {
  return entered ? (await contestsApi.scoreboard(id, 0, false)).me : undefined;
}

function Problems({ contest, problems }: { contest: Contest; problems: EventProblem[] }) {
  const ownRow = useResource(loadOwnRow, contest.id, !!contest.me);
  useReloadWith(contest, ownRow);
  const own = ownRow.data;
  const index = (problem: EventProblem) => problems.indexOf(problem);
  return (
    <Table
      label="Problems"
      rows={problems}
      columns={[
        { title: "Letter", class: "mark untitled mono", cell: (p) => problemLetter(index(p)) },
        {
          title: "Problem",
          cell: ({ slug, title }) => <a href={paths.problem(slug, contest.id)}>{title}</a>,
        },
        !!own && {
          title: "Your result",
          class: "number",
          cell: (problem) => <CellView cell={own.cells[index(problem)]} contest={contest} own />,
        },
      ]}
    />
  );
}

function Rules({ contest }: { contest: Contest }) {
  const { starts_ms, ends_ms, freeze_ms, scoring, penalty_minutes } = contest;
  return (
    <dl class="stats words">
      <Stat label="Start" value={moment(starts_ms)} detail={TIME_ZONE} />
      <Stat label="End" value={moment(ends_ms)} detail={span(ends_ms - starts_ms)} />
      <Stat label="Board freezes" value={freeze_ms ? moment(freeze_ms) : "Never"} />
      <Stat
        label="Scoring"
        value={SCORINGS[scoring]}
        detail={
          scoring === "speed"
            ? `100 × the best ${contest.timed ? "time" : "modelled cost"} ÷ yours, a problem`
            : `${plural(penalty_minutes, "minute")} for a rejected attempt`
        }
      />
    </dl>
  );
}

export function Overview(live: LiveContest) {
  const { contest } = live;
  const { problems = [], description, phase } = contest;
  return (
    <div class="stack">
      <Entry {...live} />
      {description && <Markdown text={description} />}
      <Rules contest={contest} />
      {problems.length > 0 ? (
        <Problems contest={contest} problems={problems} />
      ) : (
        <Empty icon="lock" title="The problems appear at the start">
          <p>This page opens them by itself.</p>
        </Empty>
      )}
      {problems.length > 0 && phase === "upcoming" && (
        <p class="muted small">Only staff see the problems before the start.</p>
      )}
    </div>
  );
}
