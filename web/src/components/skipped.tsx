import type { Skipped } from "../api/types";
import { capitalised, plural } from "../lib/format";
import { Notice } from "./states";
import { Table } from "./table";

/** The lines of a list of people that the server could not use, and why. */
export function SkippedLines({ lines }: { lines: Skipped[] }) {
  if (lines.length === 0) return null;
  return (
    <>
      <Notice tone="warn">{plural(lines.length, "line")} left out.</Notice>
      <Table
        label="Lines left out"
        rows={lines}
        columns={[
          { title: "Line", class: "number", cell: ({ line }) => line },
          { title: "Text", class: "mono name", cell: ({ text }) => text },
          { title: "Reason", cell: ({ reason }) => capitalised(reason) },
        ]}
      />
    </>
  );
}
