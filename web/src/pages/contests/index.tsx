import type { ComponentChildren } from "preact";
import { AuditLog } from "../../components/audit";
import { Device } from "../../components/labels";
import { Page } from "../../components/page";
import { ChangedProblems } from "../../components/rejudge";
import { Similarity } from "../../components/similarity";
import { Tabs, chooseTab } from "../../components/tabs";
import { plural } from "../../lib/format";
import { useQuery } from "../../lib/router";
import { Attempts } from "./attempts";
import { Board } from "./board";
import { Controls } from "./controls";
import { Entrants } from "./entrants";
import { ContestClock, contestPath, entrantCount } from "./labels";
import type { LiveContest } from "./live";
import { LoadedContest } from "./loaded";
import { Messages, News, useMessagesTitle } from "./messages";
import { Overview } from "./overview";

type Panel = [key: string, title: string, content: ComponentChildren];

function ContestTabs(live: LiveContest) {
  const { contest } = live;
  const staff = contest.power !== "none";
  const manages = contest.power === "manage";
  const scope = contestPath(contest.id);
  const messagesTitle = useMessagesTitle(live);
  const offered: (Panel | false)[] = [
    ["overview", "Overview", <Overview {...live} />],
    ["board", "Board", <Board contest={contest} />],
    (staff || !!contest.me) && ["submissions", "Submissions", <Attempts contest={contest} />],
    ["messages", messagesTitle, <Messages {...live} />],
    staff && ["entrants", "Entrants", <Entrants {...live} />],
    staff && [
      "similarity",
      "Similarity",
      <Similarity scope={scope} problems={contest.problems ?? []} />,
    ],
    manages && ["controls", "Controls", <Controls {...live} />],
    manages && ["audit", "Audit log", <AuditLog scope={scope} />],
  ];
  const panels = offered.filter((panel) => panel !== false);
  const tabs = Object.fromEntries(panels.map(([key, title]) => [key, title]));
  const [wanted, setTab] = useQuery("tab");
  const tab = chooseTab(tabs, wanted);
  return (
    <>
      <News {...live} />
      {staff && !contest.revealed && (
        <ChangedProblems problems={contest.problems} where="Controls" />
      )}
      <Tabs label="Contest" tabs={tabs} selected={tab} onSelect={setTab}>
        {panels.find(([key]) => key === tab)?.[2]}
      </Tabs>
    </>
  );
}

function ContestView(live: LiveContest) {
  const { contest } = live;
  const lead = (
    <>
      {plural(contest.problem_count, "problem")} · {entrantCount(contest)} ·{" "}
      <Device name={contest.device} />
    </>
  );
  const actions = (
    <>
      <span class="contest-clock">
        <ContestClock contest={contest} />
      </span>
      {contest.power === "manage" && (
        <a class="button" href={`${contestPath(contest.id)}/settings`}>
          Settings
        </a>
      )}
    </>
  );
  return (
    <Page title={contest.title} lead={lead} actions={actions}>
      <ContestTabs {...live} />
    </Page>
  );
}

export function ContestPage({ id }: { id: string }) {
  return <LoadedContest id={id}>{(live) => <ContestView {...live} />}</LoadedContest>;
}
