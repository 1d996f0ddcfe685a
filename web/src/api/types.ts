// The API's objects. docs/openapi.json describes each member.
import type { Backend, Result, Stage, Verdict } from "./result";

export type Role = "member" | "reviewer" | "organiser" | "admin" | "candidate";
export type Kind =
  "submit" | "run" | "analyse" | "inspect" | "profile" | "check" | "compare" | "play";

export interface User {
  name: string;
  role: Role;
  created_ms: number;
}

export interface Account extends User {
  disabled: boolean;
  submissions: number;
  stored_bytes: number;
  quota_mib?: number;
}

export interface OwnStorage {
  stored_bytes: number;
  quota_bytes: number;
  keep_runs_days: number;
  deleting: boolean;
}

export type StoragePart = "runs" | "unranked" | "shares";

export interface Disk {
  database_bytes: number;
  free_bytes: number;
  full: boolean;
  deleting: boolean;
}

export interface Judge {
  state: "starting" | "idle" | "busy" | "draining" | "down";
  name?: string;
  backend?: Backend;
  device?: string;
  toolchain?: string;
  notice?: string;
  message?: string;
  submissions?: number[];
  slots?: number;
  finished?: number;
  drained?: boolean;
  restarts?: number;
}

export interface Settings {
  sign_up: "open" | "invite";
  quota_mib: number;
  keep_runs_days: number;
}

export interface Session {
  user?: User;
  csrf?: string;
  site: Pick<Settings, "sign_up"> & {
    version: string;
    needs_admin: boolean;
    max_source_bytes: number;
    judges: Judge[];
  };
}

export interface Token {
  id: number;
  label: string;
  created_ms: number;
  used_ms?: number;
}

export interface Link {
  path: string;
  expires_ms: number;
}

export interface ProblemSummary {
  slug: string;
  title: string;
  difficulty: string;
  tags: string[];
  solvers: number;
  track_order?: number;
  private?: boolean;
  progress?: { state: "new" | "attempted" | "solved"; attempts: number; best_us?: number };
}

export interface ExampleArray {
  name: string;
  shape: number[];
  /** What JSON has no number for comes as a word, such as "inf". */
  values: (number | string)[];
}

export interface Example {
  scalars: Record<string, number>;
  inputs: ExampleArray[];
  outputs: ExampleArray[];
}

export interface Argument {
  name: string;
  type: string;
  role: string;
  shape?: (string | number)[];
  zeroed?: boolean;
  about?: string;
}

export interface Problem extends ProblemSummary {
  statement: string;
  signature: string;
  starter: string;
  hints: string[];
  constraints: string[];
  accuracy: string[];
  ranked: string[];
  sizes: { name: string; min: number; max: number; ranked: number }[];
  arguments: Argument[];
  examples: Example[];
}

export interface Board {
  id: number;
  device: string;
  label: string;
  timed: boolean;
  current: boolean;
  cost_model?: number;
}

export interface Placing {
  rank: number;
  submission: number;
  time_us?: number;
  cost?: number;
  created_ms: number;
  tied?: boolean;
  confirming?: boolean;
  noise?: number;
}

export interface Entry extends Placing {
  user: string;
  published: boolean;
}

export interface Baseline {
  name: string;
  version: string;
  time_us: number;
}

export interface Ranked<Row> {
  total: number;
  entries: Row[];
  me?: Row;
}

export interface Leaderboard extends Ranked<Entry> {
  board?: Board;
  boards: Board[];
  leader_us?: number;
  leader_cost?: number;
  baseline?: Baseline;
}

export type BoardRecord = Pick<Entry, "user" | "time_us" | "cost" | "created_ms">;

export interface Statistics {
  times_us: number[];
  records: BoardRecord[];
  costs?: number[];
  cost_records?: BoardRecord[];
}

export interface Standing extends Pick<Placing, "rank" | "tied" | "confirming" | "noise"> {
  board: Board;
  people: number;
  personal_best: boolean;
  previous_best_us?: number;
  best_us?: number;
  leader: string;
  leader_us?: number;
  leader_cost?: number;
  confirmed_us?: number;
  inside_noise?: boolean;
  baseline?: Baseline;
}

export interface Live {
  status: "queued" | "running" | "done";
  queue_position?: number;
  stage?: Stage;
  done?: number;
  total?: number;
}

export interface SubmissionSummary {
  id: number;
  user: string;
  kind: Kind;
  problem?: string;
  title?: string;
  status: Live["status"];
  created_ms: number;
  verdict?: Verdict;
  device?: string;
  time_us?: number;
  cost?: number;
  ranked: boolean;
  published: boolean;
  disqualified: boolean;
  note?: string;
  contest?: number;
}

export interface Options {
  sizes?: Record<string, number>;
  arguments?: string[];
  fast_math?: boolean;
  debug?: boolean;
}

export interface JobRequest extends Options {
  kind: Kind;
  source: string;
  problem?: string;
  contest?: number;
  device?: string;
}

export interface ComparisonRequest {
  before: number;
  after: number;
  contest?: number;
}

export interface Submission extends SubmissionSummary, Live {
  source?: string;
  options?: Options & { attempts?: number[] };
  output?: string;
  result?: Result;
  standing?: Standing;
  disqualified_reason?: string;
}

export interface History {
  submissions: SubmissionSummary[];
  next_before?: number;
}

export interface Share {
  source: string;
  options?: Options;
}

export interface Standings {
  rank: number;
  user: string;
  points: number;
  solved: number;
  records: number;
}

export interface Profile {
  user: User;
  standings?: Standings;
  solved: (Placing & { problem: string; title: string; board: Board; people: number })[];
  activity: { day: string; submissions: number }[];
}

export interface TrackStep {
  title: string;
  text?: string;
  problem: string;
  problem_title: string;
  source?: string;
  solved: boolean;
}

export interface Track {
  slug: string;
  title: string;
  summary: string;
  steps: TrackStep[];
}

export interface Queue {
  draining: boolean;
  broker?: { up: boolean; message?: string };
  judges: Judge[];
  total: number;
  submissions: SubmissionSummary[];
}
