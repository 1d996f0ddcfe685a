// The pane in which a draft's files are chosen and edited.
import { authoringApi } from "../../api/authoring";
import type { FileChange } from "../../api/types";
import { ConfirmButton, Field, Select } from "../../components/form";
import { Empty, Notice } from "../../components/states";
import { Diff } from "../../editor/diff";
import { Editor } from "../../editor/editor";
import { size } from "../../lib/format";
import { useQuery } from "../../lib/router";
import { useStore } from "../../lib/store";
import { conflictsOf, fileOf, type Draft } from "./draft";

// In the order in which they are written.
const REQUIRED = ["statement.md", "problem.json", "reference.cu"];

function Conflict({ draft, name }: { draft: Draft; name: string }) {
  const { problem } = useStore(draft.state);
  const theirs = fileOf(problem, name);
  return (
    <div class="stack conflict">
      <Notice tone="warn">
        While you edited {name}, it was {theirs ? "changed" : "deleted"} elsewhere. The draft was
        last saved by {problem.edited_by ?? "somebody else"}. Below is what yours would change.
      </Notice>
      <div class="row">
        <button onClick={() => draft.resolve(name, true)}>Keep mine</button>
        <button onClick={() => draft.resolve(name, false)}>Take theirs</button>
      </div>
      <Diff before={theirs?.text ?? ""} after={draft.text(name) ?? ""} unified />
    </div>
  );
}

function Content({ draft, name }: { draft: Draft; name: string }) {
  const state = useStore(draft.state);
  const text = draft.text(name);
  const onChange = state.problem.in_folder ? undefined : (to: string) => draft.edit(name, to);
  if (conflictsOf(state).includes(name)) return <Conflict draft={draft} name={name} />;
  if (text === undefined) {
    return (
      <Empty
        icon="chip"
        title={`A binary file of ${size(fileOf(state.problem, name)?.bytes ?? 0)}`}
      >
        <p>To replace it, upload an archive.</p>
      </Empty>
    );
  }
  return name.endsWith(".md") ? (
    <textarea
      aria-label="Source"
      value={text}
      readOnly={!onChange}
      onInput={(event) => onChange?.(event.currentTarget.value)}
    />
  ) : (
    <Editor label="Source" value={text} onChange={onChange} />
  );
}

export function Files({ draft }: { draft: Draft }) {
  const state = useStore(draft.state);
  const { problem, edits } = state;
  const [wanted, choose] = useQuery("file");
  const present = [...problem.files.map((file) => file.name), ...edits.keys()];
  const names = [...new Set([...REQUIRED.filter((one) => present.includes(one)), ...present])];
  const name = conflictsOf(state)[0] ?? (names.includes(wanted) ? wanted : (names[0] ?? ""));

  /** Adds a file, deletes the present one, or both. */
  async function change(added: string | undefined, deletes: boolean) {
    if (added && names.includes(added)) throw new Error(`There is a file ${added} already.`);
    await draft.perform((saved) => {
      const old = fileOf(saved, name);
      const changes: FileChange[] = deletes ? [{ name, base: old?.digest }] : [];
      if (added) changes.push({ name: added, text: deletes ? old?.text : "" });
      return authoringApi.change(saved.slug, changes);
    });
    choose(added ?? "");
  }

  const nameField = (usual: string) => (
    <Field
      label="Name"
      name="name"
      defaultValue={usual}
      hint="A solution is solutions/NAME.VERDICT.cu, as in solutions/no-tail.wrong_answer.cu."
    />
  );
  return (
    <div class="bench">
      <div class="toolbar files">
        <Select
          label="File"
          value={name}
          options={names.map((one) => [one, one])}
          onChange={choose}
        />
        {!problem.in_folder && (
          <ConfirmButton
            label="New file"
            action="Add"
            title="New file"
            onSubmit={(field) => change(field("name").trim(), false)}
          >
            {nameField("")}
          </ConfirmButton>
        )}
        {!problem.in_folder && !REQUIRED.includes(name) && (
          <>
            {draft.text(name) !== undefined && (
              <ConfirmButton
                action="Rename"
                title={`Rename ${name}`}
                onSubmit={(field) => change(field("name").trim(), true)}
              >
                {nameField(name)}
              </ConfirmButton>
            )}
            <ConfirmButton
              action="Delete file"
              title={`Delete ${name}?`}
              danger
              onSubmit={() => change(undefined, true)}
            />
          </>
        )}
      </div>
      <Content key={name} draft={draft} name={name} />
    </div>
  );
}
