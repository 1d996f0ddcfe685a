// The site's own problems, and the ways to start one.
import { useState } from "preact/hooks";
import { api } from "../../api";
import { authoringApi } from "../../api/authoring";
import type { OwnProblem, OwnProblemSummary } from "../../api/types";
import { ConfirmButton, Field, Select } from "../../components/form";
import { When } from "../../components/labels";
import { Page } from "../../components/page";
import { Empty, Loaded } from "../../components/states";
import { Table } from "../../components/table";
import { useResource } from "../../lib/async";
import { navigate } from "../../lib/router";
import { OrganisersOnly } from "../contests/organisers";
import { ArchiveField } from "./archive";
import { SkippedPackages } from "./skipped";
import { Standing } from "./standing";

const pathOf = ({ slug }: { slug: string }) => `/authoring/${encodeURIComponent(slug)}`;
const open = (problem: OwnProblem) => navigate(pathOf(problem));

const slugField = (
  <Field
    label="Slug"
    name="slug"
    maxLength={64}
    hint="Its name in addresses, which cannot change: lower-case letters, digits and hyphens."
  />
);

function OriginalChoice(props: {
  own: OwnProblemSummary[];
  value: string;
  onChange: (slug: string) => void;
}) {
  const open = useResource(api.problems).data?.problems ?? [];
  const slugs = new Set([...props.own, ...open].map(({ slug }) => slug));
  const copies = [...slugs].map((slug) => [slug, `A copy of ${slug}`] as const);
  return <Select label="Start from" options={[["", "The template"], ...copies]} {...props} />;
}

function Starts({ own }: { own: OwnProblemSummary[] }) {
  const [original, setOriginal] = useState("");
  const [archive, setArchive] = useState<Blob>(new Blob());
  return (
    <div class="row">
      <ConfirmButton
        label="New problem"
        action="Create"
        title="New problem"
        primary
        onSubmit={(field) =>
          authoringApi.create(field("slug").trim(), original || undefined).then(open)
        }
      >
        {slugField}
        <OriginalChoice own={own} value={original} onChange={setOriginal} />
      </ConfirmButton>
      <ConfirmButton
        label="Upload an archive"
        action="Upload"
        title="Upload a problem"
        onSubmit={(field) => authoringApi.upload(field("slug").trim(), archive).then(open)}
      >
        {slugField}
        <ArchiveField onChosen={setArchive} />
      </ConfirmButton>
      <a class="button" href="/private-problems">
        All private problems
      </a>
    </div>
  );
}

function List({ problems }: { problems: OwnProblemSummary[] }) {
  if (problems.length === 0) {
    return (
      <Empty icon="code" title="You have written no problems">
        <p>A new one starts as a small problem that works. You change it into yours.</p>
      </Empty>
    );
  }
  return (
    <Table
      label="Your problems"
      rows={problems}
      rowKey={({ slug }) => slug}
      columns={[
        {
          title: "Problem",
          class: "name",
          cell: (row) => <a href={pathOf(row)}>{row.title || row.slug}</a>,
        },
        { title: "Slug", class: "mono muted optional", cell: ({ slug }) => slug },
        { title: "State", cell: (row) => <Standing of={row} /> },
        {
          title: "Authors",
          class: "muted optional",
          cell: ({ authors, in_folder }) =>
            in_folder ? "The server's folder" : authors.join(", "),
        },
        { title: "Edited", class: "muted optional", cell: (row) => <When ms={row.edited_ms} /> },
      ]}
    />
  );
}

function OwnProblems() {
  return (
    <Loaded from={useResource(authoringApi.list)}>
      {({ problems, skipped }) => (
        <>
          <SkippedPackages skipped={skipped} />
          <Starts own={problems} />
          <List problems={problems} />
        </>
      )}
    </Loaded>
  );
}

export function AuthoringPage() {
  return (
    <Page title="Your problems" lead="Write, verify and publish problems for contests and screens.">
      <OrganisersOnly>
        <OwnProblems />
      </OrganisersOnly>
    </Page>
  );
}
