// What to take up next: a track's next step where there is one, or else a problem of the same sort.
import { api } from "../api";
import type { ProblemSummary, Track } from "../api/types";
import { DIFFICULTIES } from "../components/labels";
import { paths } from "./router";

export interface Suggestion {
  title: string;
  path: string;
  track?: Track;
}

export interface Course {
  tracks: Track[];
  problems: ProblemSummary[];
}

/** A ladder's step gives a better solution to the problem of the step before. */
export function isLadderStep({ steps }: Track, index: number): boolean {
  return steps[index]?.solution !== undefined && steps[index - 1]?.problem === steps[index].problem;
}

/** Solving the problem does not do a ladder's step: submitting that step's code does. */
export function isStepDone(track: Track, index: number): boolean {
  const step = track.steps[index];
  return isLadderStep(track, index) ? step?.attempt?.verdict === "accepted" : !!step?.solved;
}

export const stepsDone = (track: Track) =>
  track.steps.filter((_, index) => isStepDone(track, index)).length;

export async function loadCourse(): Promise<Course> {
  const [{ tracks }, { problems }] = await Promise.all([api.tracks(), api.problems()]);
  return { tracks, problems };
}

function stepAfter(track: Track, index: number): Suggestion | undefined {
  const at = track.steps.findIndex((_, later) => later > index && !isStepDone(track, later));
  const step = track.steps[at];
  if (!step) return undefined;
  return isLadderStep(track, at)
    ? {
        track,
        title: `step ${at + 1}, ${step.title}`,
        path: `${paths.track(track.slug)}?step=${at + 1}`,
      }
    : { track, title: step.problem_title, path: paths.problem(step.problem) };
}

// The easiest that is no easier than the last, and then the one with most of its tags.
function problemAfter(problems: ProblemSummary[], slug?: string): Suggestion | undefined {
  const last = problems.find((problem) => problem.slug === slug);
  const level = (problem?: ProblemSummary) => DIFFICULTIES.indexOf(problem?.difficulty ?? "easy");
  const climb = (problem: ProblemSummary) =>
    (level(problem) - level(last) + DIFFICULTIES.length) % DIFFICULTIES.length;
  const shared = ({ tags }: ProblemSummary) => tags.filter((t) => last?.tags.includes(t)).length;
  const [next] = problems
    .filter((problem) => problem !== last && problem.progress?.state !== "solved")
    .sort((a, b) => climb(a) - climb(b) || shared(b) - shared(a) || b.solvers - a.solvers);
  return next && { title: next.title, path: paths.problem(next.slug) };
}

/** What follows an accepted submission. Without one, where to begin. */
export function suggest(
  { tracks, problems }: Course,
  after?: { id: number; problem?: string },
): Suggestion | undefined {
  for (const track of tracks) {
    const submitted = track.steps.findIndex(({ attempt }) => after && attempt?.id === after.id);
    const first = track.steps.findIndex(({ problem }) => problem === after?.problem);
    const next = (!after || first >= 0) && stepAfter(track, Math.max(submitted, first));
    if (next) return next;
  }
  return problemAfter(problems, after?.problem);
}
