// The calls of hiring screens.
import { call, get, query, url } from ".";
import type * as T from "./types";

const hiding = (blind: boolean) => query({ blind: Number(blind) });

export const screensApi = {
  list: (offset: number) => get<T.Replies["GET /screens"]>(url`/screens?offset=${offset}`),
  create: (settings: object) => call<T.Screen>("POST", url`/screens`, settings),
  screen: (id: number | string) => get<T.Screen>(url`/screens/${id}`),
  change: (id: number, settings: object) => call<T.Screen>("PATCH", url`/screens/${id}`, settings),
  remove: (id: number) => call("DELETE", url`/screens/${id}`),
  exportAddress: (id: number, blind: boolean) => url`/screens/${id}/export` + hiding(blind),

  invite: (id: number, names: string) =>
    call<T.Invited>("POST", url`/screens/${id}/candidates`, { names }),
  preview: (id: number) => call<T.CandidateLink>("POST", url`/screens/${id}/previews`),
  candidates: (id: number, blind: boolean) =>
    get<T.Replies["GET /screens/{id}/candidates"]>(url`/screens/${id}/candidates` + hiding(blind)),

  report: (id: string, blind: boolean) => get<T.Report>(url`/candidates/${id}` + hiding(blind)),
  recording: (id: number, problem: string) =>
    get<T.Recording>(url`/candidates/${id}/playback?problem=${problem}`),
  addNote: (id: number, text: string) =>
    call<T.Note>("POST", url`/candidates/${id}/notes`, { text }),
  changeClock: (id: number, change: { extra_ms?: number; expires_ms?: number }) =>
    call("PATCH", url`/candidates/${id}`, change),
  replaceLink: (id: number) => call<T.CandidateLink>("POST", url`/candidates/${id}/link`),
  revokeLink: (id: number) => call("DELETE", url`/candidates/${id}/link`),
  erase: (id: number) => call("DELETE", url`/candidates/${id}`),
};

/** For the holder of a link, once `candidateSecret` is set. */
export const sittingApi = {
  sitting: () => get<T.Sitting>(url`/candidate`),
  start: () => call<T.Sitting>("POST", url`/candidate/start`),
  finish: () => call<T.Sitting>("POST", url`/candidate/finish`),
  saveDraft: (slug: string, draft: { source: string; revision: number; edits?: T.Edit[] }) =>
    call<T.Replies["PUT /candidate/drafts/{slug}"]>("PUT", url`/candidate/drafts/${slug}`, draft),
};
