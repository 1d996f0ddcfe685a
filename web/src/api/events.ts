// What contests and hiring screens share. A scope is "/contests/ID", "/screens/ID" or "/admin".
import { PAGE_ROWS, call, get, query, url } from ".";
import type * as T from "./types";

const within = (scope: string, path: string) => url`` + scope + path;

export const eventsApi = {
  problems: () => get<T.Replies["GET /organiser/problems"]>(url`/organiser/problems`),
  openProblem: (slug: string) => call("PUT", url`/organiser/problems/${slug}/practice`),
  audit: (scope: string, offset: number) =>
    get<T.Audit>(within(scope, "/audit") + query({ offset, limit: PAGE_ROWS })),
  rejudge: (scope: string) => get<T.Rejudge>(within(scope, "/rejudge")),
  startRejudge: (scope: string, problem: string) =>
    call<T.Rejudge>("POST", within(scope, "/rejudge"), { problem }),
  applyRejudge: (scope: string) => call("POST", within(scope, "/rejudge/apply")),
  discardRejudge: (scope: string) => call("DELETE", within(scope, "/rejudge")),
};
