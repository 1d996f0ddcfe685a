import { useRef, useState } from "preact/hooks";
import { contestsApi } from "../../api/contests";
import type { Roster } from "../../api/types";
import { Icon } from "../../components/icon";
import { Section } from "../../components/page";
import { SkippedLines } from "../../components/skipped";
import { ErrorNotice, Notice } from "../../components/states";
import { Table } from "../../components/table";
import { TextArea } from "../../components/textarea";
import { readSource } from "../../editor/files";
import { useAction } from "../../lib/async";
import { plural } from "../../lib/format";
import type { LiveContest } from "./live";

const MAX_BYTES = 256 * 1024;

const people = ({ added }: Roster) => plural(added.length, "person", "people");

function Preview({ roster, teams }: { roster: Roster; teams: boolean }) {
  const { added, skipped } = roster;
  return (
    <>
      {added.some(({ team }) => team?.includes("\uFFFD")) && (
        <Notice tone="warn">Some letters were lost. Save the file as “CSV UTF-8”.</Notice>
      )}
      {added.length > 0 && (
        <div class="capped">
          <Table
            label="To be added"
            rows={added}
            columns={[
              { title: "To be added", cell: ({ user }) => user },
              teams && { title: "Team", class: "name", cell: ({ team }) => team },
            ]}
          />
        </div>
      )}
      <SkippedLines lines={skipped} />
    </>
  );
}

export function RosterSection({ contest: { id, team_size }, reload }: LiveContest) {
  const picker = useRef<HTMLInputElement>(null);
  const [csv, setCsv] = useState("");
  const [checked, setChecked] = useState<{ csv: string; roster: Roster }>();
  const [added, setAdded] = useState<Roster>();
  const { busy, error, run } = useAction();
  const preview = checked?.csv === csv ? checked.roster : undefined;
  const teams = team_size > 1;

  async function check(text: string) {
    setCsv(text);
    setAdded(undefined);
    setChecked({ csv: text, roster: await contestsApi.addRoster(id, text, true) });
  }

  async function add() {
    setAdded(await contestsApi.addRoster(id, csv, false));
    setChecked(undefined);
    setCsv("");
    reload();
  }

  return (
    <Section
      title="Add from a roster"
      lead={`One account's name on each line${teams ? ", then its team" : ""}; or a spreadsheet with ${teams ? "columns headed user and team" : "a column headed user"}. You see what it would do first.`}
    >
      <TextArea
        label="Roster"
        class="mono"
        spellcheck={false}
        placeholder={teams ? "user,team" : "user"}
        value={csv}
        onInput={({ currentTarget }) => setCsv(currentTarget.value)}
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
      {preview && <Preview roster={preview} teams={teams} />}
      {added && <Notice tone="good">{people(added)} added.</Notice>}
      <ErrorNotice error={error} />
      <div class="row">
        <button
          class="primary"
          disabled={!csv.trim() || preview?.added.length === 0}
          aria-disabled={busy}
          onClick={() => busy || run(preview ? add : () => check(csv))}
        >
          {preview ? `Add ${people(preview)}` : "Check"}
        </button>
        <button onClick={() => picker.current?.click()}>
          <Icon name="upload" />
          Open a CSV file
        </button>
      </div>
    </Section>
  );
}
