// The most alike entries of a contest or a screen, and any pair of them side by side.
import { useMemo, useState } from "preact/hooks";
import { get, query, url } from "../api";
import type { EventProblem, Language } from "../api/types";
import { useResource } from "../lib/async";
import { percent, plural } from "../lib/format";
import { Select } from "./form";
import { Meter } from "./labels";
import { Listing, linesOf } from "./listing";
import { Empty, Loaded, Notice } from "./states";
import { Table } from "./table";

type Side = "a" | "b";
type Pair = Record<Side, { name: string; submission: number }> & { share: number };
type Comparison = Record<`${Side}_source`, string> &
  Record<`${Side}_language`, Language> & {
    matches: Record<`${Side}_${"first" | "last"}`, number>[];
  };

const loadPairs = (scope: string, problem: string, blind: boolean) =>
  get<{ pairs: Pair[] }>(url`` + `${scope}/similarity` + query({ problem, blind: Number(blind) }));
const loadComparison = (a: number, b: number, blind: boolean) =>
  get<Comparison>(url`/submissions/${a}/similarity?with=${b}&blind=${Number(blind)}`);

function Source({ side, name, comparison }: { side: Side; name: string; comparison: Comparison }) {
  const lines = useMemo(
    () =>
      linesOf(comparison[`${side}_source`].trimEnd(), comparison[`${side}_language`]).map(
        (line, index) => {
          const match = comparison.matches.findIndex(
            (lines) => lines[`${side}_first`] <= index + 1 && index < lines[`${side}_last`],
          );
          return match < 0
            ? line
            : { ...line, sign: String.fromCharCode(65 + (match % 26)), tone: "warn" };
        },
      ),
    [side, comparison],
  );
  return (
    <div class="field">
      <h3 class="lines">{name}</h3>
      <Listing label={`Source of ${name}`} lines={lines} />
    </div>
  );
}

function SideBySide({ pair, blind, onBack }: { pair: Pair; blind: boolean; onBack: () => void }) {
  const loaded = useResource(loadComparison, pair.a.submission, pair.b.submission, blind);
  return (
    <Loaded from={loaded}>
      {(comparison) => (
        <>
          <div class="row">
            <button onClick={onBack}>All pairs</button>
            <strong>{percent(pair.share)} alike</strong>
            <span class="muted">
              in {plural(comparison.matches.length, "passage")}, lettered the same on both sides.
            </span>
          </div>
          <div class="halves">
            <Source side="a" name={pair.a.name} comparison={comparison} />
            <Source side="b" name={pair.b.name} comparison={comparison} />
          </div>
        </>
      )}
    </Loaded>
  );
}

function Pairs({ scope, problem, blind }: { scope: string; problem: string; blind: boolean }) {
  const [chosen, choose] = useState<number>();
  const compare = (pair: Pair, pairs: Pair[]) => (
    <button class="link" onClick={() => choose(pairs.indexOf(pair))}>
      Compare
    </button>
  );
  return (
    <Loaded from={useResource(loadPairs, scope, problem, blind)}>
      {({ pairs }) => {
        const pair = pairs[chosen ?? -1];
        if (pair) return <SideBySide pair={pair} blind={blind} onBack={() => choose(undefined)} />;
        if (pairs.length === 0) return <Empty icon="check" title="No two entries are alike" />;
        return (
          <Table
            label="Alike pairs"
            rows={pairs}
            columns={[
              { title: "One", class: "name", cell: ({ a }) => a.name },
              { title: "Other", class: "name", cell: ({ b }) => b.name },
              {
                title: "Share",
                class: "optional untitled share",
                cell: (p) => <Meter share={p.share} />,
              },
              { title: "Alike", class: "number", cell: ({ share }) => percent(share) },
              { title: "Sources", class: "tight untitled", cell: (row) => compare(row, pairs) },
            ]}
          />
        );
      }}
    </Loaded>
  );
}

/** A scope is "/contests/ID" or "/screens/ID". */
export function Similarity(props: { scope: string; problems: EventProblem[]; blind?: boolean }) {
  const { scope, problems, blind = false } = props;
  const [problem, setProblem] = useState(problems[0]?.slug ?? "");
  return (
    <div class="stack">
      <Notice>
        This is evidence, not a verdict, and changes no score. It compares tokens, and ignores the
        starter, comments and layout. Short kernels are often alike by nature.
      </Notice>
      <div class="row">
        <Select
          label="Problem"
          value={problem}
          options={problems.map(({ slug, title }) => [slug, title])}
          onChange={setProblem}
        />
      </div>
      <Pairs key={problem} scope={scope} problem={problem} blind={blind} />
    </div>
  );
}
