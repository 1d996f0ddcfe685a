// A problem's revisions, where it is used, its authors, and what can be done with it whole.
import { useState } from "preact/hooks";
import { authoringApi } from "../../api/authoring";
import { eventsApi } from "../../api/events";
import type { OwnProblem, ProblemUse, Revision } from "../../api/types";
import { ConfirmButton, Field } from "../../components/form";
import { When } from "../../components/labels";
import { Table } from "../../components/table";
import { navigate, paths } from "../../lib/router";
import { useStore } from "../../lib/store";
import { ArchiveField } from "./archive";
import type { Draft } from "./draft";

const lossOf = ({ unpublished }: OwnProblem) =>
  unpublished && (
    <p>The draft's unpublished changes will be lost. Download it first to keep them.</p>
  );

export function Revisions({ draft }: { draft: Draft }) {
  const { problem } = useStore(draft.state);
  const { slug, revisions, events, revision } = problem;
  if (revisions.length === 0) return <p class="muted">Nothing has been published yet.</p>;
  const actions = ({ number, digest }: Revision) => (
    <div class="row">
      {digest !== problem.digest && !problem.in_folder && (
        <ConfirmButton
          action="Restore"
          title={`Make revision ${number} the draft?`}
          onSubmit={() => draft.perform((now) => authoringApi.restore(slug, number, now.digest))}
        >
          {lossOf(problem)}
        </ConfirmButton>
      )}
      <a class="button" href={authoringApi.archiveAddress(slug, number)} download>
        Download
      </a>
    </div>
  );
  const event = ({ kind, id, title }: ProblemUse) =>
    id ? <a href={`/${kind}s/${id}`}>{title}</a> : `Another organiser's ${kind}`;
  return (
    <div class="stack">
      <Table
        label="Revisions"
        rows={revisions}
        rowKey={({ number }) => number}
        columns={[
          { title: "Revision", class: "tight", cell: ({ number }) => number },
          {
            title: "Version",
            class: "mono muted optional",
            cell: (row) => row.version.slice(0, 8),
          },
          { title: "By", cell: ({ user, from_folder }) => (from_folder ? "The folder" : user) },
          { title: "When", class: "muted", cell: ({ created_ms }) => <When ms={created_ms} /> },
          { title: "Actions", class: "number untitled", cell: actions },
        ]}
      />
      {events.length > 0 && (
        <Table
          label="Used in"
          rows={events}
          columns={[
            { title: "Used in", cell: event },
            {
              title: "Revision",
              cell: ({ kept_revision }) =>
                kept_revision ? `Keeps ${kept_revision} until a rejudge` : revision,
            },
          ]}
        />
      )}
    </div>
  );
}

export function Manage({ draft }: { draft: Draft }) {
  const { problem } = useStore(draft.state);
  const { slug, authors, in_folder, revision } = problem;
  const [archive, setArchive] = useState<Blob>(new Blob());
  const andRead = (work: () => Promise<unknown>) =>
    draft.perform(() => work().then(() => authoringApi.read(slug)));
  return (
    <div class="stack manage">
      <h2>Authors</h2>
      <p>
        Only {new Intl.ListFormat("en-GB").format([...authors, "admins"])} can read and change the
        files. While it is private, only they and the staff of its contests and screens can use it.
      </p>
      <div class="row">
        <ConfirmButton
          action="Set the authors"
          title="Authors"
          onSubmit={(field) =>
            andRead(() => authoringApi.setAuthors(slug, field("names").match(/[^\s,]+/g) ?? []))
          }
        >
          <Field
            label="Names"
            name="names"
            required={false}
            defaultValue={authors.join(", ")}
            hint="Organisers' accounts, with commas between."
          />
        </ConfirmButton>
      </div>
      <h2>Files</h2>
      <div class="row">
        <a class="button" href={authoringApi.archiveAddress(slug)} download>
          Download the draft
        </a>
        {!in_folder && (
          <ConfirmButton
            action="Replace the draft"
            title="Replace the draft with an archive"
            onSubmit={() => draft.perform((now) => authoringApi.upload(slug, archive, now.digest))}
          >
            <ArchiveField onChosen={setArchive} />
            {lossOf(problem)}
          </ConfirmButton>
        )}
      </div>
      <h2>On the site</h2>
      <p>
        {!revision || problem.withdrawn ? (
          "It is not on the site until it is published."
        ) : (
          <>
            <a href={paths.problem(slug)}>Its page</a> is{" "}
            {problem.private ? "private, until a contest or a screen that has it begins" : "public"}
            .
          </>
        )}
      </p>
      {problem.private && (
        <div class="row">
          {revision && !problem.withdrawn && (
            <ConfirmButton
              action="Open for practice"
              title={`Open ${slug} for practice?`}
              onSubmit={() => andRead(() => eventsApi.openProblem(slug))}
            >
              <p>Everybody will be able to read and solve it. This cannot be undone.</p>
            </ConfirmButton>
          )}
          {!in_folder && (
            <ConfirmButton
              action="Delete the problem"
              title={`Delete ${slug}?`}
              danger
              onSubmit={() => authoringApi.remove(slug).then(() => navigate("/authoring"))}
            >
              <p>Its draft and every revision go for good.</p>
            </ConfirmButton>
          )}
        </div>
      )}
    </div>
  );
}
