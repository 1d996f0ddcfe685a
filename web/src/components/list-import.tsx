// Taking in a list of people: paste or open it, see how each column and row is read, and only then
// make anything of it.
import { useRef, useState } from "preact/hooks";
import type { ListOptions } from "../api/events";
import type { Columns, PeopleList } from "../api/types";
import { readSource } from "../editor/files";
import { useAction } from "../lib/async";
import { capitalised, plural } from "../lib/format";
import { adoptStyles } from "../lib/styles";
import { Check, Select } from "./form";
import { Icon } from "./icon";
import { Status } from "./labels";
import styles from "./list-import.lazy.css";
import { ErrorNotice, Notice } from "./states";
import { TextArea } from "./textarea";

adoptStyles(styles);

const MAX_BYTES = 256 * 1024;
const ROLES = { ignored: "Not used", name: "Name", email: "Email", user: "Account", team: "Team" };

type Role = Columns[number];
type Row = PeopleList["rows"][number];

const isPerson = ({ header, skipped }: Row) => !header && !skipped;

function Outcome({ row }: { row: Row }) {
  if (row.header) return <span class="muted">Headings</span>;
  if (row.skipped) return <Status icon="cross" tone="bad" children={`Left out: ${row.skipped}`} />;
  const person = row.user
    ? [row.user, row.team].filter(Boolean).join(" in ")
    : [row.name, row.email].filter(Boolean).join(", ");
  return (
    <>
      <Status icon="check" tone="good" children={person} />
      {row.reserved && <Status icon="clock" tone="plain" children="No account yet" />}
      {row.duplicate && <Status icon="warning" tone="warn" children={capitalised(row.duplicate)} />}
    </>
  );
}

interface PreviewProps {
  list: PeopleList;
  roles: Role[];
  duplicates: boolean;
  onChange: (options: ListOptions) => void;
}

function Preview({
  list: { columns, header_line, doubt, rows },
  roles,
  duplicates,
  onChange,
}: PreviewProps) {
  const offered = [...roles, "ignored" as const].map((role) => [role, ROLES[role]] as const);
  const places = [...new Set([...rows.slice(0, 5).map(({ line }) => line), header_line])].filter(
    Boolean,
  );
  const skipped = rows.filter((row) => row.skipped).length;
  // Only a name can be made of several columns, so any other role moves.
  const choose = (column: number) => (role: string) => {
    const others = columns.map((old) => (old === role && role !== "name" ? "ignored" : old));
    onChange({ columns: others.with(column, role as Role) });
  };
  return (
    <>
      {doubt && (
        <Notice tone="warn">
          <div class="row">
            <span class="grow">Check the columns: {doubt}.</span>
            <button onClick={() => onChange({})}>They are right</button>
          </div>
        </Notice>
      )}
      {rows.some(({ cells }) => cells.join().includes("\uFFFD")) && (
        <Notice tone="warn">Some letters were lost. Save the file as “CSV UTF-8”.</Notice>
      )}
      <div class="row">
        <Select
          label="Headings"
          value={String(header_line)}
          options={[
            ["0", "No headings"],
            ...places.map((line) => [String(line), `Headings on line ${line}`] as const),
          ]}
          onChange={(line) => onChange({ header_line: Number(line) })}
        />
        {roles.includes("email") && rows.some((row) => row.duplicate?.includes("email")) && (
          <Check
            label="Invite repeated addresses too"
            on={duplicates}
            onChange={(on) => onChange({ duplicates: on })}
          />
        )}
        <span class="muted" role="status">
          {plural(rows.filter(isPerson).length, "person", "people")}, {plural(skipped, "row")} left
          out
        </span>
      </div>
      <div class="table people" role="group" aria-label="Preview" tabIndex={0}>
        <table aria-label="Preview">
          <thead>
            <tr>
              <th class="number" scope="col">
                Line
              </th>
              <th scope="col">Read as</th>
              {columns.map((role, index) => (
                <th key={index} scope="col">
                  <Select
                    label={`Column ${index + 1}`}
                    value={role}
                    options={offered}
                    onChange={choose(index)}
                  />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, place) => (
              <tr key={place}>
                <td class="number muted">{row.line}</td>
                <td class="outcome">
                  <Outcome row={row} />
                </td>
                {columns.map((role, index) => (
                  <td key={index} class={role === "ignored" ? "muted" : undefined}>
                    {row.cells[index]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

interface Props<Reply> {
  label: string;
  hint?: string;
  roles: Role[];
  /** Names the button that makes so many. */
  action: (people: number) => string;
  send: (text: string, options: ListOptions) => Promise<Reply>;
  onDone: (reply: Reply) => void;
}

export function ListImport<Reply extends { list?: PeopleList }>(props: Props<Reply>) {
  const picker = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [checked, setChecked] = useState<{
    text: string;
    list?: PeopleList;
    duplicates: boolean;
  }>();
  const { busy, error, run } = useAction();
  const { list, duplicates = false } = checked?.text === text ? checked : {};
  const layout = { columns: list?.columns, header_line: list?.header_line, duplicates };
  const people = list?.rows.filter(isPerson).length;

  async function check(given: string, options: ListOptions = {}) {
    setText(given);
    const reply = await props.send(given, { ...options, dry_run: true });
    setChecked({ text: given, list: reply.list, duplicates: options.duplicates ?? false });
  }

  async function make() {
    const reply = await props.send(text, layout);
    setText("");
    setChecked(undefined);
    props.onDone(reply);
  }

  return (
    <div class="stack import">
      <TextArea
        label={props.label}
        hint={props.hint}
        class="mono"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <input
        ref={picker}
        type="file"
        accept=".csv,.tsv,.txt"
        hidden
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) run(() => readSource(file, MAX_BYTES).then(check));
          currentTarget.value = "";
        }}
      />
      {list && (
        <Preview
          list={list}
          roles={props.roles}
          duplicates={duplicates}
          onChange={(change) => run(() => check(text, { ...layout, ...change }))}
        />
      )}
      <ErrorNotice error={error} />
      <div class="row">
        <button
          class="primary"
          disabled={!text.trim() || people === 0 || !!list?.doubt}
          aria-disabled={busy}
          onClick={() => busy || run(list ? make : () => check(text))}
        >
          {people === undefined ? "Check" : props.action(people)}
        </button>
        <button onClick={() => picker.current?.click()}>
          <Icon name="upload" />
          Open a CSV file
        </button>
      </div>
    </div>
  );
}
