import { useEffect, useState } from "preact/hooks";
import { api } from "../../api";
import type { Problem } from "../../api/types";
import { Icon } from "../../components/icon";
import { lazy } from "../../components/lazy";
import { MembersOnly } from "../../components/page";
import { Split } from "../../components/split";
import { Empty, ErrorNotice, Loaded } from "../../components/states";
import { Tabs, chooseTab } from "../../components/tabs";
import { Workbench } from "../../editor/workbench";
import { useResource } from "../../lib/async";
import { useDraft } from "../../lib/draft";
import { MODIFIER } from "../../lib/format";
import { useJob, type Job } from "../../lib/job";
import { narrowScreen } from "../../lib/media";
import { useQuery, useTitle } from "../../lib/router";
import { useStore } from "../../lib/store";
import { SizesDialog, type Sizes } from "./sizes";
import { Statement } from "./statement";

const BoardTab = lazy(async () => (await import("./board")).BoardTab);
const HistoryTable = lazy(async () => (await import("../../components/history")).HistoryTable);
const SolutionsTab = lazy(async () => (await import("./solutions")).SolutionsTab);

const TABS = { statement: "Statement", board: "Board", history: "History", solutions: "Solutions" };
// A phone has room for one pane, so the editor becomes a tab.
const PHONE_TABS = Object.assign({ statement: "", code: "Code" }, TABS);

/** Puts the source named by ?from=SUBMISSION or ?track=SLUG&step=N into the editor, once. */
function useOpenedSource(setSource: (text: string) => void): Error | undefined {
  const [from, setFrom] = useQuery("from");
  const [track, setTrack] = useQuery("track");
  const [step, setStep] = useQuery("step");
  const { data, error } = useResource(loadSource, from, track, Number(step));
  useEffect(() => {
    if (data === undefined) return;
    setSource(data);
    for (const clear of [setFrom, setTrack, setStep]) clear("");
  });
  return error;
}

async function loadSource(from: string, track: string, step: number): Promise<string | undefined> {
  if (from) return (await api.submission(from)).source;
  return track ? (await api.track(track)).steps[step - 1]?.source : undefined;
}

function Solver({ problem, job }: { problem: Problem; job: Job }) {
  const draft = useDraft(problem.slug, problem.starter);
  const source = draft.text;
  const [sizes, setSizes] = useState<Sizes>();
  const [choosing, setChoosing] = useState(false);
  const openError = useOpenedSource(draft.replace);

  const submit = () => job.start({ kind: "submit", problem: problem.slug, source });
  const run = (at?: Sizes) => job.start({ kind: "run", problem: problem.slug, source, sizes: at });

  const actions = (
    <>
      <span class="joined">
        <button aria-disabled={job.busy} title={`${MODIFIER}+Enter`} onClick={() => run()}>
          <Icon name="play" />
          Run
        </button>
        <button aria-disabled={job.busy} onClick={() => setChoosing(!job.busy)}>
          <Icon name="down" label="Run at your own sizes" />
        </button>
      </span>
      <button
        class="primary"
        aria-disabled={job.busy}
        title={`${MODIFIER}+Shift+Enter`}
        onClick={submit}
      >
        <Icon name="send" />
        Submit
      </button>
      {choosing && (
        <SizesDialog
          problem={problem}
          last={sizes}
          onClose={() => setChoosing(false)}
          onRun={(chosen) => {
            setSizes(chosen);
            run(chosen);
          }}
        />
      )}
    </>
  );

  return (
    <Workbench
      fileName={`${problem.slug}.cu`}
      draft={draft}
      job={job}
      onRun={() => run()}
      onSubmit={submit}
      actions={actions}
      banner={<ErrorNotice error={openError} />}
      direction="column"
    >
      <Empty icon="play" title="Your result will appear here">
        <p>
          <kbd>{MODIFIER}+Enter</kbd> runs the examples, and shows what you print.
          <br />
          <kbd>{MODIFIER}+Shift+Enter</kbd> submits, for every case and the board.
        </p>
      </Empty>
    </Workbench>
  );
}

function Workspace({ problem, onJudged }: { problem: Problem; onJudged: () => void }) {
  const { slug } = problem;
  const narrow = useStore(narrowScreen);
  const [wanted, setTab] = useQuery("tab");
  const tabs = (narrow ? PHONE_TABS : TABS) as typeof PHONE_TABS;
  const tab = chooseTab(tabs, wanted);
  const job = useJob();
  useTitle(problem.title);

  // A verdict changes the board, the history and one's progress, so it keys their panels.
  const judged = job.followed.data?.status === "done" ? job.id : 0;
  const [revision, setRevision] = useState(0);
  useEffect(() => {
    if (!judged) return;
    setRevision(judged);
    onJudged();
  }, [judged, onJudged]);

  const solver = <Solver problem={problem} job={job} />;
  const panels = {
    statement: <Statement problem={problem} />,
    code: solver,
    board: <BoardTab key={revision} slug={slug} />,
    solutions: <SolutionsTab key={revision} slug={slug} />,
    history: (
      <MembersOnly to="see your history">
        <HistoryTable key={revision} filter={{ problem: slug }} />
      </MembersOnly>
    ),
  };
  const reader = (
    <Tabs label="Problem" tabs={tabs} selected={tab} onSelect={setTab}>
      {panels[tab]}
    </Tabs>
  );

  return (
    <div class="workspace">
      <h1 class="hidden">{problem.title}</h1>
      {narrow ? (
        reader
      ) : (
        <Split name="statement" direction="row" initialPercent={40}>
          {reader}
          {solver}
        </Split>
      )}
    </div>
  );
}

export function ProblemPage({ slug }: { slug: string }) {
  const problem = useResource(api.problem, slug);
  return (
    <Loaded from={problem}>
      {(data) => <Workspace problem={data} onJudged={problem.reload} />}
    </Loaded>
  );
}
