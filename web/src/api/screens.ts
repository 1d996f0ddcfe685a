// The calls of hiring screens.
import { call, get, query, url } from ".";
import { callConfirmed } from "./confirmed";
import type { ListOptions } from "./events";
import type * as T from "./types";

const hiding = (blind: boolean) => query({ blind: Number(blind) });

export const screensApi = {
  list: (offset: number) => get<T.Replies["GET /screens"]>(url`/screens?offset=${offset}`),
  create: (settings: object) => call<T.Screen>("POST", url`/screens`, settings),
  screen: (id: number | string) => get<T.Screen>(url`/screens/${id}`),
  change: (id: number, settings: object) =>
    callConfirmed<T.Screen>("PATCH", url`/screens/${id}`, settings),
  remove: (id: number) => call("DELETE", url`/screens/${id}`),
  exportAddress: (id: number, blind: boolean) => url`/screens/${id}/export` + hiding(blind),

  invite: (id: number, names: string, options: ListOptions & { mail: boolean }) =>
    call<T.Invited>("POST", url`/screens/${id}/candidates`, { names, ...options }),
  preview: (id: number) => call<T.CandidateLink>("POST", url`/screens/${id}/previews`),
  submitSolutions: (id: number) => call("POST", url`/screens/${id}/solutions`),
  adoptLaterTimes: (id: number) => callConfirmed("POST", url`/screens/${id}/calibration`),
  candidates: (id: number, blind: boolean) =>
    get<T.Replies["GET /screens/{id}/candidates"]>(url`/screens/${id}/candidates` + hiding(blind)),

  report: (id: string, blind: boolean) => get<T.Report>(url`/candidates/${id}` + hiding(blind)),
  recording: (id: number, problem: string, blind: boolean, language?: T.Language) =>
    get<T.Recording>(
      url`/candidates/${id}/playback` + query({ problem, language, blind: Number(blind) }),
    ),
  addNote: (id: number, text: string) =>
    call<T.Note>("POST", url`/candidates/${id}/notes`, { text }),
  decide: (id: number, decision: T.Decision) =>
    call("PUT", url`/candidates/${id}/decision`, { decision }),
  changeCandidate: (
    id: number,
    change: {
      extra_ms?: number;
      more_ms?: number;
      resume?: boolean;
      expires_ms?: number;
      name?: string;
      email?: string;
    },
  ) => callConfirmed("PATCH", url`/candidates/${id}`, change),
  replaceLink: (id: number) => call<T.CandidateLink>("POST", url`/candidates/${id}/link`),
  mailLink: (id: number) => call<T.CandidateLink>("POST", url`/candidates/${id}/link/mail`),
  revokeLink: (id: number) => call("DELETE", url`/candidates/${id}/link`),
  erase: (id: number) => callConfirmed("DELETE", url`/candidates/${id}`),
};

/** For the holder of a link, once `candidateSecret` is set. */
export const sittingApi = {
  sitting: () => get<T.Sitting>(url`/candidate`),
  start: () => call<T.Sitting>("POST", url`/candidate/start`),
  finish: () => call<T.Sitting>("POST", url`/candidate/finish`),
  saveDraft: (
    slug: string,
    draft: { language: T.Language; source: string; revision: number; edits?: T.Edit[] },
  ) =>
    call<T.Replies["PUT /candidate/drafts/{slug}"]>("PUT", url`/candidate/drafts/${slug}`, draft),
};
