// The workspace: of the warm-up, and of the problems while the clock runs.
import { api } from "../../api";
import type { Problem, Sitting, SubmissionSummary } from "../../api/types";
import { EntryRemarks } from "../../components/entry-actions";
import { ConfirmButton } from "../../components/form";
import { VerdictLabel, When } from "../../components/labels";
import { Score } from "../../components/placing";
import { Empty, ErrorNotice, Loaded } from "../../components/states";
import { Table } from "../../components/table";
import { useAction, useResource } from "../../lib/async";
import { useJob } from "../../lib/job";
import {
  draftName,
  useKeptSolution,
  useLanguage,
  useSolution,
  type Solution,
} from "../../lib/language";
import { useQuery } from "../../lib/router";
import { useStore } from "../../lib/store";
import { Markdown } from "../../markdown";
// Elsewhere these load on demand, which a connection that comes and goes could fail for good.
import "../../editor/files";
import "../../result/view";
import { Panes, Solver } from "../problem/solver";
import { Statement } from "../problem/statement";
import { Bar, Saving, TimeLeft, Warnings, show } from "./bar";
import type { Connection } from "./connection";
import type { Drafts } from "./drafts";
import { Scoring } from "./welcome";

function Attempts({ slug, draft }: { slug: string; draft: Solution }) {
  const history = useResource(api.history, { problem: slug, kind: "submit" });
  const { error, run } = useAction();
  const restore = ({ id, language }: SubmissionSummary) => (
    <button
      onClick={() =>
        run(async () => draft.open((await api.submission(id)).source ?? draft.text, language))
      }
    >
      Restore
    </button>
  );
  return (
    <Loaded from={history}>
      {({ submissions }) =>
        submissions.length === 0 ? (
          <Empty icon="clock" title="You have submitted nothing for this problem yet" />
        ) : (
          <div class="stack">
            <ErrorNotice error={error} />
            <Table
              label="Submissions"
              rows={submissions}
              columns={[
                {
                  title: "Verdict",
                  cell: (row) => (
                    <>
                      <VerdictLabel of={row} />
                      <EntryRemarks of={row} />
                    </>
                  ),
                },
                { title: "Speed", class: "number", cell: (row) => <Score of={row} /> },
                { title: "When", class: "number muted", cell: (s) => <When ms={s.created_ms} /> },
                { title: "Source", class: "tight untitled", cell: restore },
              ]}
            />
          </div>
        )
      }
    </Loaded>
  );
}

function Desk({
  sitting,
  problem,
  draft,
}: {
  sitting: Sitting;
  problem: Problem;
  draft: Solution;
}) {
  const job = useJob();
  const { status } = job.followed.data ?? {};
  const tabs = { statement: "Statement", history: "Submissions", scoring: "Scoring" };
  return (
    <Panes<string>
      title={problem.title}
      tabs={sitting.description ? { ...tabs, about: "Instructions" } : tabs}
      panels={{
        // Tags lead to the public list of problems.
        statement: <Statement problem={{ ...problem, tags: [], progress: undefined }} />,
        history: <Attempts key={status} slug={problem.slug} draft={draft} />,
        scoring: (
          <div class="terms">
            <Scoring sitting={sitting} />
          </div>
        ),
        about: <Markdown text={sitting.description} />,
      }}
      solver={<Solver problem={problem} job={job} draft={draft} />}
    />
  );
}

function WarmUpDesk({ sitting, problem }: { sitting: Sitting; problem: Problem }) {
  const draft = useKeptSolution(
    `warm-up:${sitting.name}:${problem.slug}`,
    problem,
    sitting.languages,
  );
  return <Desk sitting={sitting} problem={problem} draft={draft} />;
}

export function WarmUp({ sitting, slug }: { sitting: Sitting; slug: string }) {
  const problem = useResource(api.problem, slug);
  return (
    <div class="sitting">
      <Bar sitting={sitting}>
        <span class="muted">Warm-up: not timed, not scored</span>
        <button onClick={() => show({})}>Leave the warm-up</button>
      </Bar>
      <Loaded from={problem}>{(data) => <WarmUpDesk sitting={sitting} problem={data} />}</Loaded>
    </div>
  );
}

function TimedDesk(props: { sitting: Sitting; problem: Problem; drafts: Drafts }) {
  const { problem, drafts } = props;
  useStore(drafts.store);
  const choice = useLanguage(props.sitting.languages);
  const starter = problem.starters[choice.language];
  const sheet = { name: draftName(problem.slug, choice.language), starter };
  const { text, replaced = null } = drafts.of(sheet);
  const draft = useSolution(choice, {
    text,
    replaced,
    starter,
    edit: (next, pasted) => drafts.edit(sheet, next, pasted),
    replace: (next) => drafts.replace(sheet, next),
    forgetReplaced: () => drafts.forgetReplaced(sheet),
  });
  return <Desk {...props} draft={draft} />;
}

// All at once, so that one can move between them offline.
const loadProblems = (slugs: string[]) => Promise.all(slugs.map(api.problem));

interface Props {
  connection: Connection;
  sitting: Sitting;
  drafts: Drafts;
  offline: boolean;
}

export function Problems({ connection, sitting, drafts, offline }: Props) {
  const listed = sitting.problems ?? [];
  const problems = useResource(
    loadProblems,
    listed.map(({ slug }) => slug),
  );
  const [wanted] = useQuery("problem");
  const at = Math.max(
    0,
    listed.findIndex(({ slug }) => slug === wanted),
  );
  const links = listed.map(({ slug, title }, index) => (
    <a
      key={slug}
      href={`?problem=${encodeURIComponent(slug)}${location.hash}`}
      aria-current={index === at ? "page" : undefined}
      onClick={(event) => {
        event.preventDefault();
        if (index !== at) show({ problem: slug });
      }}
    >
      {index + 1}. {title}
    </a>
  ));
  return (
    <div class="sitting">
      <Bar sitting={sitting} links={links}>
        <Saving drafts={drafts} offline={offline} />
        <TimeLeft sitting={sitting} />
        <ConfirmButton action="Finish" title="Finish now?" onSubmit={connection.finish}>
          <p>Your drafts are judged as they stand, and you cannot come back to them.</p>
        </ConfirmButton>
      </Bar>
      <Warnings sitting={sitting} drafts={drafts} offline={offline} />
      <Loaded from={problems}>
        {(all) =>
          all
            .slice(at, at + 1)
            .map((problem) => (
              <TimedDesk key={problem.slug} sitting={sitting} problem={problem} drafts={drafts} />
            ))
        }
      </Loaded>
    </div>
  );
}
