// What contests and hiring screens share. A scope is "/contests/ID", "/screens/ID" or "/admin".
import { PAGE_ROWS, call, get, query, url } from ".";
import type { Verdict } from "./result";
import type { Live } from "./types";

export type Power = "none" | "review" | "manage";

export interface EventProblem {
  slug: string;
  title: string;
  private: boolean;
}

export interface EventSettings {
  title: string;
  description: string;
  device: string;
  problems: string[];
  staff: string[];
}

export interface Event {
  id: number;
  title: string;
  description: string;
  device: string;
  timed: boolean;
  created_ms: number;
  now_ms: number;
  power: Power;
  problem_count: number;
  entrant_count: number;
  problems?: EventProblem[];
  owner?: string;
  staff?: string[];
}

export interface Cell {
  problem: string;
  solved: boolean;
  attempts: number;
  pending: number;
  points: number;
  submission?: number;
  time_us?: number;
  cost?: number;
  minute?: number;
  best?: boolean;
  final?: { rounds: number; failed: number; median_us?: number; spread_us?: number; tied: boolean };
  correctness?: number;
  speed?: number;
  staff_us?: number;
}

export interface Attempt {
  id: number;
  entrant: number;
  name: string;
  problem: string;
  created_ms: number;
  status: Live["status"];
  verdict?: Verdict;
  time_us?: number;
  cost?: number;
  floor_us?: number;
  passed?: number;
  total?: number;
  automatic: boolean;
}

export interface Skipped {
  line: number;
  text: string;
  reason: string;
}

export interface Batch {
  state: "none" | "running" | "done";
  done: number;
  total: number;
}

export interface RankChange {
  entrant: number;
  name: string;
  rank_before: number;
  rank_after: number;
  points_before: number;
  points_after: number;
}

export interface Rejudge extends Batch {
  problem?: string;
  verdicts?: { submission: number; name: string; before: Verdict; after: Verdict }[];
  ranks?: RankChange[];
}

export interface AuditEntry {
  id: number;
  at_ms: number;
  actor: string;
  action: string;
  path: string;
  detail?: string;
}

const within = (scope: string, path: string) => url`` + scope + path;

export const eventsApi = {
  problems: () => get<{ problems: EventProblem[] }>(url`/organiser/problems`),
  openProblem: (slug: string) => call("PUT", url`/organiser/problems/${slug}/practice`),
  audit: (scope: string, offset: number) =>
    get<{ total: number; entries: AuditEntry[] }>(
      within(scope, "/audit") + query({ offset, limit: PAGE_ROWS }),
    ),
  rejudge: (scope: string) => get<Rejudge>(within(scope, "/rejudge")),
  startRejudge: (scope: string, problem: string) =>
    call<Rejudge>("POST", within(scope, "/rejudge"), { problem }),
  applyRejudge: (scope: string) => call("POST", within(scope, "/rejudge/apply")),
  discardRejudge: (scope: string) => call("DELETE", within(scope, "/rejudge")),
};
