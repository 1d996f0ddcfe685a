import { api } from "../api";
import type { ProblemSummary } from "../api/types";
import { Search, Select } from "../components/form";
import { DIFFICULTIES, Difficulty, Meter, ProgressMark, Time } from "../components/labels";
import { Medal } from "../components/medal";
import { Page } from "../components/page";
import { Empty, Loaded } from "../components/states";
import { Table } from "../components/table";
import { useResource } from "../lib/async";
import { capitalised, count, plural } from "../lib/format";
import { navigate, paths, useQuery } from "../lib/router";
import { useUser } from "../lib/session";
import { Start } from "./start";

const hardness = ({ difficulty }: ProblemSummary) => DIFFICULTIES.indexOf(difficulty);
const byTitle = (a: ProblemSummary, b: ProblemSummary) => a.title.localeCompare(b.title);
const taught = ({ track_order = 1e6 }: ProblemSummary) => track_order;
const isSolved = ({ progress }: ProblemSummary) => progress?.state === "solved";

const ORDERS: Record<string, (a: ProblemSummary, b: ProblemSummary) => number> = {
  "": (a, b) =>
    hardness(a) - hardness(b) || b.solvers - a.solvers || taught(a) - taught(b) || byTitle(a, b),
  solvers: (a, b) => b.solvers - a.solvers,
  title: byTitle,
};

function matches({ title, slug, tags }: ProblemSummary, search: string): boolean {
  const text = [title, slug, ...tags].join(" ").toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function Overview({ problems }: { problems: ProblemSummary[] }) {
  return (
    <div class="overview">
      {DIFFICULTIES.map((level) => {
        const all = problems.filter(({ difficulty }) => difficulty === level);
        const solved = all.filter(isSolved).length;
        return (
          all.length > 0 && (
            <div key={level}>
              <Difficulty level={level} />
              <span class="mono">
                {solved}/{all.length}
              </span>
              <Meter share={solved / all.length} />
            </div>
          )
        );
      })}
    </div>
  );
}

function ProblemTable(props: { problems: ProblemSummary[]; onTag: (tag: string) => void }) {
  const timed = props.problems.some(({ progress }) => progress?.best_us !== undefined);
  const member = useUser() !== undefined;
  return (
    <Table
      label="Problems"
      rows={props.problems}
      rowKey={({ slug }) => slug}
      columns={[
        member && {
          title: "Progress",
          class: "mark untitled",
          cell: (p) => <ProgressMark of={p} />,
        },
        {
          title: "Problem",
          cell: ({ slug, title, progress }) => (
            <>
              <a href={paths.problem(slug)}>{title}</a> {progress && <Medal of={progress} />}
            </>
          ),
        },
        {
          title: "Tags",
          class: "optional",
          cell: ({ tags }) =>
            tags.map((tag) => (
              <button key={tag} class="tag" tabIndex={-1} onClick={() => props.onTag(tag)}>
                {tag}
              </button>
            )),
        },
        { title: "Difficulty", class: "tight", cell: (p) => <Difficulty level={p.difficulty} /> },
        timed && {
          title: "Your best",
          class: "number optional",
          cell: ({ progress }) => <Time us={progress?.best_us} />,
        },
        { title: "Solved by", class: "number muted optional", cell: (p) => count(p.solvers) },
      ]}
    />
  );
}

function Catalogue({ problems }: { problems: ProblemSummary[] }) {
  const member = useUser() !== undefined;
  const [search, setSearch] = useQuery("q");
  const [tag, setTag] = useQuery("tag");
  const [level, setLevel] = useQuery("difficulty");
  const [state, setState] = useQuery("progress");
  const [order, setOrder] = useQuery("order");
  const tags = [...new Set(problems.flatMap((problem) => problem.tags))].sort();
  const shown = problems
    .filter((problem) => matches(problem, search))
    .filter((problem) => !tag || problem.tags.includes(tag))
    .filter((problem) => !level || problem.difficulty === level)
    .filter((problem) => !state || (problem.progress?.state ?? "new") === state)
    .sort(Object.hasOwn(ORDERS, order) ? ORDERS[order] : undefined);
  const choices = (any: string, values: string[]) => [
    ["", any] as const,
    ...values.map((value) => [value, capitalised(value)] as const),
  ];

  return (
    <>
      <div class="row filters" role="search">
        <Search label="Search problems" value={search} onChange={setSearch} />
        <Select label="Tag" value={tag} onChange={setTag} options={choices("Any tag", tags)} />
        <Select
          label="Difficulty"
          value={level}
          onChange={setLevel}
          options={choices("Any difficulty", DIFFICULTIES)}
        />
        {member && (
          <Select
            label="Progress"
            value={state}
            onChange={setState}
            options={choices("Any progress", ["new", "attempted", "solved"])}
          />
        )}
        <Select
          label="Order"
          value={order}
          onChange={setOrder}
          options={[
            ["", "Easiest first"],
            ["solvers", "Most solved"],
            ["title", "By title"],
          ]}
        />
      </div>
      {shown.length > 0 ? (
        <ProblemTable problems={shown} onTag={setTag} />
      ) : (
        <Empty icon="search" title="No problem matches">
          <button onClick={() => navigate("/", { replace: true })}>Clear the filters</button>
        </Empty>
      )}
      <p class="muted" role="status">
        {count(shown.length)} of {plural(problems.length, "problem")}
      </p>
    </>
  );
}

export function ProblemsPage() {
  const user = useUser();
  const list = useResource(api.problems);
  return (
    <Page
      title="Problems"
      lead={
        <>
          Write a CUDA kernel, and have it checked and ranked. <a href="/tracks">Tracks</a> put the
          problems in order.
        </>
      }
      actions={user && list.data && <Overview problems={list.data.problems} />}
    >
      <Loaded from={list}>
        {({ problems }) => (
          <>
            <Start problems={problems} />
            <Catalogue problems={problems} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
