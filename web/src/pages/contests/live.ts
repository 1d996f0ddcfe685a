// A contest and its messages, kept up to date for as long as a page shows them.
import { useCallback, useEffect, useRef } from "preact/hooks";
import { contestsApi } from "../../api/contests";
import type { Contest, Message } from "../../api/types";
import { useInterval, useResource, type Resource } from "../../lib/async";

// A proxy that holds back the stream raises no error, so the contest is polled too.
const POLL_MS = 30_000;

export interface LiveContest {
  contest: Contest;
  messages: Message[];
  /** Why the latest refresh failed. */
  stale?: Error;
  reload: () => void;
}

async function load(id: string): Promise<Pick<LiveContest, "contest" | "messages">> {
  const [contest, { messages }] = await Promise.all([
    contestsApi.contest(id),
    contestsApi.messages(id),
  ]);
  return { contest, messages };
}

// A browser opens six connections to a host at most, so only a tab in view holds a stream.
function listenWhileVisible(id: number, onChange: () => void): () => void {
  let close: (() => void) | undefined;
  function follow() {
    close?.();
    close = document.hidden ? undefined : contestsApi.listen(id, onChange);
  }
  follow();
  document.addEventListener("visibilitychange", follow);
  return () => {
    document.removeEventListener("visibilitychange", follow);
    close?.();
  };
}

/** How long until the clock next changes what the contest shows; Infinity if it never will. */
function msToNextEdge({ now_ms, starts_ms, freeze_ms = 0, ends_ms, me }: Contest): number {
  const edges = [starts_ms, freeze_ms, ends_ms, me?.ends_ms ?? 0];
  return Math.min(...edges.filter((ms) => ms > now_ms)) - now_ms;
}

export function useLiveContest(id: string): Resource<LiveContest> {
  const { data, error, reload } = useResource(load, id);
  const contest = data?.contest;
  const found = contest?.id;
  useInterval(
    useCallback(() => found && reload(), [found, reload]),
    POLL_MS,
  );
  useEffect(() => (found ? listenWhileVisible(found, reload) : undefined), [found, reload]);
  useEffect(() => {
    const waitMs = contest ? msToNextEdge(contest) : Infinity;
    // A timer cannot count much past 24 days.
    const timer = setTimeout(reload, Math.min(waitMs, 2 ** 30));
    return () => clearTimeout(timer);
  }, [contest, reload]);
  return { data: data && { ...data, stale: error, reload }, error, reload };
}

/** Reloads what depends on a contest, each time that the contest has been read again. */
export function useReloadWith(contest: Contest, { reload }: Resource<unknown>): void {
  const first = useRef(contest);
  useEffect(() => {
    if (contest !== first.current) reload();
  }, [contest, reload]);
}
