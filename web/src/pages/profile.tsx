import { api } from "../api";
import type { UserProfile } from "../api/types";
import { Device, Stat, SubmissionLink, When } from "../components/labels";
import { MEDALS, Medal } from "../components/medal";
import { Page } from "../components/page";
import { Score, rankText } from "../components/placing";
import { Empty, Loaded } from "../components/states";
import { Table } from "../components/table";
import { useResource } from "../lib/async";
import { capitalised, count, plural } from "../lib/format";
import { paths } from "../lib/router";

const DAY_MS = 86_400_000;

// A column for each week and a row for each weekday, Monday first, in UTC as the server counts.
function Activity({ activity }: { activity: UserProfile["activity"] }) {
  const byDay = new Map(activity.map(({ day, submissions }) => [day, submissions]));
  const total = activity.reduce((sum, { submissions }) => sum + submissions, 0);
  const length = 51 * 7 + (new Date().getUTCDay() || 7);
  const days = Array.from({ length }, (_, index) =>
    new Date(Date.now() - (length - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
  const summary = `${plural(total, "submission")} on ${plural(byDay.size, "day")} in the last year`;
  return (
    <figure class="card stack activity">
      <figcaption class="muted">{summary}</figcaption>
      <div role="img" aria-label="Calendar of submissions">
        {days.map((day) => {
          const sent = byDay.get(day) ?? 0;
          const share = sent && Math.min(1, 0.3 + Math.log2(sent) / 6);
          return (
            <i
              key={day}
              style={{ "--share": share }}
              title={`${day}: ${plural(sent, "submission")}`}
            />
          );
        })}
      </div>
    </figure>
  );
}

function Solved({ solved }: { solved: UserProfile["solved"] }) {
  if (solved.length === 0) return <Empty icon="check" title="No problem solved yet" />;
  return (
    <Table
      label="Solved problems"
      rows={solved}
      columns={[
        { title: "Problem", cell: (row) => <a href={paths.problem(row.problem)}>{row.title}</a> },
        { title: "Device", class: "optional", cell: ({ board }) => <Device name={board.device} /> },
        solved.some(({ time_us, cost }) => time_us ?? cost) && {
          title: "Best",
          class: "number",
          cell: (row) => <Score of={row} />,
        },
        solved.some(({ medal, copied }) => medal ?? copied) && {
          title: "Medal",
          class: "tight",
          cell: (row) => <Medal of={row} />,
        },
        {
          title: "Place",
          class: "number",
          cell: (row) => (row.copied ? "–" : `${rankText(row)} of ${count(row.people)}`),
        },
        {
          title: "When",
          class: "number muted optional",
          cell: (row) => <When ms={row.created_ms} />,
        },
        { title: "Entry", class: "number", cell: (row) => <SubmissionLink id={row.submission} /> },
      ]}
    />
  );
}

export function ProfilePage({ name }: { name: string }) {
  const profile = useResource(api.profile, name);
  const user = profile.data?.user;
  const lead = user && (
    <>
      Joined <When ms={user.created_ms} />
      {user.role === "admin" && " · admin"}
    </>
  );
  return (
    <Page title={user?.name ?? name} lead={lead}>
      <Loaded from={profile}>
        {({ standings, solved, activity }) => (
          <>
            <dl class="stats">
              <Stat label="Rank" value={standings ? count(standings.rank) : "–"} />
              <Stat label="Points" value={count(Math.round(standings?.points ?? 0))} />
              <Stat label="Solved" value={count(standings?.solved ?? 0)} />
              <Stat label="Records" value={count(standings?.records ?? 0)} />
              {MEDALS.map((medal) => (
                <Stat
                  key={medal}
                  label={capitalised(medal)}
                  value={count(solved.filter((row) => row.medal === medal).length)}
                />
              ))}
            </dl>
            <Activity activity={activity} />
            <Solved solved={solved} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
