import { eventsApi } from "../../api/events";
import type { EventProblem } from "../../api/types";
import { ConfirmButton } from "../../components/form";
import { Page } from "../../components/page";
import { Empty, Loaded } from "../../components/states";
import { Table } from "../../components/table";
import { useResource } from "../../lib/async";
import { paths } from "../../lib/router";
import { OrganisersOnly } from "./organisers";

function PrivateProblems() {
  const installed = useResource(eventsApi.problems);
  const open = ({ slug, title }: EventProblem) => (
    <ConfirmButton
      action="Open for practice"
      title={`Open ${title} for practice?`}
      onSubmit={() => eventsApi.openProblem(slug).then(installed.reload)}
    >
      <p>Everybody will be able to read and solve it. This cannot be undone.</p>
    </ConfirmButton>
  );

  function content(problems: EventProblem[]) {
    if (problems.length === 0) {
      return (
        <Empty icon="lock" title="This site has no private problems">
          <p>
            Write or upload one under <a href="/authoring">Your problems</a>.
          </p>
        </Empty>
      );
    }
    return (
      <Table
        label="Private problems"
        rows={problems}
        rowKey={({ slug }) => slug}
        columns={[
          {
            title: "Problem",
            cell: ({ slug, title }) => <a href={paths.problem(slug)}>{title}</a>,
          },
          { title: "Slug", class: "mono muted optional", cell: ({ slug }) => slug },
          { title: "Actions", class: "number untitled", cell: open },
        ]}
      />
    );
  }

  return (
    <Loaded from={installed}>
      {({ problems }) => content(problems.filter((problem) => problem.private))}
    </Loaded>
  );
}

export function PrivateProblemsPage() {
  return (
    <Page
      title="Private problems"
      lead="Only staff see these, until a contest or a screen that has one begins."
    >
      <OrganisersOnly>
        <PrivateProblems />
      </OrganisersOnly>
    </Page>
  );
}
