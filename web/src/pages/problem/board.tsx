import { useState } from "preact/hooks";
import { api } from "../../api";
import type { Board, Leaderboard } from "../../api/types";
import { Select } from "../../components/form";
import { Icon } from "../../components/icon";
import { Person, SubmissionLink, Time, When } from "../../components/labels";
import { lazy } from "../../components/lazy";
import { Pager } from "../../components/page";
import { Empty, Loaded, Notice } from "../../components/states";
import { Table, withOwnRow } from "../../components/table";
import { useResource } from "../../lib/async";
import { plural } from "../../lib/format";
import { useQuery } from "../../lib/router";

const RecordPlot = lazy(async () => (await import("../../plots/records")).RecordPlot);

function Entries({ board, page }: { board: Board; page: Leaderboard }) {
  const leaderUs = page.entries.find(({ rank }) => rank === 1)?.time_us;
  return (
    <Table
      label="Leaderboard"
      rows={withOwnRow(page)}
      rowKey={({ user }) => user}
      highlight={({ user }) => user === page.me?.user}
      columns={[
        { title: board.timed ? "Rank" : "Order", class: "number", cell: ({ rank }) => rank },
        { title: "Name", class: "name", cell: ({ user }) => <Person name={user} /> },
        board.timed && { title: "Time", class: "number", cell: (e) => <Time us={e.time_us} /> },
        leaderUs !== undefined && {
          title: "× best",
          class: "number muted optional",
          cell: ({ time_us = 0 }) => (time_us / leaderUs).toFixed(2),
        },
        { title: "When", class: "number muted optional", cell: (e) => <When ms={e.created_ms} /> },
        {
          title: "Entry",
          class: "number",
          cell: ({ submission, published }) => (
            <>
              {published && <Icon name="code" label="Source published" />}{" "}
              <SubmissionLink id={submission} />
            </>
          ),
        },
      ]}
    />
  );
}

export function BoardTab({ slug }: { slug: string }) {
  const [boardId, setBoardId] = useQuery("board");
  const [offset, setOffset] = useState(0);
  const leaderboard = useResource(api.leaderboard, slug, boardId, offset);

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
            The emulator checks answers but measures no time, so this is the order of solving.
          </Notice>
        )}
        {!board.current && (
          <Notice tone="warn">This board is of an earlier version of the problem.</Notice>
        )}
        <Entries board={board} page={page} />
        <Pager offset={offset} shown={entries.length} total={total} onChange={setOffset} />
        {board.timed && <RecordPlot slug={slug} board={board.id} />}
      </div>
    );
  }

  return <Loaded from={leaderboard}>{content}</Loaded>;
}
