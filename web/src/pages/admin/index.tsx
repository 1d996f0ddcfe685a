import { api, refreshSession } from "../../api";
import type { Settings } from "../../api/types";
import { AuditLog } from "../../components/audit";
import { Select } from "../../components/form";
import { MembersOnly, Page, Section } from "../../components/page";
import { Empty, ErrorNotice } from "../../components/states";
import { Tabs, chooseTab } from "../../components/tabs";
import { useAction } from "../../lib/async";
import { useQuery } from "../../lib/router";
import { useSession } from "../../lib/session";
import { SkippedWarning } from "../authoring/skipped";
import { Invitations } from "./invitations";
import { LinkButton } from "./link";
import { Outbox } from "./outbox";
import { People } from "./people";
import { Queue } from "./queue";
import { DiskWarning, Storage } from "./storage";

function SignUp() {
  const { site } = useSession();
  const { error, run } = useAction();
  return (
    <Section
      title="Sign-up"
      lead={
        site.private
          ? "This site is private, so a new account takes an invitation, or a group at the provider."
          : "An invitation admits people whichever is chosen."
      }
    >
      <div class="row">
        {!site.private && (
          <Select
            label="Who may sign up"
            value={site.sign_up}
            options={[
              ["open", "Open to anybody"],
              ["invite", "By invitation only"],
            ]}
            onChange={(to) =>
              run(() =>
                api.changeSettings({ sign_up: to as Settings["sign_up"] }).then(refreshSession),
              )
            }
          />
        )}
        <LinkButton action="Invite somebody" title="Invitation" create={api.createInvitation} />
      </div>
      <ErrorNotice error={error} />
    </Section>
  );
}

const TABS = {
  people: "People",
  invitations: "Invitations",
  mail: "Mail",
  queue: "Judges and queue",
  settings: "Settings",
  audit: "Audit log",
};
const PANELS = {
  people: <People />,
  invitations: <Invitations />,
  mail: <Outbox />,
  queue: <Queue />,
  settings: (
    <div class="stack">
      <SignUp />
      <Storage />
    </div>
  ),
  audit: <AuditLog scope="/admin" />,
};

export function AdminPage() {
  const { user, site } = useSession();
  const [wanted, setTab] = useQuery("tab");
  const tab = chooseTab(TABS, wanted);
  return (
    <Page
      title="Admin"
      lead={`warpjudge ${site.version}. To disqualify or delete a submission, open it.`}
    >
      <MembersOnly to="manage this site">
        {user?.role === "admin" ? (
          <>
            <DiskWarning />
            <SkippedWarning />
            <Tabs label="Admin" tabs={TABS} selected={tab} onSelect={setTab}>
              {PANELS[tab]}
            </Tabs>
          </>
        ) : (
          <Empty icon="lock" title="Only admins can see this page" />
        )}
      </MembersOnly>
    </Page>
  );
}
