import { useState } from "preact/hooks";
import { contestsApi } from "../../api/contests";
import type { Attempt, Contest } from "../../api/types";
import { clockText } from "../../components/countdown";
import { EntryActions, EntryRemarks } from "../../components/entry-actions";
import { Select } from "../../components/form";
import { SubmissionLink, VerdictLabel } from "../../components/labels";
import { LanguageTag } from "../../components/language-tag";
import { Pager } from "../../components/page";
import { Score } from "../../components/placing";
import { Empty, Loaded } from "../../components/states";
import { Table, type Column } from "../../components/table";
import { useInterval, useResource } from "../../lib/async";
import { navigate, useQuery } from "../../lib/router";
import { contestPath, problemLabel, problemOptions } from "./labels";

const REFRESH_MS = 10_000;

function columns(
  contest: Contest,
  oneProblem: boolean,
  reload: () => void,
): (Column<Attempt> | false)[] {
  const scope = contestPath(contest.id);
  return [
    { title: "Entry", class: "tight", cell: ({ id }) => <SubmissionLink id={id} /> },
    contest.power !== "none" && { title: "Name", class: "entrant", cell: ({ name }) => name },
    !oneProblem && { title: "Problem", cell: ({ problem }) => problemLabel(contest, problem) },
    {
      title: "Verdict",
      cell: (row) => (
        <>
          <VerdictLabel of={{ ...row, kind: "submit" }} />
          <LanguageTag of={row} />
          <EntryRemarks of={row} />
        </>
      ),
    },
    (contest.timed || contest.scoring === "speed") && {
      title: contest.timed ? "Time" : "Modelled cost",
      class: "number",
      cell: (row) => <Score of={row} />,
    },
    {
      title: "Since the start",
      class: "number muted optional",
      cell: ({ created_ms }) => clockText(created_ms - contest.starts_ms),
    },
    contest.power === "manage" &&
      !oneProblem && {
        title: "Actions",
        class: "number untitled",
        cell: (row) => (
          <EntryActions
            scope={scope}
            entry={row}
            onChanged={reload}
            onRejudging={() => navigate(`${scope}?tab=controls`)}
          />
        ),
      },
  ];
}

function EntrantFilter(props: { id: number; value: string; onChange: (id: string) => void }) {
  const entrants = useResource(contestsApi.entrants, props.id).data?.entrants ?? [];
  const options = entrants.map(({ id, name }) => [String(id), name] as const);
  return <Select label="Entrant" options={[["", "Everybody"], ...options]} {...props} />;
}

/** One's own or one's team's submissions; for staff, everybody's. */
export function Attempts({ contest, problem }: { contest: Contest; problem?: string }) {
  const [entrant] = useQuery("entrant");
  const [filter, setFilter] = useState({ problem: problem ?? "", entrant });
  const [offset, setOffset] = useState(0);
  const attempts = useResource(contestsApi.attempts, contest.id, filter, offset);
  useInterval(attempts.reload, REFRESH_MS);

  const narrow = (name: keyof typeof filter) => (value: string) => {
    setFilter({ ...filter, [name]: value });
    setOffset(0);
  };

  return (
    <div class="stack">
      {!problem && (
        <div class="row">
          <Select
            label="Problem"
            value={filter.problem}
            options={[["", "All problems"], ...problemOptions(contest)]}
            onChange={narrow("problem")}
          />
          {contest.power !== "none" && (
            <EntrantFilter id={contest.id} value={filter.entrant} onChange={narrow("entrant")} />
          )}
        </div>
      )}
      <Loaded from={attempts}>
        {({ submissions, total }) =>
          total === 0 ? (
            <Empty icon="clock" title="Nothing has been submitted yet" />
          ) : (
            <>
              <Table
                label="Submissions"
                rows={submissions}
                rowKey={({ id }) => id}
                columns={columns(contest, !!problem, attempts.reload)}
              />
              <Pager
                offset={offset}
                shown={submissions.length}
                total={total}
                onChange={setOffset}
              />
            </>
          )
        }
      </Loaded>
    </div>
  );
}
