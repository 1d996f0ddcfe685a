import { api } from "../api";
import type { Language, Submission } from "../api/types";
import { Device, SubmissionLink, VerdictLabel, When } from "../components/labels";
import { Page } from "../components/page";
import { Score } from "../components/placing";
import { Empty, ErrorNotice, Loaded, Notice } from "../components/states";
import { Diff } from "../editor/diff";
import { useResource } from "../lib/async";
import { gap, percent } from "../lib/format";
import { useJob } from "../lib/job";
import { useQuery } from "../lib/router";
import { useSession } from "../lib/session";
import { ResultView } from "../result/view";

const loadPair = (from: string, to: string) =>
  Promise.all([api.submission(from), api.submission(to)]);

function Side({ of: submission }: { of: Submission }) {
  const { id, device, time_us, cost, created_ms } = submission;
  return (
    <div class="row">
      <SubmissionLink id={id} />
      <VerdictLabel of={submission} />
      {(time_us ?? cost) && <Score of={submission} />}
      <Device name={device} />
      <span class="muted">
        <When ms={created_ms} />
      </span>
    </div>
  );
}

// Times can be compared only on one board, and costs only in one model.
function speedUp([before, after]: [Submission, Submission]): string | undefined {
  const [was, is] = [before.result?.cost, after.result?.cost];
  if (was && is?.model === was.model && is.case === was.case && before.problem === after.problem) {
    return `#${after.id} has ${percent(is.units / was.units)} of the modelled cost of #${before.id}.`;
  }
  const board = before.standing?.board.id;
  if (!before.time_us || !after.time_us || !board || board !== after.standing?.board.id) return;
  return `#${after.id} is ${gap(after.time_us, before.time_us)}, by separate measurements.`;
}

/** Times two of one's own accepted attempts in interleaved rounds. */
function Race({ before, after }: { before: Submission; after: Submission }) {
  const { user, site } = useSession();
  const job = useJob();
  const fit = (attempt: Submission) =>
    attempt.user === user?.name &&
    attempt.verdict === "accepted" &&
    attempt.problem === after.problem &&
    (attempt.kind === "submit" || (attempt.kind === "run" && !attempt.contest));
  const gpu = site.judges.some(({ backend }) => backend === "cuda");
  if (!fit(before) || !fit(after) || !(gpu || job.id)) return null;
  const request = { before: before.id, after: after.id, contest: after.contest };
  return (
    <>
      <div class="row">
        <button disabled={job.busy} onClick={() => job.start(request)}>
          Time them side by side
        </button>
        <span class="muted">Interleaved rounds tell a small gain from noise.</span>
      </div>
      <ErrorNotice error={job.sendError} />
      {job.id !== 0 && (
        <section class="card" aria-label="Result">
          <ResultView followed={job.followed} onLine={() => undefined} />
        </section>
      )}
    </>
  );
}

function Changes({
  before,
  after,
  language,
}: {
  before?: string;
  after?: string;
  language: Language;
}) {
  if (before === undefined || after === undefined) {
    return <Empty icon="lock" title="One of these sources is private" />;
  }
  if (before === after) return <Notice>The two sources are the same.</Notice>;
  return <Diff before={before} after={after} language={language} />;
}

export function DiffPage({ id, from }: { id: string; from: string }) {
  const pair = useResource(loadPair, from, id);
  const [compared] = useQuery("result");
  return (
    <Page
      title={`Changes from #${from} to #${id}`}
      lead={pair.data && !compared && speedUp(pair.data)}
      width="wide"
    >
      <Loaded from={pair}>
        {([before, after]) => (
          <>
            <div class="halves">
              <Side of={before} />
              <Side of={after} />
            </div>
            <Race before={before} after={after} />
            <Changes before={before.source} after={after.source} language={after.language} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
