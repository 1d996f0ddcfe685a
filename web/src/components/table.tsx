import type { ComponentChildren } from "preact";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /** Any of: "number", "tight", "muted", "optional" (left out on a phone) and "untitled". */
  class?: string;
}

interface Props<Row> {
  label: string;
  rows: Row[];
  /** A column that does not apply may be given as false. */
  columns: (Column<Row> | false)[];
  rowKey?: (row: Row) => string | number;
  highlight?: (row: Row) => boolean;
}

export function Table<Row>({ label, rows, rowKey, highlight, ...props }: Props<Row>) {
  const columns = props.columns.filter((column) => column !== false);
  return (
    <div class="table" role="group" aria-label={label} tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.title} class={column.class} scope="col">
                <span>{column.title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey?.(row) ?? index} aria-current={highlight?.(row) || undefined}>
              {columns.map((column) => (
                <td key={column.title} class={column.class}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A page of a ranking, with one's own row added if it is on another page. */
export function withOwnRow<Row extends { user: string; rank: number }>(page: {
  entries: Row[];
  me?: Row;
}): Row[] {
  const { entries, me } = page;
  if (!me || entries.some(({ user }) => user === me.user)) return entries;
  return [...entries, me].sort((a, b) => a.rank - b.rank);
}
