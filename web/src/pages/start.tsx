// The head of the home page: a way in for a newcomer, and for a member, where they left off.
import type { ComponentChildren } from "preact";
import { api } from "../api";
import type { ProblemSummary } from "../api/types";
import { Meter, VerdictLabel, When } from "../components/labels";
import { useResource } from "../lib/async";
import { plural } from "../lib/format";
import { stepsDone, suggest, type Course, type Suggestion } from "../lib/next";
import { paths } from "../lib/router";
import { useSession } from "../lib/session";

function Card(props: { title: string; actions: ComponentChildren; children: ComponentChildren }) {
  return (
    <section class="card start" aria-label={props.title}>
      <div>
        <h2>{props.title}</h2>
        {props.children}
      </div>
      <div class="row">{props.actions}</div>
    </section>
  );
}

function Welcome({ first }: { first?: Suggestion }) {
  const { user, site } = useSession();
  const actions = (
    <>
      {first && (
        <a class="button primary" href={first.path}>
          Start with {first.title}
        </a>
      )}
      {!user && site.sign_up === "open" && (
        <a class="button" href="/sign-up">
          Create an account
        </a>
      )}
    </>
  );
  return (
    <Card title="Write your first kernel" actions={actions}>
      <p class="muted">
        You need only this browser: the site compiles your code, checks it, and shows what slows it.
        {!user && site.sign_up === "invite" && " To run code, ask an admin for an invitation."}
      </p>
    </Card>
  );
}

function TrackProgress({ of: { track } }: { of: Suggestion }) {
  if (!track) return null;
  const done = stepsDone(track);
  return (
    <a class="progress" href={paths.track(track.slug)}>
      {track.title}: {done} of {plural(track.steps.length, "step")}
      <Meter share={done / track.steps.length} />
    </a>
  );
}

async function loadPractice(member: boolean) {
  const [{ tracks }, history] = await Promise.all([api.tracks(), member ? api.history({}) : null]);
  const attempts = history?.submissions.filter(
    ({ kind, contest }) => !contest && (kind === "submit" || kind === "run"),
  );
  return { tracks, attempts: attempts ?? [] };
}

export function Start({ problems }: { problems: ProblemSummary[] }) {
  const { data, error } = useResource(loadPractice, !!useSession().user);
  if (!data) return error ? null : <div class="card start" />;
  const course: Course = { tracks: data.tracks, problems };
  const last = data.attempts.find((attempt) => problems.some((p) => p.slug === attempt.problem));
  const problem = problems.find(({ slug }) => slug === last?.problem);
  const next = suggest(course, last);
  if (!last && !problems.some(({ progress }) => progress?.state === "solved")) {
    return <Welcome first={next} />;
  }
  const unfinished = problem && problem.progress?.state !== "solved";
  const actions = unfinished ? (
    <a class="button primary" href={`${paths.problem(problem.slug)}?result=${last?.id ?? ""}`}>
      Continue with {problem.title}
    </a>
  ) : (
    next && (
      <>
        <TrackProgress of={next} />
        <a class="button primary" href={next.path}>
          Next: {next.title}
        </a>
      </>
    )
  );
  return (
    <Card title="Where you left off" actions={actions}>
      {last && problem && (
        <p class="row muted">
          <a href={`${paths.problem(problem.slug)}?result=${last.id}`}>
            Your last {last.kind === "run" ? "run" : "submission"} of {problem.title}
          </a>
          <VerdictLabel of={last} />
          <When ms={last.created_ms} />
        </p>
      )}
    </Card>
  );
}
