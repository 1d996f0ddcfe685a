// What a change would do to the standings, shown before it is made.
import { render } from "preact";
import type { Consequences, RankChange } from "../api/types";
import { count, plural } from "../lib/format";
import { adoptStyles } from "../lib/styles";
import styles from "./consequences.lazy.css";
import { Dialog } from "./form";
import { Status } from "./labels";
import { Notice } from "./states";
import { Table, type Column } from "./table";

adoptStyles(styles);

function Move({ of: { rank_before, rank_after } }: { of: RankChange }) {
  if (!rank_after) return <Status icon="cross" tone="bad" children="Off the board" />;
  if (!rank_before) return <Status icon="check" tone="good" children="Back on the board" />;
  const places = rank_before - rank_after;
  if (places === 0) return <span class="muted">None</span>;
  return (
    <Status icon={places > 0 ? "send" : "down"} tone={places > 0 ? "good" : "bad"}>
      {`${places > 0 ? "Up" : "Down"} ${Math.abs(places)}`}
    </Status>
  );
}

export function RankChanges({ ranks }: { ranks: RankChange[] }) {
  function column(title: string, key: "rank" | "points" | "penalty_minutes" | "entries") {
    const cell = (row: RankChange) => {
      const [before, after] = (["before", "after"] as const).map((side) =>
        row[`rank_${side}`] ? count(row[`${key}_${side}`]) : "–",
      );
      return before === after ? <span class="muted">{before}</span> : `${before} → ${after}`;
    };
    const differs = ranks.some((row) => row[`${key}_before`] !== row[`${key}_after`]);
    return (differs || key === "rank") && ({ title, class: "number", cell } as Column<RankChange>);
  }
  if (ranks.length === 0) return null;
  return (
    <Table
      label="Rank changes"
      rows={ranks}
      columns={[
        { title: "Name", class: "entrant", cell: ({ name }) => name },
        column("Rank", "rank"),
        { title: "Move", class: "tight optional", cell: (row) => <Move of={row} /> },
        column("Score", "points"),
        column("Minutes", "penalty_minutes"),
        column("Entries that count", "entries"),
      ]}
    />
  );
}

/** Resolves to whether the person wants to go ahead. */
export function askToConfirm({ warnings, ranks }: Consequences): Promise<boolean> {
  const host = document.body.appendChild(document.createElement("div"));
  return new Promise((resolve) => {
    const answer = (agreed: boolean) => () => {
      resolve(agreed);
      render(null, host);
      host.remove();
    };
    const title =
      ranks.length > 0 ? `This changes ${plural(ranks.length, "standing")}` : "Are you sure?";
    render(
      <Dialog title={title} onClose={answer(false)}>
        <div class="stack capped consequences">
          {warnings.map((warning) => (
            <Notice key={warning} tone="warn">
              {warning}
            </Notice>
          ))}
          <RankChanges ranks={ranks} />
          <div class="row">
            <button class="danger" onClick={answer(true)}>
              Go ahead
            </button>
            <button autofocus onClick={answer(false)}>
              Change nothing
            </button>
          </div>
        </div>
      </Dialog>,
      host,
    );
  });
}
