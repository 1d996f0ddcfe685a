// Every call to the server.
import { keep, stored } from "../lib/storage";
import { Store } from "../lib/store";
import type * as T from "./types";

const ROOT = "/api/v1";
const TIMEOUT_MS = 30_000;
export const PAGE_ROWS = 50;

export class ApiError extends Error {
  /** A status of 0 means that no answer came. */
  constructor(
    message: string,
    readonly status: number,
    readonly consequences?: T.Consequences,
  ) {
    super(message);
  }
}

/** Whether the same request may well succeed in a moment. */
export function isPassing(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status >= 500);
}

/** Who is signed in, and the state of the site. Null until the server has first answered. */
export const session = new Store<T.Session | null>(null);

/** The secret of a candidate's link, while its page is open. It stands in for any session. */
export const candidateSecret = new Store("");

/** Encodes whatever is put into it, so that a name cannot change the route or the query. */
export function url(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return ROOT + String.raw(parts, ...values.map(encodeURIComponent));
}

export function query(members: Record<string, string | number | undefined>): string {
  const given = Object.entries(members).filter(([, value]) => value);
  return `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString()}`;
}

async function refusal(response: Response): Promise<ApiError> {
  const { status } = response;
  // Another tab may have signed in or out.
  if (status === 401 || status === 403) await refreshSession().catch(() => undefined);
  const problem = (await response.json().catch(() => ({}))) as {
    detail?: string;
    consequences?: T.Consequences;
  };
  const detail = problem.detail ?? `The server answered with status ${status}.`;
  return new ApiError(
    detail.charAt(0).toUpperCase() + detail.slice(1),
    status,
    problem.consequences,
  );
}

export async function call<Answer = undefined>(
  method: string,
  target: string,
  body?: object,
  extraHeaders?: Record<string, string>,
): Promise<Answer> {
  const headers = new Headers(extraHeaders);
  if (body && !(body instanceof Blob)) headers.set("Content-Type", "application/json");
  if (method !== "GET" && session.value?.csrf) headers.set("X-CSRF-Token", session.value.csrf);
  if (candidateSecret.value) headers.set("Authorization", `Bearer ${candidateSecret.value}`);
  const credentials = candidateSecret.value ? "omit" : "same-origin";
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const response = await fetch(target, {
      method,
      headers,
      signal,
      credentials,
      body: body instanceof Blob ? body : JSON.stringify(body),
    });
    if (!response.ok) throw await refusal(response);
    if (response.headers.has("Content-Disposition")) return (await response.blob()) as Answer;
    return (response.status === 204 ? undefined : await response.json()) as Answer;
  } catch (thrown) {
    if (thrown instanceof ApiError) throw thrown;
    throw new ApiError("The server cannot be reached. Check your connection.", 0);
  }
}

export const get = <Answer>(target: string) => call<Answer>("GET", target);

export async function refreshSession(): Promise<T.Session> {
  // Not through call(), whose refusals come back here.
  const response = await fetch(url`/session`);
  if (!response.ok) throw new ApiError("The server is not ready.", response.status);
  const answer = (await response.json()) as T.Session;
  session.set(answer);
  return answer;
}

/** For a reviewer who has chosen not to see candidates' names. */
export const blindness = () => (stored("blind").value ? "?blind=1" : "");

export interface Listeners {
  status: (live: T.Live) => void;
  output: (piece: { offset: number; text: string }) => void;
  done: (submission: T.Submission) => void;
  /** The stream broke, and is closed. */
  lost: () => void;
}

/** Returns a function that closes the stream. With `examined`, its `done` waits for the cause. */
function listen(id: number, examined: boolean, { lost, ...listeners }: Listeners): () => void {
  const asked = `?examined=${+examined}${blindness().replace("?", "&")}`;
  const stream = new EventSource(url`/submissions/${id}/events` + asked);
  for (const [name, listener] of Object.entries(listeners)) {
    stream.addEventListener(name, ({ data }: MessageEvent<string>) => {
      if (name === "done") stream.close();
      listener(JSON.parse(data) as never);
    });
  }
  stream.addEventListener("error", () => {
    stream.close();
    lost();
  });
  return () => stream.close();
}

/** The name of whoever last signed in here, until they sign out. Every tab sees it go. */
export const SIGNED_IN = "signed-in";
const leave = () => refreshSession().then(() => keep(SIGNED_IN, null));

const page = (offset: number) => ({ offset, limit: PAGE_ROWS });

