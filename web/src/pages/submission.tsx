import { useMemo, useRef } from "preact/hooks";
import { api, url } from "../api";
import { eventsApi } from "../api/events";
import type { Submission } from "../api/types";
import { ConfirmButton, Field } from "../components/form";
import { KINDS, Person, When } from "../components/labels";
import { Page } from "../components/page";
import { Empty, ErrorNotice, Failed, Loading, Notice } from "../components/states";
import { Editor, marksOf, type EditorHandle } from "../editor/editor";
import { WhyGroup } from "../explain/choices";
import { useResource } from "../lib/async";
import { useJob, useSubmission, type Followed, type Job } from "../lib/job";
import { navigate, paths } from "../lib/router";
import { useUser } from "../lib/session";
import type { OnLine } from "../result/failure";
import { ResultView } from "../result/view";
import { Download } from "../tools/download";

interface Props {
  submission: Submission;
  onChanged: () => void;
}

function Publication({ submission: { id, published }, onChanged }: Props) {
  return published ? (
    <ConfirmButton
      action="Withdraw"
      title="Withdraw this solution?"
      onSubmit={() => api.withdraw(id).then(onChanged)}
    >
      <p>Its source becomes private again. It stays on the board.</p>
    </ConfirmButton>
  ) : (
    <ConfirmButton
      action="Publish"
      title="Publish this solution"
      onSubmit={(field) => api.publish(id, field("note")).then(onChanged)}
    >
      <p>Everybody who has solved the problem will be able to read it.</p>
      <label class="field">
        A note on how it works, if you like
        <textarea name="note" rows={4} />
      </label>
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

function DiffLink({ id, problem }: { id: number; problem: string }) {
  const earlier = useResource(api.history, { problem, before: id }).data?.submissions;
  const previous = earlier?.find(({ kind }) => kind !== "compare");
  return previous ? (
    <a class="button" href={paths.diff(previous.id, id)}>
      Compare with #{previous.id}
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
      {own && problem && props.submission.kind !== "compare" && (
        <DiffLink id={id} problem={problem} />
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

/** Asks about the submission's source, at its sizes, and shows the answer. */
function Why({ submission, job, onLine }: { submission: Submission; job: Job; onLine: OnLine }) {
  const { problem, source, result, contest, options } = submission;
  // A job keeps a copy of its source, which would outlive the author's account, or a candidate.
  const mayCopy = useUser()?.name === submission.user || submission.published;
  const ran = result && !["compile_error", "cancelled"].includes(result.verdict);
  if (!ran || submission.kind === "compare" || !problem || !source || contest) return null;
  return (
    <>
      {mayCopy && (
        <WhyGroup
          busy={job.busy}
          shown={job.followed.data?.kind}
          onChoose={(kind) => job.start({ kind, problem, source, sizes: options?.sizes })}
        />
      )}
      <Download
        from={url`/submissions/${submission.id}/standalone`}
        name={`${problem}-standalone.cu`}
        label="Download a standalone program"
        about="With inputs and a check, for your own cuda-gdb, nsys or ncu"
      />
      <ErrorNotice error={job.sendError} />
      {job.id !== 0 && (
        <section class="card" aria-label="Explanation">
          <ResultView followed={job.followed} onLine={onLine} />
        </section>
      )}
    </>
  );
}

function Details({ submission, followed }: { submission: Submission; followed: Followed }) {
  const { id, kind, problem, user, created_ms, source, note, result } = submission;
  const editor = useRef<EditorHandle>(null);
  const job = useJob();
  const explained = job.followed.data?.source === source ? job.followed.data?.result : undefined;
  const marked = explained?.check ? explained : result;
  const marks = useMemo(() => marksOf(marked), [marked]);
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
      {submission.published && " · published"}
    </>
  );
  return (
    <Page
      title={`${KINDS[kind]} #${id}`}
      lead={lead}
      actions={<Actions submission={submission} onChanged={followed.reload} />}
    >
      {submission.rejudged_reason && <Notice>Judged again: {submission.rejudged_reason}</Notice>}
      <section class="card" aria-label="Result">
        <ResultView followed={followed} onLine={onLine} />
      </section>
      <Why submission={submission} job={job} onLine={onLine} />
      {note && <blockquote class="lines">{note}</blockquote>}
      {source === undefined ? (
        <Empty
          icon="lock"
          title={
            submission.published ? "Solve this problem to read the source" : "The source is private"
          }
        />
      ) : (
        <Editor
          label="Source"
          value={source}
          diagnostics={marks}
          analysis={explained?.analysis ?? result?.analysis}
          handle={editor}
        />
      )}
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
