// The calls and objects of contests. docs/openapi.json describes each member.
import { PAGE_ROWS, call, get, query, url } from ".";
import type { Attempt, Batch, Cell, Event, EventSettings, Skipped } from "./events";

const REOPEN_MS = 15_000;

interface Rules {
  starts_ms: number;
  ends_ms: number;
  freeze_ms?: number;
  scoring: "speed" | "solved";
  access: "public" | "roster";
  team_size: number;
  penalty_minutes: number;
}

export type ContestSettings = Partial<EventSettings & Rules>;

export interface Entrant {
  id: number;
  name: string;
  members: string[];
  extra_ms: number;
  ends_ms: number;
  disqualified: boolean;
  team_code?: string;
}

export interface Contest extends Event, Rules {
  phase: "upcoming" | "running" | "ended";
  frozen: boolean;
  revealed: boolean;
  me?: Entrant;
}

export interface Row {
  rank: number;
  entrant: number;
  name: string;
  points: number;
  solved: number;
  penalty_minutes: number;
  cells: Cell[];
}

export interface Scoreboard {
  frozen: boolean;
  final: boolean;
  problems: string[];
  total: number;
  rows: Row[];
  me?: Row;
}

export interface Message {
  id: number;
  created_ms: number;
  public: boolean;
  problem?: string;
  /** Absent from an announcement. */
  question?: string;
  asker?: string;
  answer?: string;
  answered_ms?: number;
}

export interface Roster {
  added: { user: string; team?: string }[];
  skipped: Skipped[];
}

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
  list: (offset: number) => get<{ contests: Contest[] }>(url`/contests` + query(page(offset))),
  contest: (id: number | string) => get<Contest>(url`/contests/${id}`),
  create: (settings: ContestSettings) => call<Contest>("POST", url`/contests`, settings),
  change: (id: number, settings: ContestSettings) =>
    call<Contest>("PATCH", url`/contests/${id}`, settings),
  remove: (id: number) => call("DELETE", url`/contests/${id}`),
  listen,

  enter: (id: number, team: { team?: string; team_code?: string }) =>
    call<Entrant>("POST", url`/contests/${id}/entry`, team),
  entrants: (id: number) => get<{ entrants: Entrant[] }>(url`/contests/${id}/entrants`),
  addRoster: (id: number, csv: string, dry_run: boolean) =>
    call<Roster>("POST", url`/contests/${id}/roster`, { csv, dry_run }),
  changeEntrant: (id: number, change: { extra_ms?: number; disqualified?: boolean }) =>
    call<Entrant>("PATCH", url`/entrants/${id}`, change),
  removeEntrant: (id: number) => call("DELETE", url`/entrants/${id}`),

  scoreboard: (id: number, offset: number, asPublic: boolean) =>
    get<Scoreboard>(
      url`/contests/${id}/scoreboard` + query({ ...page(offset), public: Number(asPublic) }),
    ),
  attempts: (id: number, filter: { problem: string; entrant: string }, offset: number) =>
    get<{ total: number; submissions: Attempt[] }>(
      url`/contests/${id}/submissions` + query({ ...filter, ...page(offset) }),
    ),

  messages: (id: number | string) => get<{ messages: Message[] }>(url`/contests/${id}/messages`),
  announce: (id: number, text: string) =>
    call<Message>("POST", url`/contests/${id}/announcements`, { text }),
  ask: (id: number, text: string, problem?: string) =>
    call<Message>("POST", url`/contests/${id}/questions`, { text, problem }),
  answer: (id: number, text: string, toAll: boolean) =>
    call<Message>("PUT", url`/questions/${id}/answer`, { text, public: toAll }),

  reveal: (id: number) => call<Contest>("POST", url`/contests/${id}/reveal`),
  openForPractice: (id: number) => call<Contest>("POST", url`/contests/${id}/practice`),
  finals: (id: number) => get<Batch>(url`/contests/${id}/finals`),
  startFinals: (id: number, rounds: number) =>
    call<Batch>("POST", url`/contests/${id}/finals`, { rounds }),
  discardFinals: (id: number) => call("DELETE", url`/contests/${id}/finals`),
  exportAddress: (id: number) => url`/contests/${id}/export`,
};
