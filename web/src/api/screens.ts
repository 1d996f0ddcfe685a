// The calls and objects of hiring screens. docs/openapi.json describes each member.
import { call, get, query, url } from ".";
import type { Attempt, Cell, Event, EventProblem, Skipped } from "./events";

export interface Screen extends Event {
  duration_ms: number;
  speed_percent: number;
  warm_up?: string;
  link_days: number;
  retention_days: number;
  blind: boolean;
  calibration?: { problem: string; staff_us?: number }[];
}

export type CandidateState = "invited" | "opened" | "running" | "finished" | "expired" | "revoked";

/** What a candidate and the staff are both told. */
export interface Clock {
  name: string;
  preview: boolean;
  state: CandidateState;
  expires_ms: number;
  started_ms?: number;
  ends_ms?: number;
  finished_ms?: number;
  extra_ms: number;
  credited_ms: number;
}

export interface Candidate extends Clock {
  id: number;
  email?: string;
  synced_ms?: number;
  erase_ms: number;
  pastes: number;
  notes: number;
  score: number;
  cells: Cell[];
}

export interface CandidateLink {
  id: number;
  name: string;
  email?: string;
  path: string;
  expires_ms: number;
}

export interface Invited {
  links: CandidateLink[];
  skipped: Skipped[];
}

export interface Note {
  id: number;
  author: string;
  created_ms: number;
  text: string;
}

export interface Report {
  screen: Screen;
  blind: boolean;
  candidate: Candidate;
  attempts: Attempt[];
  notes: Note[];
}

export interface Edit {
  at_ms: number;
  from: number;
  to: number;
  text: string;
  paste?: boolean;
}

export interface Recording {
  starter: string;
  truncated: boolean;
  batches: { synced_ms: number; edits?: Edit[]; source?: string }[];
}

export interface SavedDraft {
  problem: string;
  source: string;
  revision: number;
}

export interface Sitting extends Clock {
  title: string;
  description: string;
  device: string;
  timed: boolean;
  now_ms: number;
  duration_ms: number;
  judge_up: boolean;
  speed_percent: number;
  retention_days: number;
  problem_count: number;
  warm_up?: string;
  problems?: EventProblem[];
  drafts?: SavedDraft[];
}

const hiding = (blind: boolean) => query({ blind: Number(blind) });

export const screensApi = {
  list: (offset: number) => get<{ screens: Screen[] }>(url`/screens?offset=${offset}`),
  create: (settings: object) => call<Screen>("POST", url`/screens`, settings),
  screen: (id: number | string) => get<Screen>(url`/screens/${id}`),
  change: (id: number, settings: object) => call<Screen>("PATCH", url`/screens/${id}`, settings),
  remove: (id: number) => call("DELETE", url`/screens/${id}`),
  exportAddress: (id: number, blind: boolean) => url`/screens/${id}/export` + hiding(blind),

  invite: (id: number, names: string) =>
    call<Invited>("POST", url`/screens/${id}/candidates`, { names }),
  preview: (id: number) => call<CandidateLink>("POST", url`/screens/${id}/previews`),
  candidates: (id: number, blind: boolean) =>
    get<{ now_ms: number; candidates: Candidate[] }>(
      url`/screens/${id}/candidates` + hiding(blind),
    ),

  report: (id: string, blind: boolean) => get<Report>(url`/candidates/${id}` + hiding(blind)),
  recording: (id: number, problem: string) =>
    get<Recording>(url`/candidates/${id}/playback?problem=${problem}`),
  addNote: (id: number, text: string) => call<Note>("POST", url`/candidates/${id}/notes`, { text }),
  changeClock: (id: number, change: { extra_ms?: number; expires_ms?: number }) =>
    call("PATCH", url`/candidates/${id}`, change),
  replaceLink: (id: number) => call<CandidateLink>("POST", url`/candidates/${id}/link`),
  revokeLink: (id: number) => call("DELETE", url`/candidates/${id}/link`),
  erase: (id: number) => call("DELETE", url`/candidates/${id}`),
};

/** For the holder of a link, once `candidateSecret` is set. */
export const sittingApi = {
  sitting: () => get<Sitting>(url`/candidate`),
  start: () => call<Sitting>("POST", url`/candidate/start`),
  finish: () => call<Sitting>("POST", url`/candidate/finish`),
  saveDraft: (slug: string, draft: { source: string; revision: number; edits?: Edit[] }) =>
    call<{ revision: number }>("PUT", url`/candidate/drafts/${slug}`, draft),
};
