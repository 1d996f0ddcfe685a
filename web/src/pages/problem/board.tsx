import { useState } from "preact/hooks";
import { api } from "../../api";
import type { Board, Entry, Leaderboard, Mark } from "../../api/types";
import { Select } from "../../components/form";
import { Icon } from "../../components/icon";
import { Person, SubmissionLink, When } from "../../components/labels";
import { LanguageTag } from "../../components/language-tag";
import { lazy } from "../../components/lazy";
import { MEDALS, Medal } from "../../components/medal";
import { Pager } from "../../components/page";
import {
  Confirming,
  Score,
  libraryName,
  rankText,
  scoreOf,
  scoreText,
  useWhileConfirming,
} from "../../components/placing";
import { Empty, Loaded, Notice } from "../../components/states";
import { Table, withOwnRow } from "../../components/table";
import { useResource } from "../../lib/async";
import { capitalised, plural } from "../../lib/format";
import { languageOptions } from "../../lib/language";
import { useQuery } from "../../lib/router";
import { useSession } from "../../lib/session";

const RecordPlot = lazy(async () => (await import("../../plots/records")).RecordPlot);

/** The start, the par or a baseline, which take no rank. */
interface Landmark extends Pick<Entry, "time_us" | "cost"> {
  name: string;
  tag: string;
  title?: string;
}

type Row = Entry | Landmark;
const isEntry = (row: Row): row is Entry => "user" in row;
const ofEntry =
  <T,>(cell: (entry: Entry) => T) =>
  (row: Row) =>
    isEntry(row) && cell(row);

function landmarksOf({ start, par, baseline }: Leaderboard): Landmark[] {
  const own = (mark: Mark, tag: string) => ({
    ...mark,
    tag,
    name: `${capitalised(mark.solution)} solution`,
  });
  return [
    par && own(par, "par"),
    baseline && { ...baseline, tag: "baseline", title: libraryName(baseline) },
    start && own(start, "start"),
  ].filter((row) => row !== undefined);
}

/** The landmarks are on every page, each before the first entry that is no faster. */
function rowsOf(page: Leaderboard): Row[] {
  const rows: Row[] = withOwnRow(page).slice();
  for (const landmark of landmarksOf(page).reverse()) {
    rows.splice(rows.filter((row) => scoreOf(row) < scoreOf(landmark)).length, 0, landmark);
  }
  return rows;
}

function Name({ of: row }: { of: Row }) {
  return isEntry(row) ? (
    <>
      <Person name={row.user} /> <LanguageTag of={row} />
      {row.language !== "cuda" && " "}
      <Medal of={row} />
      {row.medal && " "}
      {row.confirming && <Confirming />}
    </>
  ) : (
    <>
      <span class="muted" title={row.title}>
        {row.name}
      </span>{" "}
      <span class="tag">{row.tag}</span>
    </>
  );
}

function ParNote({ board, page: { par, par_pending } }: { board: Board; page: Leaderboard }) {
  if (!par) {
    return par_pending ? (
      <p class="muted small">The site is measuring the start and the par, between people's jobs.</p>
    ) : null;
  }
  return (
    <p class="row muted small">
      {MEDALS.map((medal) => (
        <span key={medal}>
          <Medal of={{ medal }} /> up to {scoreText(board, par.medals[medal] * scoreOf(par))}
        </span>
      ))}
    </p>
  );
}

function Entries({ board, page }: { board: Board; page: Leaderboard }) {
  const best = page.leader_us ?? page.leader_cost;
  const rows = rowsOf(page);
  const scored = rows.some((row) => row.time_us ?? row.cost);
  if (rows.length === 0) return null;
  return (
    <Table
      label="Leaderboard"
      rows={rows}
      rowKey={(row) => (isEntry(row) ? row.user : `(${row.tag})`)}
      highlight={(row) => isEntry(row) && row.user === page.me?.user}
      columns={[
        { title: scored ? "Rank" : "Order", class: "number", cell: ofEntry(rankText) },
        { title: "Name", class: "name", cell: (row) => <Name of={row} /> },
        scored && {
          title: board.timed ? "Time" : "Modelled cost",
          class: "number",
          cell: (row) => <Score of={row} />,
        },
        best !== undefined && {
          title: "× best",
          class: "number muted optional",
          cell: (row) => {
            const score = row.time_us ?? row.cost;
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
  const [language, setLanguage] = useQuery("language");
  const { languages } = useSession().site;
  const [offset, setOffset] = useState(0);
  const leaderboard = useResource(api.leaderboard, slug, boardId, language, offset);
  const waiting = leaderboard.data?.waiting;
  const confirming = leaderboard.data?.entries.some((entry) => entry.confirming);
  const changing = confirming === true || waiting !== undefined || leaderboard.data?.par_pending;
  useWhileConfirming(changing, leaderboard.reload);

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
          {(languages.length > 1 || language) && (
            <Select
              label="Show"
              value={language}
              options={[["", "All languages"], ...languageOptions(languages)]}
              onChange={(chosen) => {
                setOffset(0);
                setLanguage(chosen);
              }}
            />
          )}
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
        {total === 0 && <p class="muted">Nobody is on this board yet.</p>}
        <ParNote board={board} page={page} />
        {board.timed && total > 1 && (
          <p class="muted small">
            The first three are timed again, side by side. Times that differ only by noise share a
            rank (=).
          </p>
        )}
        <Pager offset={offset} shown={entries.length} total={total} onChange={setOffset} />
        {total > 0 && !language && (board.timed || board.cost_model) && (
          <RecordPlot key={`${confirming} ${waiting}`} slug={slug} board={board.id} />
        )}
      </div>
    );
  }

  return <Loaded from={leaderboard}>{content}</Loaded>;
}
