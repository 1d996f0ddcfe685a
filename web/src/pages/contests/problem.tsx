// A contest's problem: the usual workspace, under the contest's clock.
import { get, url } from "../../api";
import type { Contest, Problem } from "../../api/types";
import { problemLetter } from "../../components/problem-name";
import { Page } from "../../components/page";
import { Empty, ErrorNotice, Loaded, Notice } from "../../components/states";
import { useResource } from "../../lib/async";
import { useJob } from "../../lib/job";
import { useKeptSolution } from "../../lib/language";
import { paths } from "../../lib/router";
import { useOpenedSource } from "../problem/opened";
import { Panes, Solver } from "../problem/solver";
import { Statement } from "../problem/statement";
import { Attempts } from "./attempts";
import { Board } from "./board";
import { ContestClock, contestPath, hasTimeLeft } from "./labels";
import type { LiveContest } from "./live";
import { LoadedContest } from "./loaded";
import { Messages, News, useMessagesTitle } from "./messages";

type Props = LiveContest & { slug: string };

function Bar({ contest, slug }: Props) {
  const { id, title, problems = [] } = contest;
  return (
    <nav class="row contest-bar" aria-label="Contest">
      <a href={contestPath(id)}>{title}</a>
      <span class="letters">
        {problems.map((problem, index) => (
          <a
            key={problem.slug}
            class="button quiet"
            href={paths.problem(problem.slug, id)}
            title={problem.title}
            aria-label={`${problemLetter(index)}. ${problem.title}`}
            aria-current={problem.slug === slug ? "page" : undefined}
          >
            {problemLetter(index)}
          </a>
        ))}
      </span>
      <ContestClock contest={contest} />
    </nav>
  );
}

/** Staff who have not entered try a problem outside the contest. */
const isTrying = ({ power, me }: Contest) => power !== "none" && !me;

function Standing({ contest, slug }: Props) {
  if (isTrying(contest)) return <Notice>You are staff: what you send is not an entry.</Notice>;
  if (contest.me?.disqualified)
    return <Notice tone="bad">You are disqualified, and cannot submit.</Notice>;
  if (!hasTimeLeft(contest)) {
    const open = contest.problems?.some((problem) => problem.slug === slug && !problem.private);
    return (
      <Notice tone="warn">
        <p>
          The contest is over, and takes no more entries.{" "}
          {open && <a href={paths.problem(slug)}>Practise this problem</a>}
        </p>
      </Notice>
    );
  }
  return contest.me ? null : (
    <Notice tone="warn">
      <p>
        <a href={contestPath(contest.id)}>Enter the contest</a> before you submit.
      </p>
    </Notice>
  );
}

function Workspace({ problem, ...props }: Props & { problem: Problem }) {
  const { contest, slug } = props;
  const draft = useKeptSolution(`contest-${contest.id}:${slug}`, problem, contest.languages);
  const banner = <ErrorNotice error={useOpenedSource(draft)} />;
  const job = useJob();
  const entered = isTrying(contest) ? undefined : contest.id;

  const tabs = {
    statement: "Statement",
    board: "Board",
    submissions: "Submissions",
    messages: useMessagesTitle(props),
  };
  // Sending, and then the verdict, change the board and the list.
  const revision = `${job.id} ${String(job.busy)}`;
  const panels = {
    statement: <Statement problem={{ ...problem, progress: undefined }} />,
    board: <Board key={revision} contest={contest} />,
    submissions:
      contest.me || isTrying(contest) ? (
        <Attempts key={revision} contest={contest} problem={slug} />
      ) : (
        <Empty icon="lock" title="You have not entered this contest" />
      ),
    messages: <Messages {...props} problem={slug} />,
  };
  const solver = (
    <Solver problem={problem} job={job} contest={entered} draft={draft} banner={banner} />
  );
  return <Panes title={problem.title} tabs={tabs} panels={panels} solver={solver} />;
}

/** The revision is there so that a rejudge, which changes it, brings the new statement. */
const loadProblem = (wanted: { slug: string; id: number; revision?: number }) =>
  get<Problem>(url`/problems/${wanted.slug}?contest=${wanted.id}`);

function ContestProblem(props: Props) {
  const { slug, contest } = props;
  const revision = contest.problems?.find((problem) => problem.slug === slug)?.kept_revision;
  const loaded = useResource(loadProblem, { slug, id: contest.id, revision });
  return (
    <div class="contest-problem">
      <Bar {...props} />
      <Standing {...props} />
      <News {...props} />
      <Loaded from={loaded}>{(problem) => <Workspace {...props} problem={problem} />}</Loaded>
    </div>
  );
}

function Unavailable({ contest }: LiveContest) {
  const early = contest.phase === "upcoming";
  return (
    <Page title={contest.title} actions={<ContestClock contest={contest} />}>
      <Empty
        icon={early ? "lock" : "search"}
        title={early ? "The problems appear at the start" : "The contest has no such problem"}
      >
        <a class="button" href={contestPath(contest.id)}>
          See the contest
        </a>
      </Empty>
    </Page>
  );
}

export function ContestProblemPage({ id, slug }: { id: string; slug: string }) {
  return (
    <LoadedContest id={id}>
      {(live) =>
        live.contest.problems?.some((problem) => problem.slug === slug) ? (
          <ContestProblem {...live} slug={slug} />
        ) : (
          <Unavailable {...live} />
        )
      }
    </LoadedContest>
  );
}
