import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { contestsApi } from "../../api/contests";
import type { Cell, Contest, Row, Scoreboard } from "../../api/types";
import { problemLetter } from "../../components/event-fields";
import { Check } from "../../components/form";
import { Icon } from "../../components/icon";
import { Status } from "../../components/labels";
import { Pager } from "../../components/page";
import { costText } from "../../components/placing";
import { points } from "../../components/rejudge";
import { Empty, ErrorNotice, Loaded, Notice } from "../../components/states";
import { Table, type Column } from "../../components/table";
import { useInterval, useResource } from "../../lib/async";
import { count, duration, percent, plural } from "../../lib/format";
import { paths } from "../../lib/router";
import { moment, problemOptions } from "./labels";
import { useReloadWith } from "./live";

const REFRESH_MS = 10_000;

function describeTime({ time_us, cost, final }: Cell): string {
  if (cost !== undefined) return costText(cost);
  const us = final?.median_us ?? time_us;
  if (us === undefined) return "";
  return duration(us) + (final?.spread_us ? ` ± ${percent(final.spread_us / us)}` : "");
}

/** A result's headline, and the line under it. */
function describe(cell: Cell, { scoring, timed }: Contest): [ComponentChildren, string] {
  const tries = cell.attempts > 0 ? plural(cell.attempts, "try", "tries") : "";
  if (cell.final?.failed) {
    const { failed, rounds } = cell.final;
    return [<Status icon="cross" tone="bad" children="Failed" />, `${failed} of ${rounds} rounds`];
  }
  if (!cell.solved) {
    return [tries && <Status icon="cross" tone="bad" children="Unsolved" />, tries];
  }
  const bySpeed = scoring === "speed";
  const headline = bySpeed ? points(cell.points) : `${count(cell.minute ?? 0)} min`;
  const marks = [
    cell.best && (bySpeed ? (timed ? "fastest" : "lowest") : "first"),
    cell.final?.tied && "tie",
  ];
  return [
    <Status icon="check" tone="good" children={headline} />,
    [bySpeed ? describeTime(cell) : tries, ...marks].filter(Boolean).join(" · "),
  ];
}

export function CellView({ cell, contest }: { cell?: Cell; contest: Contest }) {
  if (!cell) return null;
  const [headline, detail] = describe(cell, contest);
  if (!headline && cell.pending === 0) return <span class="muted">–</span>;
  const readable = contest.power !== "none" && cell.submission;
  return (
    <span class={cell.best ? "score best" : "score"}>
      {readable ? <a href={paths.submission(readable)}>{headline}</a> : headline}
      {detail && <small>{detail}</small>}
      {cell.pending > 0 && <Status icon="clock" tone="warn" children={`${cell.pending} pending`} />}
    </span>
  );
}

function columns(contest: Contest, { problems }: Scoreboard): (Column<Row> | false)[] {
  const bySpeed = contest.scoring === "speed";
  return [
    { title: "Rank", class: "number", cell: ({ rank }) => rank },
    { title: contest.team_size > 1 ? "Team" : "Name", class: "entrant", cell: (row) => row.name },
    {
      title: bySpeed ? "Points" : "Solved",
      class: "number",
      cell: (row) => <strong>{bySpeed ? points(row.points) : row.solved}</strong>,
    },
    !bySpeed && { title: "Minutes", class: "number", cell: (row) => count(row.penalty_minutes) },
    ...problems.map((_, index) => ({
      title: problemLetter(index),
      class: "tight align-center",
      cell: ({ cells }: Row) => <CellView cell={cells[index]} contest={contest} />,
    })),
  ];
}

/** One's own row is added if it is on another page. */
function rowsOf({ rows, me }: Scoreboard): Row[] {
  if (!me || rows.some(({ entrant }) => entrant === me.entrant)) return rows;
  return [...rows, me].sort((a, b) => a.rank - b.rank);
}

function Standings({ contest, board }: { contest: Contest; board: Scoreboard }) {
  return (
    <>
      {contest.frozen && (
        <Notice tone="warn">
          The board froze on {moment(contest.freeze_ms ?? 0)}.{" "}
          {board.frozen
            ? "Later entries show as pending until the results are revealed."
            : "As staff, you see through the freeze: do not show this to entrants."}
        </Notice>
      )}
      {board.final && (
        <Notice tone="good">
          These are the times of the finals. Entries inside each other's noise tie, and score alike.
        </Notice>
      )}
      <Table
        label="Standings"
        rows={rowsOf(board)}
        rowKey={({ entrant }) => entrant}
        highlight={({ entrant }) => entrant === board.me?.entrant}
        columns={columns(contest, board)}
      />
      <p class="muted small">
        {problemOptions(contest)
          .map(([, label]) => label)
          .join(" · ")}
        {!contest.timed && contest.scoring === "speed" && ". Units are of modelled cost, not time."}
      </p>
    </>
  );
}

export function Board({ contest }: { contest: Contest }) {
  const { id, phase, frozen, power } = contest;
  const [offset, setOffset] = useState(0);
  const [asPublic, setAsPublic] = useState(false);
  const scoreboard = useResource(contestsApi.scoreboard, id, offset, asPublic);
  useInterval(scoreboard.reload, REFRESH_MS);
  useReloadWith(contest, scoreboard);

  if (phase === "upcoming") return <Empty icon="bars" title="The board opens at the start" />;
  return (
    <div class="stack">
      {power !== "none" && (
        <div class="row">
          <span class="grow">
            {frozen && (
              <Check label="Show what entrants see" on={asPublic} onChange={setAsPublic} />
            )}
          </span>
          <a class="button" href={contestsApi.exportAddress(id)} download>
            <Icon name="download" />
            Export as CSV
          </a>
        </div>
      )}
      <Loaded from={scoreboard}>
        {(board) =>
          board.total === 0 ? (
            <Empty icon="bars" title="Nobody is on the board" />
          ) : (
            <>
              <ErrorNotice error={scoreboard.error} />
              <Standings contest={contest} board={board} />
              <Pager
                offset={offset}
                shown={board.rows.length}
                total={board.total}
                onChange={setOffset}
              />
            </>
          )
        }
      </Loaded>
    </div>
  );
}
