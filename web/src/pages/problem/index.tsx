import { useEffect, useState } from "preact/hooks";
import { api } from "../../api";
import type { Problem } from "../../api/types";
import { lazy } from "../../components/lazy";
import { MembersOnly } from "../../components/page";
import { ErrorNotice, Loaded, Notice } from "../../components/states";
import { useResource } from "../../lib/async";
import { useJob, type Job } from "../../lib/job";
import { useKeptSolution } from "../../lib/language";
import { paths } from "../../lib/router";
import { useSession } from "../../lib/session";
import { useOpenedSource } from "./opened";
import { Panes, Solver } from "./solver";
import { Statement } from "./statement";

const BoardTab = lazy(async () => (await import("./board")).BoardTab);
const EditorialTab = lazy(async () => (await import("./editorial")).EditorialTab);
const HistoryTable = lazy(async () => (await import("../../components/history")).HistoryTable);
const SolutionsTab = lazy(async () => (await import("./solutions")).SolutionsTab);

const TABS = {
  statement: "Statement",
  board: "Board",
  history: "History",
  editorial: "Editorial",
  solutions: "Solutions",
};

function PracticeSolver({ problem, job }: { problem: Problem; job: Job }) {
  const draft = useKeptSolution(problem.slug, problem, useSession().site.languages);
  const { contest } = problem;
  const banner = (
    <>
      {contest && (
        <Notice tone="warn">
          <p>
            This cannot be practised while its contest runs.{" "}
            <a href={paths.problem(problem.slug, contest.id)}>Solve it in {contest.title}</a>
          </p>
        </Notice>
      )}
      <ErrorNotice error={useOpenedSource(draft)} />
    </>
  );
  return <Solver problem={problem} job={job} draft={draft} banner={banner} explains />;
}

function Workspace({ problem, onJudged }: { problem: Problem; onJudged: () => void }) {
  const { slug } = problem;
  const job = useJob();

  // A verdict changes the board, the history and one's progress, so it keys their panels.
  const judged = job.followed.data?.status === "done" ? job.id : 0;
  const [revision, setRevision] = useState(0);
  useEffect(() => {
    if (!judged) return;
    setRevision(judged);
    onJudged();
  }, [judged, onJudged]);

  const solver = <PracticeSolver problem={problem} job={job} />;
  const panels = {
    statement: <Statement problem={problem} />,
    board: <BoardTab key={revision} slug={slug} />,
    editorial: <EditorialTab key={revision} slug={slug} />,
    solutions: <SolutionsTab key={revision} slug={slug} />,
    history: (
      <MembersOnly to="see your history">
        <HistoryTable key={revision} filter={{ problem: slug }} />
      </MembersOnly>
    ),
  };
  return <Panes title={problem.title} tabs={TABS} panels={panels} solver={solver} />;
}

export function ProblemPage({ slug }: { slug: string }) {
  const problem = useResource(api.problem, slug);
  return (
    <Loaded from={problem}>
      {(data) => <Workspace problem={data} onJudged={problem.reload} />}
    </Loaded>
  );
}
