import { api } from "../api";
import type { Submission } from "../api/types";
import { Device, SubmissionLink, Time, VerdictLabel, When } from "../components/labels";
import { Page } from "../components/page";
import { Empty, Loaded, Notice } from "../components/states";
import { Diff } from "../editor/diff";
import { useResource } from "../lib/async";
import { gap } from "../lib/format";

const loadPair = (from: string, to: string) =>
  Promise.all([api.submission(from), api.submission(to)]);

function Side({ of: submission }: { of: Submission }) {
  const { id, device, time_us, created_ms } = submission;
  return (
    <div class="row">
      <SubmissionLink id={id} />
      <VerdictLabel of={submission} />
      {time_us !== undefined && <Time us={time_us} />}
      <Device name={device} />
      <span class="muted">
        <When ms={created_ms} />
      </span>
    </div>
  );
}

// Times can be compared only on one board.
function speedUp([before, after]: [Submission, Submission]): string | undefined {
  const board = before.standing?.board.id;
  if (!before.time_us || !after.time_us || !board || board !== after.standing?.board.id) return;
  return `#${after.id} is ${gap(after.time_us, before.time_us)}.`;
}

function Changes({ before, after }: { before?: string; after?: string }) {
  if (before === undefined || after === undefined) {
    return <Empty icon="lock" title="One of these sources is private" />;
  }
  if (before === after) return <Notice>The two sources are the same.</Notice>;
  return <Diff before={before} after={after} />;
}

export function DiffPage({ id, from }: { id: string; from: string }) {
  const pair = useResource(loadPair, from, id);
  return (
    <Page
      title={`Changes from #${from} to #${id}`}
      lead={pair.data && speedUp(pair.data)}
      width="wide"
    >
      <Loaded from={pair}>
        {([before, after]) => (
          <>
            <div class="halves">
              <Side of={before} />
              <Side of={after} />
            </div>
            <Changes before={before.source} after={after.source} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
