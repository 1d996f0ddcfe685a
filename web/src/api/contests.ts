// The calls of contests.
import { PAGE_ROWS, call, get, query, url } from ".";
import { callConfirmed } from "./confirmed";
import type { ListOptions } from "./events";
import type * as T from "./types";

const REOPEN_MS = 15_000;

const page = (offset: number) => ({ offset, limit: PAGE_ROWS });

/** Calls `onChange` at once, and whenever the contest or its messages change. Returns a closer. */
function listen(id: number, onChange: () => void): () => void {
  let stream: EventSource;
  let timer: number | undefined;
  function open() {
    stream = new EventSource(url`/contests/${id}/events`);
    stream.addEventListener("change", onChange);
    // A browser reopens a stream that broke, but not one that was refused.
    stream.addEventListener("error", () => {
      if (stream.readyState !== EventSource.CLOSED) return;
      onChange();
      timer = window.setTimeout(open, REOPEN_MS);
    });
  }
  open();
  return () => {
    clearTimeout(timer);
    stream.close();
  };
}

export const contestsApi = {
  list: (offset: number) => get<T.Replies["GET /contests"]>(url`/contests` + query(page(offset))),
  contest: (id: number | string) => get<T.Contest>(url`/contests/${id}`),
  create: (settings: T.ContestSettings) =>
    callConfirmed<T.Contest>("POST", url`/contests`, settings),
  change: (id: number, settings: T.ContestSettings) =>
    callConfirmed<T.Contest>("PATCH", url`/contests/${id}`, settings),
  remove: (id: number) => call("DELETE", url`/contests/${id}`),
  listen,

  enter: (id: number, team: { team?: string; team_code?: string }) =>
    call<T.Entrant>("POST", url`/contests/${id}/entry`, team),
  entrants: (id: number) =>
    get<T.Replies["GET /contests/{id}/entrants"]>(url`/contests/${id}/entrants`),
  addRoster: (id: number, csv: string, options: ListOptions) =>
    call<T.Roster>("POST", url`/contests/${id}/roster`, { csv, ...options }),
  changeEntrant: (
    id: number,
    change: {
      extra_ms?: number;
      more_ms?: number;
      disqualified?: boolean;
      reason?: string;
      name?: string;
    },
  ) => callConfirmed<T.Entrant>("PATCH", url`/entrants/${id}`, change),
  moveMember: (id: number, user: string, team: string) =>
    call<T.Entrant>("PUT", url`/contests/${id}/membership`, { user, team }),
  removeEntrant: (id: number) => call("DELETE", url`/entrants/${id}`),

  scoreboard: (id: number, offset: number, asPublic: boolean) =>
    get<T.Scoreboard>(
      url`/contests/${id}/scoreboard` + query({ ...page(offset), public: Number(asPublic) }),
    ),
  attempts: (id: number, filter: { problem: string; entrant: string }, offset: number) =>
    get<T.Replies["GET /contests/{id}/submissions"]>(
      url`/contests/${id}/submissions` + query({ ...filter, ...page(offset) }),
    ),

  messages: (id: number | string) =>
    get<T.Replies["GET /contests/{id}/messages"]>(url`/contests/${id}/messages`),
  announce: (id: number, text: string) =>
    call<T.Message>("POST", url`/contests/${id}/announcements`, { text }),
  withdraw: (id: number) => call("DELETE", url`/announcements/${id}`),
  ask: (id: number, text: string, problem?: string) =>
    call<T.Message>("POST", url`/contests/${id}/questions`, { text, problem }),
  answer: (id: number, text: string, toAll: boolean) =>
    call<T.Message>("PUT", url`/questions/${id}/answer`, { text, public: toAll }),

  reveal: (id: number) => call<T.Contest>("POST", url`/contests/${id}/reveal`),
  openForPractice: (id: number) => call<T.Contest>("POST", url`/contests/${id}/practice`),
  finals: (id: number) => get<T.Batch>(url`/contests/${id}/finals`),
  startFinals: (id: number, rounds: number) =>
    callConfirmed<T.Batch>("POST", url`/contests/${id}/finals`, { rounds }),
  discardFinals: (id: number) => callConfirmed("DELETE", url`/contests/${id}/finals`),
  exportAddress: (id: number) => url`/contests/${id}/export`,
};
