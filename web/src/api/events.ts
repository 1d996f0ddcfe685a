// What contests and hiring screens share. A scope is "/contests/ID", "/screens/ID" or "/admin".
import { PAGE_ROWS, call, get, query, url } from ".";
import { callConfirmed } from "./confirmed";
import type * as T from "./types";

const within = (scope: string, path: string) => url`` + scope + path;
const disqualification = (id: number, asAdmin: boolean) =>
  asAdmin ? url`/admin/submissions/${id}/disqualification` : url`/entries/${id}/disqualification`;

/** How to read a list of people, once the organiser has seen it. */
export interface ListOptions {
  columns?: T.Columns;
  header_line?: number;
  duplicates?: boolean;
  dry_run?: boolean;
}

export const eventsApi = {
  problems: () => get<T.Replies["GET /organiser/problems"]>(url`/organiser/problems`),
  openProblem: (slug: string) => call("PUT", url`/organiser/problems/${slug}/practice`),
  audit: (
    scope: string,
    filter: { search: string; changes: number; blind: number },
    offset: number,
  ) => get<T.Audit>(within(scope, "/audit") + query({ ...filter, offset, limit: PAGE_ROWS })),
  /** An admin's is for any submission, and an organiser's for an entry in an event of theirs. */
  disqualify: (id: number, reason: string, asAdmin = false) =>
    callConfirmed("PUT", disqualification(id, asAdmin), { reason }),
  reinstate: (id: number, asAdmin = false) =>
    callConfirmed("DELETE", disqualification(id, asAdmin)),
  removeSubmission: (id: number) => callConfirmed("DELETE", url`/admin/submissions/${id}`),
  rejudge: (scope: string) => get<T.Rejudge>(within(scope, "/rejudge")),
  startRejudge: (scope: string, request: T.RejudgeRequest) =>
    call<T.Rejudge>("POST", within(scope, "/rejudge"), request),
  applyRejudge: (scope: string) => call("POST", within(scope, "/rejudge/apply")),
  discardRejudge: (scope: string) => call("DELETE", within(scope, "/rejudge")),
};
