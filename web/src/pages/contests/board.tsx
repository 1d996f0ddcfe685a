import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { contestsApi } from "../../api/contests";
import type { Cell, Contest, Row, Scoreboard } from "../../api/types";
import { problemLetter } from "../../components/problem-name";
import { Check } from "../../components/form";
import { Icon } from "../../components/icon";
import { Status } from "../../components/labels";
import { Pager } from "../../components/page";
import { costText } from "../../components/placing";
import { points } from "../../components/rejudge";
import { Empty, ErrorNotice, Loaded, Notice } from "../../components/states";
import { useInterval, useResource } from "../../lib/async";
import { count, duration, percent, plural } from "../../lib/format";
import { paths } from "../../lib/router";
import { adoptStyles } from "../../lib/styles";
import styles from "./board.lazy.css";
import { contestPath, moment, problemOptions } from "./labels";
import { useReloadWith } from "./live";

adoptStyles(styles);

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
    bySpeed && cell.best && (timed ? "fastest" : "lowest"),
    cell.first && "first",
    cell.final?.tied && "tie",
  ];
  return [
    <Status icon="check" tone="good" children={headline} />,
    [bySpeed ? describeTime(cell) : tries, ...marks].filter(Boolean).join(" · "),
  ];
}

function toneOf({ solved, first, pending, attempts }: Cell): string {
  if (solved) return first ? "solved first" : "solved";
  if (pending > 0) return "pending";
  return attempts > 0 ? "failed" : "";
}

/** `own` is for the caller's result, whose submission they can read. */
export function CellView({ cell, contest, own }: { cell?: Cell; contest: Contest; own: boolean }) {
  if (!cell) return null;
  const [headline, detail] = describe(cell, contest);
  if (!headline && cell.pending === 0) return <span class="score muted">–</span>;
  const readable = (own || contest.power !== "none") && cell.submission;
  return (
    <span class={`score ${toneOf(cell)}`}>
      {readable ? <a href={paths.submission(readable)}>{headline}</a> : headline}
      {detail && <small>{detail}</small>}
      {cell.pending > 0 && <Status icon="clock" tone="warn" children={`${cell.pending} pending`} />}
    </span>
  );
}

function Name({ row: { entrant, name }, contest }: { row: Row; contest: Contest }) {
  if (contest.power !== "none") {
    return <a href={`${contestPath(contest.id)}?tab=submissions&entrant=${entrant}`}>{name}</a>;
  }
  // An account's name has no space, unlike what stands in for a deleted one.
  const isAccount = contest.team_size === 1 && !name.includes(" ");
  return isAccount ? <a href={paths.profile(name)}>{name}</a> : <>{name}</>;
}

function BoardTable({ contest, board }: { contest: Contest; board: Scoreboard }) {
  const bySpeed = contest.scoring === "speed";
  const labels = new Map(problemOptions(contest));
  return (
    <div class="table scoreboard" role="group" aria-label="Standings" tabIndex={0}>
      <table aria-label="Standings">
        <thead>
          <tr>
            <th class="number" scope="col">
              Rank
            </th>
            <th class="entrant" scope="col">
              {contest.team_size > 1 ? "Team" : "Name"}
            </th>
            <th class="number" scope="col">
              {bySpeed ? "Points" : "Solved"}
            </th>
            {!bySpeed && (
              <th class="number" scope="col">
                Minutes
              </th>
            )}
            {board.problems.map((slug, index) => (
              <th key={slug} class="result" scope="col">
                <a href={paths.problem(slug, contest.id)} title={labels.get(slug)}>
                  {problemLetter(index)}
                </a>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rowsOf(board).map((row) => {
            const own = row.entrant === board.me?.entrant;
            return (
              <tr key={row.entrant} aria-current={own || undefined}>
                <td class="number">{row.rank}</td>
                <td class="entrant">
                  <Name row={row} contest={contest} />
                </td>
                <td class="number">
                  <strong>{bySpeed ? points(row.points) : row.solved}</strong>
                </td>
                {!bySpeed && <td class="number">{count(row.penalty_minutes)}</td>}
                {row.cells.map((cell, index) => (
                  <td key={index} class="result" data-letter={problemLetter(index)}>
                    <CellView cell={cell} contest={contest} own={own} />
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
        <tfoot>
          <tr>
            <th class="entrant" scope="row" colSpan={bySpeed ? 3 : 4}>
              In all
            </th>
            {board.totals.map(({ solved, attempts }, index) => (
              <td key={index} class="result" data-letter={problemLetter(index)}>
                <span class="score">
                  {count(solved)} solved <small>{plural(attempts, "try", "tries")}</small>
                </span>
              </td>
            ))}
          </tr>
        </tfoot>
      </table>
    </div>
  );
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
      <BoardTable contest={contest} board={board} />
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
