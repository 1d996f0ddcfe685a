import { useState } from "preact/hooks";
import { api } from "../../api";
import type { Baseline, Board, Entry, Leaderboard } from "../../api/types";
import { Select } from "../../components/form";
import { Icon } from "../../components/icon";
import { Person, SubmissionLink, Time, When } from "../../components/labels";
import { lazy } from "../../components/lazy";
import { Pager } from "../../components/page";
import {
  Confirming,
  Score,
  libraryName,
  rankText,
  useWhileConfirming,
} from "../../components/placing";
import { Empty, Loaded, Notice } from "../../components/states";
import { Table, withOwnRow } from "../../components/table";
import { useResource } from "../../lib/async";
import { plural } from "../../lib/format";
import { useQuery } from "../../lib/router";

const RecordPlot = lazy(async () => (await import("../../plots/records")).RecordPlot);

type Row = Entry | Baseline;
const isEntry = (row: Row): row is Entry => "user" in row;
const ofEntry =
  <T,>(cell: (entry: Entry) => T) =>
  (row: Row) =>
    isEntry(row) && cell(row);

/** The baseline is on every page, before the first entry that is no faster. */
function rowsOf(page: Leaderboard): Row[] {
  const entries = withOwnRow(page);
  const { baseline } = page;
  if (!baseline) return entries;
  const ahead = entries.filter(({ time_us = 0 }) => time_us < baseline.time_us).length;
  return [...entries.slice(0, ahead), baseline, ...entries.slice(ahead)];
}

function Name({ of: row }: { of: Row }) {
  return isEntry(row) ? (
    <>
      <Person name={row.user} /> {row.confirming && <Confirming />}
    </>
  ) : (
    <>
      <span class="muted" title={libraryName(row)}>
        {row.name}
      </span>{" "}
      <span class="tag">baseline</span>
    </>
  );
}

function Entries({ board, page }: { board: Board; page: Leaderboard }) {
  const best = page.leader_us ?? page.leader_cost;
  return (
    <Table
      label="Leaderboard"
      rows={rowsOf(page)}
      rowKey={(row) => (isEntry(row) ? row.user : "")}
      highlight={(row) => isEntry(row) && row.user === page.me?.user}
      columns={[
        { title: best ? "Rank" : "Order", class: "number", cell: ofEntry(rankText) },
        { title: "Name", class: "name", cell: (row) => <Name of={row} /> },
        best !== undefined && {
          title: board.timed ? "Time" : "Modelled cost",
          class: "number",
          cell: (row) => (isEntry(row) ? <Score of={row} /> : <Time us={row.time_us} />),
        },
        best !== undefined && {
          title: "× best",
          class: "number muted optional",
          cell: (row) => {
            const score = row.time_us ?? (row as Entry).cost;
            return score && (score / best).toFixed(2);
          },
        },
        {
          title: "When",
          class: "number muted optional",
          cell: ofEntry(({ created_ms }) => <When ms={created_ms} />),
        },
        {
          title: "Entry",
          class: "number",
          cell: ofEntry(({ submission, published }) => (
            <>
              {published && <Icon name="code" label="Source published" />}{" "}
              <SubmissionLink id={submission} />
            </>
          )),
        },
      ]}
    />
  );
}

function CarryOver({ board, page }: { board: Board; page: Leaderboard }) {
  const { waiting, my_carry_over: mine } = page;
  return (
    <>
      {board.superseded && (
        <Notice tone="warn">
          {board.current
            ? "This board is of a version of CUDA or a cost model that the site no longer uses."
            : "This board is of an earlier version of the problem."}
        </Notice>
      )}
      {waiting && (
        <Notice>
          {plural(waiting, "person is", "people are")} waiting to be carried over to{" "}
          {board.superseded ? "a new" : "this"} board{mine?.waiting && ", including you"}. The site
          judges their entries again in the background, and they keep their points meanwhile.
        </Notice>
      )}
      {mine?.dropped_out && (
        <Notice tone="warn">
          Your entry <SubmissionLink id={mine.dropped_out.submission} /> failed when it was judged
          again, so it is not on this board. Open it to see why.
        </Notice>
      )}
    </>
  );
}

export function BoardTab({ slug }: { slug: string }) {
  const [boardId, setBoardId] = useQuery("board");
  const [offset, setOffset] = useState(0);
  const leaderboard = useResource(api.leaderboard, slug, boardId, offset);
  const waiting = leaderboard.data?.waiting;
  const confirming = leaderboard.data?.entries.some((entry) => entry.confirming);
  useWhileConfirming(confirming === true || waiting !== undefined, leaderboard.reload);

  function content(page: Leaderboard) {
    const { board, boards, entries, total } = page;
    if (!board) {
      return (
        <Empty icon="bars" title="Nobody has solved this yet">
          <p>The first accepted submission opens the board.</p>
        </Empty>
      );
    }
    return (
      <div class="stack">
        <div class="row spread">
          <Select
            label="Board"
            value={String(board.id)}
            options={boards.map(({ id, label }) => [String(id), label])}
            onChange={(id) => {
              setOffset(0);
              setBoardId(id);
            }}
          />
          <span class="muted">{plural(total, "person", "people")}</span>
        </div>
        {!board.timed && (
          <Notice>
            {board.cost_model
              ? "The emulator measures no time, so a modelled cost ranks this board."
              : "The emulator checks answers but measures no time, so this is the order of solving."}
          </Notice>
        )}
        <CarryOver board={board} page={page} />
        <Entries board={board} page={page} />
        {board.timed && total > 1 && (
          <p class="muted small">
            The first three are timed again, side by side. Times that differ only by noise share a
            rank (=).
          </p>
        )}
        <Pager offset={offset} shown={entries.length} total={total} onChange={setOffset} />
        {(board.timed || board.cost_model) && (
          <RecordPlot key={`${confirming} ${waiting}`} slug={slug} board={board.id} />
        )}
      </div>
    );
  }

  return <Loaded from={leaderboard}>{content}</Loaded>;
}
