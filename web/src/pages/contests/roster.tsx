import { useState } from "preact/hooks";
import { contestsApi } from "../../api/contests";
import type { Roster } from "../../api/types";
import { ListImport } from "../../components/list-import";
import { Section } from "../../components/page";
import { SkippedLines } from "../../components/skipped";
import { Notice } from "../../components/states";
import { plural } from "../../lib/format";
import type { LiveContest } from "./live";

const people = (count: number) => plural(count, "person", "people");

export function RosterSection({ contest: { id, team_size }, reload }: LiveContest) {
  const [done, setDone] = useState<Roster>();
  const teams = team_size > 1;
  return (
    <Section
      title="Add from a roster"
      lead={`An account's name or a person's address on each line${teams ? ", then its team" : ""}; or cells from a spreadsheet. You see how it is read, and choose the columns, before anybody is added.`}
    >
      <ListImport
        label="Roster"
        roles={teams ? ["user", "team"] : ["user"]}
        action={(count) => `Add ${people(count)}`}
        send={(csv, options) => {
          setDone(undefined);
          return contestsApi.addRoster(id, csv, options);
        }}
        onDone={(roster) => {
          setDone(roster);
          reload();
        }}
      />
      {done && (
        <Notice tone="good">
          {people(done.added.length)} added.
          {done.reserved.length > 0 &&
            ` ${plural(done.reserved.length, "place")} held for people with no account yet.`}
        </Notice>
      )}
      {done && <SkippedLines lines={done.skipped} />}
    </Section>
  );
}
