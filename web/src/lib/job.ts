// Sending a file to the judge, and following it to its verdict.
import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { api, candidateSecret, isPassing } from "../api";
import type { ComparisonRequest, JobRequest, Submission } from "../api/types";
import { asError, useAction, type Resource } from "./async";
import { navigate, paths, useQuery } from "./router";
import { useUser } from "./session";

const RETRY_DELAYS_MS = [500, 1500, 4000];
const POLL_MS = 1000;
// A proxy that holds back the stream raises no error, so a quiet stream is checked on too.
const QUIET_STREAM_MS = 5000;

export interface Followed extends Resource<Submission> {
  /** True while the server does not answer. */
  disconnected?: boolean;
}

/** Reports every change until it is done and examined. Returns a function that stops it. */
function follow(id: number, report: (state: Omit<Followed, "reload">) => void): () => void {
  let data: Submission | undefined;
  let closeStream: (() => void) | undefined;
  let streaming = false;
  let stopped = false;
  let timer = 0;

  function stop() {
    stopped = true;
    clearTimeout(timer);
    closeStream?.();
  }

  function pollLater() {
    clearTimeout(timer);
    timer = setTimeout(() => void poll(), streaming ? QUIET_STREAM_MS : POLL_MS);
  }

  function update(next: Submission) {
    if (stopped) return;
    data = next;
    report({ data });
    if (next.status === "done" && !next.examining) stop();
    else pollLater();
  }

  function hear(change: Partial<Submission>) {
    streaming = true;
    // Only the `done` event has the result.
    if (data && !data.result && change.status !== "done") update({ ...data, ...change });
  }

  function openStream(): () => void {
    let output = "";
    return api.listen(id, !!data?.result, {
      status: (live) => hear({ stage: undefined, done: undefined, total: undefined, ...live }),
      output: ({ offset, text }) => hear({ output: (output = (offset ? output : "") + text) }),
      done: (submission) => {
        update(submission);
        if (!stopped) closeStream = openStream();
      },
      lost: () => {
        streaming = false;
        pollLater();
      },
    });
  }

  async function poll() {
    try {
      update(await api.submission(id));
      // A browser's event stream cannot carry a candidate's secret, so their page only polls.
      if (!stopped && !candidateSecret.value) closeStream ??= openStream();
    } catch (thrown) {
      if (stopped) return;
      if (isPassing(thrown)) {
        report({ data, disconnected: true });
        pollLater();
      } else {
        report({ error: asError(thrown) });
        stop();
      }
    }
  }

  void poll();
  return stop;
}

/** An id of 0 follows nothing. */
export function useSubmission(id: number): Followed {
  const [state, setState] = useState<Omit<Followed, "reload"> & { id?: number }>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(
    () => (id ? follow(id, (next) => setState({ ...next, id })) : undefined),
    [id, attempt],
  );
  const reload = useCallback(() => setAttempt((count) => count + 1), []);
  return state.id === id ? { ...state, reload } : { reload };
}

async function send(request: JobRequest | ComparisonRequest, key: string): Promise<number> {
  for (let tries = 0; ; tries++) {
    try {
      return (await api.submit(request, key)).id;
    } catch (thrown) {
      const delayMs = RETRY_DELAYS_MS[tries];
      if (!isPassing(thrown) || delayMs === undefined) throw thrown;
      await new Promise((resolve) => setTimeout(resolve, delayMs));
    }
  }
}

export interface Job<Request = JobRequest> {
  /** 0 before the first. */
  id: number;
  followed: Followed;
  sending: boolean;
  sendError?: Error;
  busy: boolean;
  start: (request: Request) => void;
}

/**
 * A page's latest job. Its id is in the address under `name`, so a reload picks it up again. A job
 * about a submission gives that one's id as `after`, so that an older one's job is passed over.
 */
export function useJob(name = "result", after = 0): Job<JobRequest | ComparisonRequest> {
  const known = useUser() !== undefined || candidateSecret.value !== "";
  const [idText, setId] = useQuery(name);
  const id = known && Number(idText) > after ? Number(idText) : 0;
  const followed = useSubmission(id);
  const sender = useAction();
  // A request that got no answer may have arrived, so it keeps its key until one comes.
  const unanswered = useRef<{ text: string; key: string }>();
  const busy = sender.busy || (id !== 0 && !followed.error && followed.data?.status !== "done");

  function start(request: JobRequest | ComparisonRequest) {
    if (!known) navigate(paths.signIn());
    if (!known || busy) return;
    const text = JSON.stringify(request);
    if (unanswered.current?.text !== text) {
      unanswered.current = { text, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    }
    const { key } = unanswered.current;
    const page = location.pathname;
    sender.run(async () => {
      const sent = await send(request, key);
      unanswered.current = undefined;
      if (location.pathname === page) setId(String(sent));
    });
  }

  return { id, followed, sending: sender.busy, sendError: sender.error, busy, start };
}