export const api = {
  signUp: (name: string, password: string, invite?: string) =>
    call<T.User>("POST", url`/users`, { name, password, invite }),
  signIn: async (name: string, password: string) =>
    session.set(await call<T.Session>("POST", url`/session`, { name, password })),
  signOut: () => call("DELETE", url`/session`).then(leave),
  resetPassword: (code: string, password: string) =>
    call<T.User>("POST", url`/password-resets`, { code, password }),

  changePassword: (password: string, new_password: string) =>
    call("PUT", url`/account/password`, { password, new_password }),
  deleteAccount: (password: string) => call("DELETE", url`/account`, { password }).then(leave),
  storage: () => get<T.OwnStorage>(url`/account/storage`),
  deleteStored: (part: T.StoragePart) => call("DELETE", url`/account/storage/${part}`),
  exportAddress: url`/account/export`,
  tokens: () => get<T.Replies["GET /tokens"]>(url`/tokens`),
  createToken: (label: string) => call<T.Replies["POST /tokens"]>("POST", url`/tokens`, { label }),
  revokeToken: (id: number) => call("DELETE", url`/tokens/${id}`),

  problems: () => get<T.Replies["GET /problems"]>(url`/problems`),
  problem: (slug: string) => get<T.Problem>(url`/problems/${slug}`),
  leaderboard: (slug: string, board: string, language: string, offset: number) =>
    get<T.Leaderboard>(
      url`/problems/${slug}/leaderboard` + query({ board, language, ...page(offset) }),
    ),
  statistics: (slug: string, board: number) =>
    get<T.Statistics>(url`/problems/${slug}/statistics?board=${board}`),
  editorial: (slug: string, look: boolean) =>
    get<T.Editorial>(url`/problems/${slug}/editorial?look=${Number(look)}`),
  solutions: (slug: string, offset: number) =>
    get<T.Replies["GET /problems/{slug}/solutions"]>(
      url`/problems/${slug}/solutions` + query(page(offset)),
    ),

  /** The same key and request never make a second submission. */
  submit: (request: T.JobRequest | T.ComparisonRequest, key: string) =>
    call<T.Replies["POST /submissions"]>(
      "POST",
      "before" in request ? url`/comparisons` : url`/submissions`,
      request,
      { "Idempotency-Key": key },
    ),
  submission: (id: number | string) => get<T.Submission>(url`/submissions/${id}` + blindness()),
  history: (filter: { problem?: string; kind?: string; user?: string; before?: number }) =>
    get<T.History>(url`/submissions` + query({ ...filter, limit: PAGE_ROWS })),
  listen,
  cancel: (id: number) => call("POST", url`/submissions/${id}/cancel`),
  publish: (id: number, note: string) => call("PUT", url`/submissions/${id}/publication`, { note }),
  withdraw: (id: number) => call("DELETE", url`/submissions/${id}/publication`),

  createShare: (share: T.Share) => call<T.Replies["POST /shares"]>("POST", url`/shares`, share),
  share: (code: string) => get<T.Replies["GET /shares/{code}"]>(url`/shares/${code}`),
  tracks: () => get<T.Replies["GET /tracks"]>(url`/tracks`),
  track: (slug: string) => get<T.Track>(url`/tracks/${slug}`),
  profile: (name: string) => get<T.UserProfile>(url`/users/${name}`),
  ranking: (offset: number) => get<T.Ranking>(url`/ranking` + query(page(offset))),

  accounts: (search: string, order: string, offset: number) =>
    get<T.Replies["GET /admin/users"]>(
      url`/admin/users` + query({ search, order, ...page(offset) }),
    ),
  changeAccount: (
    name: string,
    change: { role?: T.Role; disabled?: boolean; quota_mib?: number; limit_factor?: number },
  ) => call("PATCH", url`/admin/users/${name}`, change),
  removeAccount: (name: string) => call("DELETE", url`/admin/users/${name}`),
  createResetLink: (name: string) => call<T.Link>("POST", url`/admin/users/${name}/reset-link`),
  createInvitation: () => call<T.Link>("POST", url`/admin/invitations`),
  settings: () => get<T.Settings>(url`/admin/settings`),
  changeSettings: (change: Partial<T.Settings>) =>
    call<T.Settings>("PUT", url`/admin/settings`, change),
  disk: () => get<T.Disk>(url`/admin/storage`),
  queue: (offset: number) => get<T.Queue>(url`/admin/queue` + query(page(offset))),
  drain: (drained: boolean, judge?: string) =>
    call("PUT", url`/admin/drain`, { drained, judge }).then(refreshSession),
};
