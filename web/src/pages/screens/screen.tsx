// One screen, as its staff see it.
import { useState } from "preact/hooks";
import { screensApi } from "../../api/screens";
import type { Candidate, Screen } from "../../api/types";
import { AuditLog } from "../../components/audit";
import { ConfirmButton } from "../../components/form";
import { MembersOnly, Page, Section } from "../../components/page";
import { ChangedProblems, RejudgeSection } from "../../components/rejudge";
import { Similarity } from "../../components/similarity";
import { Loaded, Notice } from "../../components/states";
import { Tabs, chooseTab } from "../../components/tabs";
import { useInterval, useResource } from "../../lib/async";
import { plural } from "../../lib/format";
import { navigate, useQuery } from "../../lib/router";
import { Calibration } from "./calibration";
import { Candidates } from "./candidates";
import { BlindSwitch, period, screenPath, useBlind } from "./labels";
import { TemplateForm } from "./template";

const REFRESH_MS = 5000;
const REVIEWER_TABS = {
  candidates: "Candidates",
  calibration: "Calibration",
  similar: "Similarity",
};
const TABS = { ...REVIEWER_TABS, settings: "Settings", audit: "Audit log" };

function Settings(props: { screen: Screen; candidates: Candidate[]; onChange: () => void }) {
  const { screen, candidates, onChange } = props;
  const [saved, setSaved] = useState<Screen>();
  const locked = candidates.some(({ started_ms, preview }) => started_ms && !preview);
  const save = (settings: object) =>
    screensApi.change(screen.id, settings).then(setSaved).then(onChange);
  return (
    <div class="stack">
      <Section
        title="Template"
        lead="Once a candidate has started, the problems and the device are fixed. Those who have started keep their time."
      >
        <TemplateForm
          key={saved?.now_ms}
          action="Save"
          screen={saved ?? screen}
          locked={locked}
          onSave={save}
        />
        {saved && <Notice tone="good">The template is saved.</Notice>}
      </Section>
      <RejudgeSection
        scope={screenPath(screen.id)}
        problems={screen.problems ?? []}
        onApplied={onChange}
      />
      <Section title="Copy" lead="A new screen starts with these settings, and no candidates.">
        <div class="row">
          <a class="button" href={`/screens/new?from=${screen.id}`}>
            Copy this screen
          </a>
        </div>
      </Section>
      <Section
        title="Erasure"
        lead={`Each candidate is erased ${plural(screen.retention_days, "day")} after their end. To erase one sooner, open them from the table.`}
      >
        <div class="row">
          <ConfirmButton
            danger
            action="Delete the screen"
            title={`Delete ${screen.title}?`}
            onSubmit={() => screensApi.remove(screen.id).then(() => navigate("/screens"))}
          >
            <p>All its candidates are erased, with their code and notes. This cannot be undone.</p>
          </ConfirmButton>
        </div>
      </Section>
    </div>
  );
}

function Overview({ screen, onChange }: { screen: Screen; onChange: () => void }) {
  const { id, problems = [], power } = screen;
  const [blind] = useBlind();
  const [wanted, setTab] = useQuery("tab");
  const tabs = (power === "manage" ? TABS : REVIEWER_TABS) as typeof TABS;
  const tab = chooseTab(tabs, wanted);
  const status = useResource(screensApi.candidates, id, blind);
  useInterval(status.reload, REFRESH_MS);

  const panels = {
    candidates: <Candidates screen={screen} status={status} />,
    calibration: <Calibration screen={screen} status={status} onTick={onChange} />,
    similar: <Similarity scope={screenPath(id)} problems={problems} blind={blind} />,
    settings: (
      <Settings screen={screen} candidates={status.data?.candidates ?? []} onChange={onChange} />
    ),
    audit: <AuditLog scope={screenPath(id)} blind={blind} />,
  };
  const device = screen.timed ? screen.device : "the emulator";
  return (
    <Page
      title={screen.title}
      lead={`${plural(problems.length, "problem")} in ${period(screen.duration_ms)}, on ${device}.`}
      actions={<BlindSwitch forced={screen.blind && power !== "manage"} />}
    >
      <ChangedProblems problems={problems} where="Settings" />
      <Tabs label="Screen" tabs={tabs} selected={tab} onSelect={setTab}>
        {panels[tab]}
      </Tabs>
    </Page>
  );
}

function Fetched({ id }: { id: string }) {
  const screen = useResource(screensApi.screen, id);
  return (
    <Loaded from={screen}>{(data) => <Overview screen={data} onChange={screen.reload} />}</Loaded>
  );
}

export function ScreenPage({ id }: { id: string }) {
  return (
    <MembersOnly to="see this screen">
      <Fetched id={id} />
    </MembersOnly>
  );
}
