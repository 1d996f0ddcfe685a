import { Select } from "../components/form";
import { HistoryTable } from "../components/history";
import { MembersOnly, Page } from "../components/page";
import { useQuery } from "../lib/router";

export function SubmissionsPage() {
  const [user] = useQuery("user");
  const [kind, setKind] = useQuery("kind");
  const kinds = (
    <Select
      label="Kind"
      value={kind}
      onChange={setKind}
      options={[
        ["", "Everything"],
        ["submit", "Submissions"],
        ["run", "Runs"],
        ["analyse", "Analyses"],
        ["inspect", "Inspections"],
        ["profile", "Profiles"],
        ["check", "Checks"],
        ["compare", "Comparisons"],
        ["play", "Playground"],
      ]}
    />
  );
  return (
    <Page title={user ? `Submissions of ${user}` : "Your submissions"} actions={kinds}>
      <MembersOnly to="see your submissions">
        <HistoryTable key={kind + user} filter={{ kind, user }} />
      </MembersOnly>
    </Page>
  );
}
