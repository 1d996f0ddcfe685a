import { useMemo, useRef, useState } from "preact/hooks";
import { api, url } from "../api";
import { eventsApi } from "../api/events";
import type { Submission } from "../api/types";
import { ConfirmButton, Field, type Fields } from "../components/form";
import { KINDS, Person, When } from "../components/labels";
import { Page } from "../components/page";
import { Score } from "../components/placing";
import { Empty, Failed, Loading, Notice } from "../components/states";
import { Editor, marksOf, type EditorHandle } from "../editor/editor";
import type { Explained } from "../explain/kinds";
import { useResource } from "../lib/async";
import { useSubmission, type Followed } from "../lib/job";
import { LANGUAGES } from "../lib/language";
import { navigate, paths } from "../lib/router";
import { useUser } from "../lib/session";
import { ResultView } from "../result/view";
import { Download } from "../tools/download";

// How many earlier attempts of each kind are read in search of other code.
const EARLIER_TRIED = 6;

interface Props {
  submission: Submission;
  onChanged: () => void;
}

function NoteField({ note }: { note?: string }) {
  return (
    <label class="field">
      A note on how it works, if you like
      <textarea name="note" rows={6} defaultValue={note} />
    </label>
  );
}

function Publication({
  submission: { id, published, note, dropped_out, disqualified },
  onChanged,
}: Props) {
  const publish = (field: Fields) => api.publish(id, field("note")).then(onChanged);
  return published ? (
    <>
      {!dropped_out && !disqualified && (
        <ConfirmButton label="Edit the note" action="Save" title="Edit the note" onSubmit={publish}>
          <NoteField note={note} />
        </ConfirmButton>
      )}
      <ConfirmButton
        action="Withdraw"
        title="Withdraw this solution?"
        onSubmit={() => api.withdraw(id).then(onChanged)}
      >
        <p>Its source becomes private again, and its note is deleted. It stays on the board.</p>
      </ConfirmButton>
    </>
  ) : (
    <ConfirmButton action="Publish" title="Publish this solution" onSubmit={publish}>
      <p>Everybody who has solved the problem will be able to read it.</p>
      <NoteField />
    </ConfirmButton>
  );
}

function Moderation({ submission: { id, disqualified }, onChanged }: Props) {
  return disqualified ? (
    <ConfirmButton
      action="Reinstate"
      title="Put this back on the board?"
      onSubmit={() => eventsApi.reinstate(id, true).then(onChanged)}
    />
  ) : (
    <ConfirmButton
      danger
      action="Disqualify"
      title="Take this off the board"
      onSubmit={(field) => eventsApi.disqualify(id, field("reason"), true).then(onChanged)}
    >
      <Field label="Reason" name="reason" hint="The author will see it." />
    </ConfirmButton>
  );
}

function Removal({ submission: { id, user } }: Props) {
  // A candidate is no account, and has no history to go back to.
  const next = user.startsWith("Candidate ")
    ? "/screens"
    : `/submissions?user=${encodeURIComponent(user)}`;
  return (
    <ConfirmButton
      danger
      action="Delete"
      title="Delete this submission?"
      onSubmit={() => eventsApi.removeSubmission(id).then(() => navigate(next))}
    >
      <p>
        Its source and result go, and so does its place on a board or in a contest. This cannot be
        undone.
      </p>
    </ConfirmButton>
  );
}

// The nearest earlier attempt with other code. Submissions come first, as runs have no score.
async function findEarlier(id: number, problem: string, source: string) {
  for (const kind of ["submit", "run"]) {
    const { submissions } = await api.history({ problem, kind, before: id });
    for (const earlier of submissions.slice(0, EARLIER_TRIED)) {
      if ((await api.submission(earlier.id)).source !== source) return earlier.id;
    }
  }
  return undefined;
}

function DiffLink({ id, problem, source }: { id: number; problem: string; source: string }) {
  const earlier = useResource(findEarlier, id, problem, source).data;
  return earlier ? (
    <a class="button" href={paths.diff(earlier, id)}>
      Compare with #{earlier}
    </a>
  ) : null;
}

function Actions(props: Props) {
  const { id, problem, source, user: author, ranked, published, disqualified } = props.submission;
  const user = useUser();
  const own = user?.name === author;
  const editor = problem
    ? `${paths.problem(problem, props.submission.contest)}?tab=code&from=${id}`
    : `/playground?from=${id}`;
  return (
    <>
      {own && problem && source && props.submission.kind !== "compare" && (
        <DiffLink id={id} problem={problem} source={source} />
      )}
      {own && (published || (ranked && !disqualified && !props.submission.dropped_out)) && (
        <Publication {...props} />
      )}
      {user?.role === "admin" && (ranked || disqualified) && <Moderation {...props} />}
      {user?.role === "admin" && <Removal {...props} />}
      {source !== undefined && (
        <a class="button" href={editor}>
          Open in the editor
        </a>
      )}
    </>
  );
}

function Standalone({
  submission: { id, kind, problem, source, result, contest, language },
}: {
  submission: Submission;
}) {
  const ran = result && !["compile_error", "cancelled"].includes(result.verdict);
  if (!ran || kind === "compare" || !problem || !source || contest || language !== "cuda")
    return null;
  return (
    <Download
      from={url`/submissions/${id}/standalone`}
      name={`${problem}-standalone.cu`}
      label="Download a standalone program"
      about="With inputs and a check, for your own cuda-gdb, nsys or ncu"
    />
  );
}

function Details({ submission, followed }: { submission: Submission; followed: Followed }) {
  const { id, kind, problem, user, created_ms, source, note, result, published } = submission;
  const editor = useRef<EditorHandle>(null);
  const [explained, setExplained] = useState<Explained>();
  const marks = useMemo(() => marksOf(result && { ...result, ...explained }), [result, explained]);
  const onLine = (line: number) => editor.current?.goToLine(line);
  const lead = (
    <>
      {problem && (
        <>
          <a href={paths.problem(problem, submission.contest)}>{submission.title ?? problem}</a>{" "}
          ·{" "}
        </>
      )}
      {user.includes(" ") ? user : <Person name={user} />} · <When ms={created_ms} />
      {submission.language !== "cuda" && ` · ${LANGUAGES[submission.language].title}`}
      {published && " · published"}
      {published && (submission.time_us ?? submission.cost) && (
        <>
          {" "}
          · <Score of={submission} />
        </>
      )}
    </>
  );
  const outcome = (
    <section key="outcome" class="card" aria-label="Result">
      <ResultView followed={followed} onLine={onLine} onExplained={setExplained} />
    </section>
  );
  const code =
    source === undefined ? (
      <Empty
        key="code"
        icon="lock"
        title={published ? "Solve this problem to read the source" : "The source is private"}
      />
    ) : (
      <Editor
        key="code"
        label="Source"
        value={source}
        language={submission.language}
        diagnostics={marks}
        analysis={explained?.analysis ?? result?.analysis}
        handle={editor}
      />
    );
  if (kind === "verify") {
    const desk = (
      <a class="button" href={`/authoring/${problem ?? ""}?tab=verification`}>
        Open the draft
      </a>
    );
    return (
      <Page title={`${KINDS[kind]} #${id}`} actions={desk}>
        {outcome}
      </Page>
    );
  }
  return (
    <Page
      title={`${KINDS[kind]} #${id}`}
      lead={lead}
      actions={<Actions submission={submission} onChanged={followed.reload} />}
    >
      {submission.rejudged_reason && <Notice>Judged again: {submission.rejudged_reason}</Notice>}
      {note && <blockquote class="lines">{note}</blockquote>}
      {/* People come to a published solution for its code. */}
      {published ? [code, outcome] : [outcome, code]}
      <Standalone submission={submission} />
    </Page>
  );
}

export function SubmissionPage({ id }: { id: string }) {
  const followed = useSubmission(Number(id) || -1);
  if (followed.data) return <Details submission={followed.data} followed={followed} />;
  return (
    <Page title={`Submission #${id}`}>
      {followed.error ? <Failed error={followed.error} retry={followed.reload} /> : <Loading />}
    </Page>
  );
}
