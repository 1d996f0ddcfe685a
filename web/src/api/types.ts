// Written by scripts/generate from api/. Change it there.

/**
 * Sent as application/problem+json. 429 and 503 carry Retry-After. 507 means that the site's
 * disk is full.
 */
export interface Error {
  title: string;
  status: number;
  /** The cause, fit to show to a person. */
  detail: string;
  consequences?: Consequences;
}

export type Role = "member" | "reviewer" | "organiser" | "admin" | "candidate";

export interface Credentials {
  /**
   * 2 to 32 ASCII letters, digits, dots, dashes and underscores, starting with a letter or
   * digit. Case is ignored.
   */
  name: string;
  /** 8 characters to 1,024 bytes. */
  password: string;
}

export interface User {
  name: string;
  role: Role;
  created_ms: number;
}

export interface Session {
  /** Absent when nobody is signed in. */
  user?: User;
  /** With a cookie: send it as X-CSRF-Token with every request but GET. */
  csrf?: string;
  site: {
    version: string;
    sign_up: "open" | "invite";
    /** The set-up link that serve prints is still unused. */
    needs_admin: boolean;
    /** What the site calls its provider, if it has one. */
    sso?: string;
    /** The site takes them. */
    passwords: boolean;
    /** A visitor can only sign in, and sees no judges. */
    private: boolean;
    /** The site has a mail server. */
    mail: boolean;
    max_source_bytes: number;
    /** Those that it can judge. */
    languages: Language[];
    /** Admins only. */
    draining?: boolean;
    broker?: Broker;
    judges: Judge[];
  };
}

export interface Token {
  id: number;
  label: string;
  created_ms: number;
  /** To the hour. */
  used_ms?: number;
  /** Where the account signs in through the provider. */
  expires_ms?: number;
}

/** Works once, or as often as an invitation says. */
export interface Link {
  code: string;
  /** The page that takes it: /sign-up#invite=CODE or /reset#code=CODE. */
  path: string;
  expires_ms: number;
}

export interface OwnStorage {
  stored_bytes: number;
  /** Past it, submissions and shares get 413. */
  quota_bytes: number;
  /** 0 is for ever. */
  keep_runs_days: number;
  /** A deletion is still under way. */
  deleting: boolean;
}

/**
 * runs: every kind but submit, and whatever was cancelled. unranked: those, and submits that
 * are on no board. shares: all share links.
 */
export type StoragePart = "runs" | "unranked" | "shares";

export interface Contact {
  full_name?: string;
  email?: string;
  /** By a link that was mailed, or by the provider. */
  email_confirmed?: boolean;
}

export type OwnContact = Contact & {
  /** The account signs in through the provider. */
  sso: boolean;
  /** It has one, and the site takes it. */
  has_password: boolean;
};

export interface Redirection {
  /** Where to send the browser. */
  url: string;
}

export type Account = User &
  Contact & {
    stored_bytes: number;
    /** Absent where the site's applies. */
    quota_mib?: number;
    limit_factor: number;
    disabled: boolean;
    submissions: number;
  };

/** With serve --nats. Admins only. */
export interface Broker {
  up: boolean;
  /** Why it is not. */
  message?: string;
}

export interface Judge {
  state: "starting" | "idle" | "busy" | "draining" | "down";
  /** HOST/INDEX. Admins only. */
  name?: string;
  /** How many jobs it holds at once. Admins only. */
  slots?: number;
  /** What it holds. Admins only. */
  submissions?: number[];
  /** Jobs. Admins only. */
  finished?: number;
  /** By an admin, by its name. Admins only. */
  drained?: boolean;
  backend?: Backend;
  device?: string;
  toolchain?: string;
  languages?: Language[];
  /** Why the emulator was taken. */
  notice?: string;
  /** Why it is down, or its last job failed. Admins only. */
  message?: string;
  /** The first of those. Admins only. */
  submission?: number;
  /** Admins only. */
  restarts?: number;
}

/** An answer has every member. */
export interface Settings {
  sign_up?: "open" | "invite";
  /** For each account: 1 to 1000000, and 128 at first. */
  quota_mib?: number;
  /** Then runs and cancelled jobs are deleted. 90 at first; 0 is for ever. */
  keep_runs_days?: number;
}

export interface Disk {
  database_bytes: number;
  free_bytes: number;
  /** Submissions and shares get 507. */
  full: boolean;
  /** Something deleted may still be in the database's files. */
  deleting: boolean;
}

export interface Queue {
  draining?: boolean;
  broker?: Broker;
  judges: Judge[];
  total: number;
  submissions: SubmissionSummary[];
}

export interface AuditEntry {
  id: number;
  at_ms: number;
  actor: string;
  /** Such as "viewed a report". */
  action: string;
  /** Whom or what it was done to, by their present name. */
  subject?: string;
  /** The title of its contest or screen. */
  event?: string;
  /** Of the request. */
  path: string;
  /** The settings that were sent, as JSON. */
  detail?: string;
}

export interface Audit {
  total: number;
  /** Newest first. */
  entries: AuditEntry[];
}

export interface Invitation {
  /** Names it, and is not its code. */
  key: string;
  label?: string;
  /** Where it was mailed. */
  email?: string;
  uses_left: number;
  expires_ms: number;
}

export interface Invitations {
  total: number;
  invitations: Invitation[];
}

export interface Mail {
  id: number;
  recipient: string;
  subject: string;
  created_ms: number;
  state: "waiting" | "sent" | "failed" | "cancelled";
  attempts: number;
  /** Why it has not been sent. */
  failure?: string;
  /** While it waits, its next attempt. */
  due_ms?: number;
}

export interface Outbox {
  total: number;
  waiting: number;
  mails: Mail[];
}

export interface Analysis {
  case: string;
  total: LineCounts;
  /** Up to 2,048 lines that ran. */
  lines: LineCounts[];
  /** Up to 16. */
  hazards: Hazard[];
}

/** Each event counts once for a warp, over all launches. The total has no line or heat. */
export interface LineCounts {
  line?: number;
  /** What the line wastes, from 0 to 1. */
  heat?: number;
  instructions: number;
  loads?: Sectors;
  stores?: Sectors;
  shared?: Wavefronts;
  branches?: Branches;
}

/** The 32-byte sectors of global memory that were moved, and the fewest that would do. */
export interface Sectors {
  sectors: number;
  ideal: number;
}

/** The passes through shared memory, and how many there would be with no bank conflict. */
export interface Wavefronts {
  wavefronts: number;
  ideal: number;
}

export interface Branches {
  executed: number;
  divergent: number;
}

export interface Hazard {
  kind: "race" | "divergent_barrier" | "uninitialised";
  line: number;
  thread: Dim3;
  other_line?: number;
  other_thread?: Dim3;
  block: Dim3;
  count: number;
  text: string;
}

/** x, y and z. */
export type Dim3 = number[];

/** What a job of the kind verify found in a problem. */
export interface Verification {
  passed: boolean;
  /** A sentence for each broken rule. */
  findings: string[];
  solutions: VerifiedSolution[];
  /** For each example whose outputs are missing or wrong. */
  answers?: ExampleAnswer[];
  saved_cases?: SavedCase[];
  mutants?: Mutants;
}

export interface VerifiedSolution {
  name: string;
  verdict: Verdict;
  tolerance_used?: number;
  time_us?: number;
}

/** The reference's answer to an example, for the author to confirm. */
export interface ExampleAnswer {
  /** Its index in problem.json. */
  example: number;
  case_name: string;
  /** As problem.json takes them. */
  outputs: Record<string, unknown>;
}

export interface SavedCase {
  name: string;
  passed: boolean;
  tolerance_used?: number;
}

export interface Mutants {
  /** The right one that they were made from. */
  solution: string;
  possible: number;
  judged: number;
  /** Those that were accepted, and that the package does not explain. */
  survivors: Survivor[];
  /** Why they could not all be judged. */
  error?: string;
}

export interface Survivor {
  line: number;
  before: string;
  after: string;
}

export interface OwnProblemSummary {
  slug: string;
  /** The draft's. It is empty if problem.json cannot be read. */
  title: string;
  /** A hash of the draft's files. */
  digest: string;
  /** The last that was published, counting from 1. */
  revision?: number;
  edited_ms: number;
  edited_by?: string;
  authors: string[];
  /** The folder of --problems has it, so it cannot be changed on the site. */
  in_folder: boolean;
  /** It has left that folder, and is not served. */
  withdrawn: boolean;
  /** The draft is not what the site serves. */
  unpublished: boolean;
  private: boolean;
}

export interface SkippedPackage {
  slug: string;
  reason: string;
}

export type OwnProblem = OwnProblemSummary & {
  files: DraftFile[];
  preview?: Problem;
  /** In place of preview, why the draft does not load. */
  error?: string;
  verification?: DraftVerification;
  /** The last first. */
  revisions: Revision[];
  events: ProblemUse[];
};

export interface DraftFile {
  name: string;
  digest: string;
  bytes: number;
  /** Unless it is binary. */
  text?: string;
}

export interface FileChange {
  name: string;
  /** The digest of the file that was edited, unless it is new. */
  base?: string;
  /** Without it the file is deleted. */
  text?: string;
}

/** The latest. It is accepted if the problem keeps every rule. */
export interface DraftVerification {
  /** Of its job. */
  id: number;
  created_ms: number;
  status: "queued" | "running" | "done";
  /** No file but Markdown has changed since it began. */
  current: boolean;
  queue_position?: number;
  stage?: Stage;
  done?: number;
  total?: number;
  verdict?: Verdict;
  message?: string;
  device?: string;
  report?: Verification;
}

export interface Revision {
  number: number;
  digest: string;
  version: string;
  from_folder: boolean;
  created_ms: number;
  user?: string;
}

/** A contest or a screen that has the problem. Only its staff get its id and title. */
export interface ProblemUse {
  kind: "contest" | "screen";
  id?: number;
  title?: string;
  /** That it stays on until a rejudge is applied. */
  kept_revision?: number;
}

/**
 * Results that can be compared: one problem version, device model, toolchain and cost model.
 */
export interface Board {
  id: number;
  problem: string;
  problem_version: string;
  backend: Backend;
  device: string;
  toolchain: string;
  /** For a heading or a menu. */
  label: string;
  /** False for the emulator, whose board has no times. */
  timed: boolean;
  /** Of the installed version of the problem. */
  current: boolean;
  /**
   * It is not current, or the judges of its device now have another toolchain or cost model. Its
   * entries are carried over.
   */
  superseded: boolean;
  /** Present where the emulator's board is ranked by modelled cost. */
  cost_model?: number;
}

/** For a time or cost of at most 1.1, 1.5 or 3 times the board's par. */
export type Medal = "gold" | "silver" | "bronze";

/** One of the problem's own solutions, judged as a submission is. It takes no rank. */
export interface Mark {
  solution: "plain" | "tuned";
  time_us?: number;
  cost?: number;
  /** How many entries are better. */
  ahead: number;
  /** On a GPU, in the first ranked case. */
  gb_per_s?: number;
  tflop_per_s?: number;
  /** On the emulator, the largest part of its cost. */
  limited_by?: string;
}

export type Par = Mark & {
  /** How many times the par each medal allows. */
  medals: {
    gold: number;
    silver: number;
    bronze: number;
  };
};

/** A person's best on a board. */
export interface Placing {
  /** Entries that tie share one. */
  rank: number;
  submission: number;
  /** The confirmed time, where there is one. */
  time_us?: number;
  /** Modelled, on the emulator; lower is better. It is not a time. */
  cost?: number;
  created_ms: number;
  medal?: Medal;
  /**
   * Present if so: it is a copy of one of the problem's own solutions, and so has no time or
   * cost here and comes after those that do.
   */
  copied?: boolean;
  /** Present if so: it shares its rank. */
  tied?: boolean;
  /** Present if so: its time is a first measurement, and the site is taking another. */
  confirming?: boolean;
  /** Present once the time is confirmed: half its 95% interval, as a share of it. */
  noise?: number;
}

export type Entry = Placing & {
  language: Language;
  user: string;
  published: boolean;
};

/** A vendor's library, timed as a submission is. It takes no rank. */
export interface Baseline {
  name: string;
  version: string;
  time_us: number;
  /** How many entries are faster. */
  ahead: number;
}

/** It beat the one before by more than the noise. */
export interface BoardRecord {
  user: string;
  submission: number;
  time_us?: number;
  /** Modelled, on the emulator; lower is better. It is not a time. */
  cost?: number;
  created_ms: number;
}

/** Of a ranked submission. */
export interface Standing {
  board: Board;
  /** Where this submission stands among other people's bests. */
  rank: number;
  people: number;
  personal_best: boolean;
  /** The author's best before this one. */
  previous_best_us?: number;
  /** The author's best now. */
  best_us?: number;
  leader: string;
  leader_us?: number;
  best_cost?: number;
  previous_best_cost?: number;
  leader_cost?: number;
  /** Present if so: it shares its rank. */
  tied?: boolean;
  /** Present if so: its time is a first measurement, and the site is taking another. */
  confirming?: boolean;
  /** Its time when it was measured again, which is the one that counts. */
  confirmed_us?: number;
  /** Present once the time is confirmed: half its 95% interval, as a share of it. */
  noise?: number;
  /**
   * Present if so: its time is below the author's best, but it is not faster beyond the noise.
   */
  inside_noise?: boolean;
  /** Present if it was carried over to this board: its time when it was judged again. */
  carried_us?: number;
  /** The same for a modelled cost. */
  carried_cost?: number;
  baseline?: Baseline;
  medal?: Medal;
  start?: Mark;
  par?: Par;
  /** Present if so: the start or the par is still to be measured. */
  par_pending?: boolean;
}

/**
 * The last time that a ranked submission was judged again, to carry it over to a newer board.
 * It is on that board if the result is `ranked`.
 */
export interface CarryOver {
  board: Board;
  finished_ms: number;
  result: Result;
}

/** Present while the reader waits to be carried over, or has an entry that dropped out. */
export interface OwnCarryOver {
  waiting: boolean;
  /** Their best entry that failed for this board, until they submit one that is ranked. */
  dropped_out?: {
    submission: number;
    /** accepted, if its time could not be believed. */
    verdict: Verdict;
  };
}

export interface Standings {
  rank: number;
  user: string;
  /**
   * For each problem solved 50, plus 50 × the better of the par and the leader's time or cost ÷
   * one's own, on one's best board that is not superseded, or that one waits to be carried over
   * from. Ties score alike.
   */
  points: number;
  solved: number;
  /** Problems on which they have the first rank, alone or shared. */
  records: number;
}

export interface Leaderboard {
  /** Absent until somebody has opened or solved the problem. */
  board?: Board;
  boards: Board[];
  total: number;
  entries: Entry[];
  me?: Entry;
  /**
   * Present if any: the people on superseded boards of this problem and device whose entries are
   * still to be judged again.
   */
  waiting?: number;
  my_carry_over?: OwnCarryOver;
  leader_us?: number;
  leader_cost?: number;
  baseline?: Baseline;
  start?: Mark;
  par?: Par;
  /** Present if so: the start or the par is still to be measured. */
  par_pending?: boolean;
}

/** With the measurements of the problem's default board, as in a Leaderboard. */
export interface Editorial {
  /**
   * Only an open one has `text` or a source. With `look`, an unsolved one is open. It is none
   * where the problem has none of those, or is private.
   */
  state: "open" | "unsolved" | "signed_out" | "in_event" | "none";
  /** Markdown with TeX maths. */
  text?: string;
  /** Of the tuned solution. */
  source?: string;
  /** Of the solution for Hopper GPUs. */
  hopper_source?: string;
  board?: Board;
  baseline?: Baseline;
  start?: Mark;
  par?: Par;
  par_pending?: boolean;
}

export interface Statistics {
  board?: Board;
  /** Each person's best, rising; evenly thinned to at most 1,000. */
  times_us: number[];
  records: BoardRecord[];
  /** As times_us, on a board of modelled costs. */
  costs?: number[];
  cost_records?: BoardRecord[];
}

export interface Ranking {
  total: number;
  entries: Standings[];
  me?: Standings;
}

export interface UserProfile {
  user: User;
  standings?: Standings;
  solved: (Placing & {
    problem: string;
    title: string;
    board: Board;
    people: number;
  })[];
  activity: {
    /** YYYY-MM-DD, UTC. */
    day: string;
    submissions: number;
  }[];
}

/**
 * Once it has begun, a change to starts_ms, problems, device, languages, scoring or team_size
 * is 409.
 */
export interface ContestSettings {
  /** Needed at first. Up to 200 bytes. */
  title?: string;
  /** Markdown, up to 8,000 bytes. */
  description?: string;
  /**
   * Needed at first: the `device` of the site's judge, from GET /session. The emulator must be
   * named like any other.
   */
  device?: string;
  /**
   * Those that entries may be in, which a judge of its device must have. Only cuda by default.
   */
  languages?: Language[];
  /** Needed at first: 1 to 26 slugs, in order. */
  problems?: string[];
  /** Up to 50 names of organisers and reviewers, besides its owner. */
  staff?: string[];
  /** Entries made from now on get a cause or a warning, as practice does. False by default. */
  causes?: boolean;
  /** Needed at first. */
  starts_ms?: number;
  /** Needed at first. Raise it to extend the contest for all. */
  ends_ms?: number;
  /** From then on results are hidden until they are revealed. 0 for no freeze. */
  freeze_ms?: number;
  /** speed by default. On the emulator that needs problems with a modelled cost. */
  scoring?: "speed" | "solved";
  /** public by default. */
  access?: "public" | "roster";
  /** 1 to 10; 1, the default, is for individuals. */
  team_size?: number;
  /** For each rejected attempt, under solved. 20 by default. */
  penalty_minutes?: number;
}

export type Contest = Event & {
  starts_ms: number;
  ends_ms: number;
  freeze_ms?: number;
  scoring: "speed" | "solved";
  access: "public" | "roster";
  team_size: number;
  penalty_minutes: number;
  phase: "upcoming" | "running" | "ended";
  /** Past freeze_ms, and not revealed. */
  frozen: boolean;
  revealed: boolean;
  /** The caller's, once entered. */
  me?: Entrant;
};

export interface Entrant {
  id: number;
  /** The person's or the team's. */
  name: string;
  members: string[];
  /** Only in the staff's list, for the members who have one. */
  contacts?: (Contact & {
    name: string;
  })[];
  extra_ms: number;
  /** Their own deadline. */
  ends_ms: number;
  disqualified: boolean;
  /** For that. */
  reason?: string;
  /** Lets others join, in a public contest of teams. */
  team_code?: string;
}

export interface Reservation {
  email: string;
  team?: string;
}

export interface Reservations {
  reserved: Reservation[];
}

export interface Roster {
  /** The addresses that no account has confirmed, for which it holds places. */
  reserved: string[];
  added: {
    user: string;
    team?: string;
  }[];
  skipped: Skipped[];
  list?: PeopleList;
}

export interface Row {
  /** Equal rows share it. */
  rank: number;
  entrant: number;
  name: string;
  points: number;
  solved: number;
  /** Under solved: the minutes and penalties together. */
  penalty_minutes: number;
  /** In the order of the problems. */
  cells: Cell[];
}

/** Empty before the start. Poll it every 10 s or so. */
export interface Scoreboard {
  /** This view hides results. */
  frozen: boolean;
  /** The times are those of the finals. */
  final: boolean;
  problems: string[];
  /** For each problem, over all rows. */
  totals: {
    solved: number;
    attempts: number;
  }[];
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
  /** For staff and the asker. */
  asker?: string;
  /** Or the announcement's text. */
  answer?: string;
  answered_ms?: number;
  /** Present if the site announced a change of standings. */
  automatic?: boolean;
}

/**
 * The caller's. Admins, and organisers who own it or are on its staff, manage. Reviewers on
 * its staff review.
 */
export type Power = "none" | "review" | "manage";

export interface EventProblem {
  slug: string;
  title: string;
  private: boolean;
  /**
   * Present if it has changed since the event's entries were judged. New entries are then held
   * until a rejudge is applied.
   */
  changed?: boolean;
  /**
   * Present if a newer version has been published. The event stays on this revision until a
   * rejudge is applied.
   */
  kept_revision?: number;
}

/** What contests and screens share. */
export interface Event {
  id: number;
  title: string;
  description: string;
  device: string;
  /** Those that it allows. */
  languages: Language[];
  /** Whether entries get a cause or a warning. */
  causes?: boolean;
  /** False on the emulator. */
  timed: boolean;
  created_ms: number;
  /** The server's clock. */
  now_ms: number;
  power: Power;
  problem_count: number;
  /** People, teams or candidates. */
  entrant_count: number;
  /** Not in lists. Before the start, only for staff. Read each at /problems/{slug}. */
  problems?: EventProblem[];
  /** For staff; not in lists. */
  owner?: string;
  /** For staff; not in lists. */
  staff?: string[];
}

export interface Cell {
  problem: string;
  solved: boolean;
  /** Those that count; under solved, up to the first accepted one. */
  attempts: number;
  /** Not yet judged, held, or hidden by the freeze. */
  pending: number;
  /** Up to 100; under solved, 0 or 1. */
  points: number;
  /** The one that counts. */
  submission?: number;
  time_us?: number;
  /** Under solved: since the start. */
  minute?: number;
  /** The fastest, or under solved the first. */
  best?: boolean;
  /** Contests: the first to be accepted. */
  first?: boolean;
  final?: {
    rounds: number;
    /** One failed round loses the problem. */
    failed: number;
    median_us?: number;
    /** Half the range. */
    spread_us?: number;
    /** Inside the noise of another entry, and scored alike. */
    tied: boolean;
  };
  /** Screens: the credit for the cases that passed, 0 to 1. */
  correctness?: number;
  /** Screens: the staff's time over theirs, 0 to 1. Absent without a staff time. */
  speed?: number;
  /** Screens. */
  staff_us?: number;
  /** Screens on the emulator. */
  staff_cost?: number;
  /** Modelled, on the emulator; lower is better. It is not a time. */
  cost?: number;
}

export interface Attempt {
  language: Language;
  /** Read it whole at /submissions/{id}. */
  id: number;
  entrant: number;
  name: string;
  problem: string;
  created_ms: number;
  status: "queued" | "running" | "done";
  verdict?: Verdict;
  time_us?: number;
  /** The hardware's limit, to compare with time_us. */
  floor_us?: number;
  passed?: number;
  total?: number;
  /** Screens: what its groups earn, 0 to 1. */
  credit?: number;
  /** In a report. */
  groups?: CaseGroups;
  /** In a report: why it failed. */
  message?: string;
  /** Present while it waits for a rejudge of its problem. */
  held?: boolean;
  disqualified_reason?: string;
  rejudged_reason?: string;
  /** A draft that was judged at the end of a screen. */
  automatic: boolean;
  /** Modelled, on the emulator; lower is better. It is not a time. */
  cost?: number;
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

/**
 * What each column of a list is. Candidates have name and email, and a roster user and team.
 * Several name columns are joined. Left out, they are worked out from the headings.
 */
export type Columns = ("ignored" | "name" | "email" | "user" | "team")[];

/** How a list was read. */
export interface PeopleList {
  columns: Columns;
  /** 0 for none. */
  header_line: number;
  /** Why the columns are only a suggestion. Send `columns` to settle it. */
  doubt?: string;
  /** Every row that is not empty. */
  rows: {
    line: number;
    cells: string[];
    header?: boolean;
    /** Why. */
    skipped?: string;
    /** `user` is an address with no account yet. */
    reserved?: boolean;
    /** Of whom. */
    duplicate?: string;
    name?: string;
    email?: string;
    user?: string;
    team?: string;
  }[];
}

/** A rank of 0 is off the board. */
export interface RankChange {
  entrant: number;
  name: string;
  rank_before: number;
  rank_after: number;
  points_before: number;
  points_after: number;
  penalty_minutes_before: number;
  penalty_minutes_after: number;
  /** Those in time, and not disqualified. */
  entries_before: number;
  entries_after: number;
}

/** With a 409, what the request would do. It has done nothing. */
export interface Consequences {
  warnings: string[];
  ranks: RankChange[];
  confirm: Confirm;
}

/**
 * A request that would change a standing or publish a problem is refused with Consequences.
 * Send it again with their token to go ahead, if they are still the same. `any` accepts
 * whatever they are.
 */
export type Confirm = string;

export interface RejudgeRequest {
  problem?: string;
  /** Or one entry, which needs a reason. */
  submission?: number;
  /** For the entrants, up to 500 bytes. */
  reason?: string;
}

export type Rejudge = Batch & {
  problem?: string;
  reason?: string;
  /** Applying it would. */
  discards_finals?: boolean;
  verdicts?: {
    submission: number;
    name: string;
    before: Verdict;
    after: Verdict;
  }[];
  /** The entries that ended in judge_error. Applying leaves them as they were. */
  failed?: {
    submission: number;
    name: string;
  }[];
  ranks?: RankChange[];
};

export interface Similar {
  entrant: number;
  name: string;
  submission: number;
}

export interface Similarity {
  problem: string;
  pairs: {
    a: Similar;
    b: Similar;
    /** Of the shorter one, 0 to 1. */
    share: number;
  }[];
}

export interface SideBySide {
  share: number;
  a_source: string;
  b_source: string;
  a_language: Language;
  b_language: Language;
  matches: {
    a_first: number;
    a_last: number;
    b_first: number;
    b_last: number;
  }[];
}

export interface Inspection {
  case: string;
  /** Such as sm_90a. */
  architecture: string;
  multiprocessors?: number;
  /** The first 32 to be launched, or the file's where the run did not finish. */
  kernels: InspectedKernel[];
  timeline?: Timeline;
  roofline?: Roofline;
  /** A sentence for each thing that could not be given, and why. */
  missing: string[];
}

export interface InspectedKernel {
  name: string;
  /** With its scopes and template arguments. */
  full_name?: string;
  line?: number;
  /** Of a thread, as are the spills and the stack. */
  registers?: number;
  spill_store_bytes?: number;
  spill_load_bytes?: number;
  stack_bytes?: number;
  /** The line with the most accesses to local memory, or 0. */
  local_memory_line?: number;
  tensor_cores?: boolean;
  launches_others?: boolean;
  static_shared_bytes?: number;
  launches?: number;
  /** The sum of the launches that the timeline holds. */
  time_us?: number;
  /** Of its largest launch, as are the next four. */
  grid?: Dim3;
  block?: Dim3;
  cluster?: Dim3;
  dynamic_shared_bytes?: number;
  occupancy?: Occupancy;
  ptx?: InspectedCode;
  sass?: InspectedCode;
}

/** What one multiprocessor holds at once. */
export interface Occupancy {
  blocks: number;
  warps: number;
  most_warps: number;
  blocks_allowed: BlocksAllowed;
  limited_by?: Resource;
  /** How many times the grid fills the GPU. */
  waves?: number;
}

export type Resource = "warps" | "blocks" | "registers" | "shared_memory" | "barriers";

/** How many blocks each resource that the kernel uses has room for. */
export interface BlocksAllowed {
  warps?: number;
  blocks?: number;
  registers?: number;
  shared_memory?: number;
  barriers?: number;
}

/** All kernels together get 384 KiB of each kind of code, and the longest is served first. */
export interface InspectedCode {
  rows: CodeRow[];
  instructions: number;
  /** Rows. */
  left_out: number;
}

export interface CodeRow {
  /** 0 is none of the source's. */
  line: number;
  text: string;
}

export interface Timeline {
  total_us: number;
  /** The first 256. */
  spans: Span[];
  /** When every stream was idle, and waited for the host. */
  waits: Interval[];
  /** Spans. */
  left_out: number;
}

export interface Span {
  kind: Activity;
  /** 0 is the default stream. */
  stream: number;
  start_us: number;
  duration_us: number;
  /** A launch's index in kernels. */
  kernel?: number;
  blocks?: number;
  bytes?: number;
}

export type Activity = "launch" | "fill" | "copy" | "upload" | "download";

export interface Interval {
  start_us: number;
  duration_us: number;
}

export interface Roofline {
  /** By the problem's formula, as are the operations. */
  bytes: number;
  operations: number;
  time_us: number;
  /** As measured on this GPU, like the next. */
  peak_gb_per_s: number;
  peak_tflop_per_s: PeakRates;
  /** The units that the work belongs on. Never memory. */
  arithmetic: Roof;
  /** The one that binds. */
  limit: Roof;
  /** The time that it allows. */
  limit_us: number;
  /** That over the solution's time. */
  share: number;
}

export type Roof = "memory" | "fp64" | "fp32" | "tensor_fp16" | "tensor_8bit";

export interface PeakRates {
  fp64?: number;
  fp32?: number;
  tensor_fp16?: number;
  tensor_8bit?: number;
}

/** The caller's. Absent for a visitor. */
export interface Progress {
  state: "new" | "attempted" | "solved";
  attempts: number;
  /** On the default board. */
  best_us?: number;
  medal?: Medal;
}

export interface ProblemSummary {
  slug: string;
  title: string;
  difficulty: string;
  tags: string[];
  version: string;
  solvers: number;
  /** In the list, where a learning track has it: 1 is taught first. */
  track_order?: number;
  /** Present if so: it has no boards. */
  private?: boolean;
  progress?: Progress;
}

export interface ExampleArray {
  name: string;
  shape: number[];
  values: (number | string)[];
}

export interface Argument {
  name: string;
  type: string;
  role: string;
  shape?: (string | number)[];
  zeroed?: boolean;
  about?: string;
}

export interface Example {
  scalars: Record<string, number>;
  inputs: ExampleArray[];
  outputs: ExampleArray[];
  /** Its sizes only show the task, and no solution is run on it. */
  outside_limits?: boolean;
}

export type Problem = ProblemSummary & {
  /** Markdown with TeX maths. */
  statement: string;
  signature: string;
  /** In CUDA. */
  starter: string;
  starters: {
    cuda: string;
    triton: string;
  };
  /** A running contest that has it. Until that ends, the caller cannot practise it. */
  contest?: {
    id: number;
    title: string;
  };
  hints: string[];
  constraints: string[];
  accuracy: string[];
  ranked: string[];
  sizes: {
    name: string;
    min: number;
    max: number;
    ranked: number;
  }[];
  arguments: Argument[];
  examples: Example[];
};

export interface TrackStep {
  title: string;
  /** Markdown. */
  text?: string;
  problem: string;
  problem_title: string;
  /** The name of a bundled solution. */
  solution?: string;
  /** That solution's. */
  language?: Language;
  /**
   * That solution's; only from /tracks/{slug}. The tuned one is withheld from those who could
   * not open its editorial.
   */
  source?: string;
  /** The caller's on its problem. */
  medal?: Medal;
  /** The caller has solved its problem. */
  solved: boolean;
  /** The caller's latest submit of that solution, unchanged. An accepted one comes first. */
  attempt?: SubmissionSummary;
}

export interface Track {
  slug: string;
  title: string;
  summary: string;
  steps: TrackStep[];
}

/** Others than the author and staff get only the members that are marked x-public. */
export interface Result {
  verdict: Verdict;
  /** Plain text: what happened, and what to do next. It may have several lines. */
  message?: string;
  /** True for a judge_error whose cause is a host too busy to judge. */
  host_busy?: boolean;
  /** True for a judge_error whose cause is an uploaded problem's own reference. */
  reference_failed?: boolean;
  backend?: Backend;
  /** The GPU's model, or emulator. */
  device?: string;
  /** The version of CUDA. */
  toolchain?: string;
  /** Its slug. */
  problem?: string;
  /** A hash of all that decides the problem's verdicts. */
  problem_version?: string;
  /** True for an accepted submit that belongs on a board. */
  ranked?: boolean;
  /** The score: the geometric mean of the medians in timings. Never on the emulator. */
  time_us?: number;
  timings?: Timing[];
  gpu?: Gpu;
  cost?: Cost;
  comparison?: Comparison;
  baseline?: Library;
  cases?: Cases;
  /** The largest error of any passing element, as a share of what it was allowed. */
  tolerance_used?: number;
  failure?: Failure;
  /** Of a wrong answer, a runtime error or a time limit. It is added after the verdict. */
  cause?: Cause;
  /** A race in an accepted submit. It is added after the verdict. */
  warning?: Cause;
  outputs?: Outputs;
  /** From which the inputs were drawn. `warpjudge judge --seed` draws them again. */
  seed?: number;
  diagnostics?: Diagnostic[];
  /** Those that the source chose in its nvcc-options lines. */
  compiler_options?: string[];
  /** The compiler's own text, up to 16 KiB. */
  compiler_output?: string;
  /**
   * What the code printed in the failing case, or else in the first. Up to 16 KiB, or all of it
   * for play.
   */
  stdout?: string;
  /** For play, what main returned. */
  exit_code?: number;
  analysis?: Analysis;
  inspection?: Inspection;
  profile?: Profile;
  check?: Check;
  verification?: Verification;
  /** Up to three pieces, with the most to gain first. */
  advice?: Advice[];
  /** A profile's report, in base64. The server keeps it apart, and no command prints it. */
  attachment?: string;
  /** Things worth knowing that did not change the verdict. */
  notes?: string[];
  stages_ms?: Stages;
  own_ms?: OwnTime;
}

export type Verdict =
  | "accepted"
  | "wrong_answer"
  | "compile_error"
  | "runtime_error"
  | "time_limit"
  | "memory_limit"
  | "output_limit"
  | "cancelled"
  | "unsupported"
  | "judge_error";

export type Backend = "cuda" | "emulator";

/** The timed rounds of one size. */
export interface Timing {
  /** Such as "N=25000000". */
  case: string;
  median_us: number;
  p10_us: number;
  p90_us: number;
  rounds: number;
  gb_per_s: number;
  tflop_per_s: number;
  /** The time to move its bytes at the GPU's peak bandwidth. */
  floor_us: number;
}

/** The state of the GPU after timing. */
export interface Gpu {
  sm_clock_mhz?: number;
  memory_clock_mhz?: number;
  temperature_c?: number;
  throttled?: boolean;
  peak_gb_per_s?: number;
  /** How often the timing began again, because another process disturbed it. */
  repeated_runs?: number;
  /** Whether the run that counts was disturbed too. */
  disturbed?: boolean;
}

/** The modelled cost, for an accepted submit on the emulator and for analyse. */
export interface Cost {
  /** The model's version. */
  model: number;
  /** The cost, to four digits. */
  units: number;
  /** The sizes that were counted. */
  case: string;
  /** The largest sizes that were run and checked. */
  checked_case?: string;
  /** The sizes that it is scaled to. */
  ranked_case?: string;
  /** The largest first. */
  parts?: CostPart[];
}

export interface CostPart {
  kind: string;
  name: string;
  /** From 0.005 to 1. */
  share: number;
}

export interface Comparison {
  rounds: number;
  /** The first source, and then its rivals. */
  entries: Compared[];
}

/** It has only a verdict if it failed, or if its time could not be believed. */
export interface Compared {
  verdict: Verdict;
  time_us?: number;
  /** Half of the time's 95% interval, as a share of it. */
  noise?: number;
  /** To the first source's time. */
  ratio?: number;
  ratio_noise?: number;
}

/** The vendor's library that a baseline calls. */
export interface Library {
  name: string;
  version?: string;
}

export interface Cases {
  passed?: number;
  total?: number;
  /** The cases that are too large for the emulator. */
  left_out?: string[];
  groups?: CaseGroups;
}

/** For run, what the code wrote in the case with a wrong answer, or else in the first. */
export interface Outputs {
  case: string;
  arrays: OutputArray[];
}

export interface OutputArray {
  name: string;
  shape: number[];
  /** The first 128 elements, as strings, because they may be NaN. */
  values: string[];
}

/** Only where every case was judged, as in a screen. The examples are in no group. */
export interface CaseGroups {
  small: CaseGroup;
  edges: CaseGroup;
  large: CaseGroup;
}

export interface CaseGroup {
  passed: number;
  total: number;
}

/** Where it failed. The members from argument on are those of a wrong answer. */
export interface Failure {
  case?: string;
  /** Of the job, from 1. With the seed, it gives the inputs. */
  round?: number;
  line?: number;
  /** As in a Diagnostic. */
  file?: string;
  argument?: string;
  shape?: number[];
  /** The coordinates of the first wrong element. */
  index?: number[];
  /** This and the next two are strings, as they may be NaN. */
  expected?: string;
  got?: string;
  allowed?: string;
  /** How many elements are wrong. */
  wrong?: number;
  elements?: number;
  map?: WrongMap;
}

/** What calling the code again on the emulator has shown. */
export interface Cause {
  kind: CauseKind;
  text: string;
  next_step?: string;
  line?: number;
  /** What `line` could be, with which the code passed. */
  new_line?: string;
  /**
   * The other side of a race, a barrier or a copy. With a `new_line`, where the mistake shows.
   */
  other_line?: number;
  /** As in a Diagnostic. */
  file?: string;
  other_file?: string;
  /** The smallest that was seen to fail. */
  case?: string;
  /** One that is smaller in one size, and passed. */
  passing_case?: string;
  /** The arguments of that case that have up to 64 elements, unless it is a pattern. */
  arrays?: CauseArray[];
}

export type CauseKind =
  | "race"
  | "divergent_barrier"
  | "missing_wait"
  | "unset_memory"
  | "out_of_bounds"
  | "misaligned"
  | "deadlock"
  | "long_loop"
  | "fault"
  | "input_changed"
  | "not_written"
  | "not_read"
  | "precision"
  | "not_finite"
  | "wrong_value"
  | "unknown";

/** Values are strings, because they may be NaN. A drawn parameter has an empty shape. */
export interface CauseArray {
  name: string;
  shape: number[];
  given?: string[];
  got?: string[];
  expected?: string[];
  /** Places in got. */
  wrong?: number[];
}

/** The output as a matrix of its last dimension, cut into at most 32 × 64 cells. */
export interface WrongMap {
  rows: number;
  columns: number;
  /** Row by row, each cell's share of wrong elements. */
  cells: number[];
}

/** A message of the compiler about the source. */
export interface Diagnostic {
  /** 0 if unknown, as is the column. */
  line: number;
  /** From the CLI alone, where the source has local headers. */
  file?: string;
  column: number;
  severity: Severity;
  message: string;
  fix?: string;
}

export type Severity = "error" | "warning";

export interface Advice {
  kind: AdviceKind;
  /** 0 where it is about no one line. */
  line: number;
  text: string;
}

/**
 * A profile says uncoalesced where an analysis tells loads from stores, and small_grid where
 * an inspection says too_few_blocks.
 */
export type AdviceKind =
  | "hazard"
  | "race"
  | "out_of_bounds"
  | "misaligned"
  | "fault"
  | "uncoalesced"
  | "uncoalesced_loads"
  | "uncoalesced_stores"
  | "bank_conflicts"
  | "divergence"
  | "too_few_blocks"
  | "small_grid"
  | "low_occupancy"
  | "spills"
  | "local_memory"
  | "short_launches"
  | "transfers"
  | "gaps"
  | "no_tensor_cores"
  | "stall"
  | "compute_bound"
  | "at_the_roof";

/** The wall time of each stage that the job reached. */
export interface Stages {
  compile?: number;
  /** For all its turns on the device. */
  wait?: number;
  start?: number;
  check?: number;
  time?: number;
  cost?: number;
  /** Under Nsight Compute or compute-sanitizer. */
  tool?: number;
  /** Reading a profile's report. */
  read?: number;
  total?: number;
}

/** What the job used of its two limits on time. */
export interface OwnTime {
  /** All calls of solve together. */
  calls: number;
  /** The part in which host code ran or slept. */
  host_code: number;
}

/** Once a candidate has started, a change to problems, device or languages is 409. */
export interface ScreenSettings {
  /** Needed at first. Up to 200 bytes. */
  title?: string;
  /** Markdown, up to 8,000 bytes. */
  description?: string;
  /**
   * Needed at first: the `device` of the site's judge, from GET /session. The emulator must be
   * named like any other.
   */
  device?: string;
  /**
   * Those that entries may be in, which a judge of its device must have. Only cuda by default.
   */
  languages?: Language[];
  /** Needed at first: 1 to 26 slugs, in order. */
  problems?: string[];
  /** Up to 50 names of organisers and reviewers, besides its owner. */
  staff?: string[];
  /** Needed at first. A minute to 7 days. Those who have started keep theirs. */
  duration_ms?: number;
  /** The share of the score that is for speed: 0 to 100, 40 by default. */
  speed_percent?: number;
  /** A practice problem, or "" for none, the default. */
  warm_up?: string;
  /** How long a new link can be started: 1 to 365, 14 by default. */
  link_days?: number;
  /** Candidates are erased this long after their end: 1 to 3,650, 180 by default. */
  retention_days?: number;
  /** Entries made from now on get a cause or a warning, as practice does. False by default. */
  causes?: boolean;
  /** Reviewers never see names. */
  blind?: boolean;
  weights?: Weights;
  /** Candidates see the problems' hints. True by default. */
  hints?: boolean;
  /**
   * Not stored. Whether the problems' own solutions are now submitted to set the scale for
   * speed. By default they are when the problems or the device are set, unless speed counts for
   * nothing.
   */
  solutions?: boolean;
}

/** By slug, how much each problem counts in the mean. 1 to 100, and 1 if it is left out. */
export type Weights = Record<string, number>;

/**
 * How cases earn credit. Only a screen that had entries before there were groups counts the
 * cases before the first failure.
 */
export type ScreenScoring = "groups" | "first_failure";

/** What each group of cases is worth. */
export interface GroupPercents {
  small: number;
  edges: number;
  large: number;
}

export type Decision = "advance" | "reject" | "undecided";

export type Screen = Event & {
  duration_ms: number;
  speed_percent: number;
  warm_up?: string;
  link_days: number;
  retention_days: number;
  blind: boolean;
  scoring: ScreenScoring;
  group_percents?: GroupPercents;
  weights: Weights;
  hints: boolean;
  /** Not in lists. The best time of any preview, or on the emulator its cost. */
  calibration?: {
    problem: string;
    staff_us?: number;
    staff_cost?: number;
    /** Present if so: no preview has a result, and that is the par. */
    par?: boolean;
    /** Another, set after a candidate started. It counts once it is adopted. */
    later_us?: number;
    later_cost?: number;
  }[];
};

export type CandidateState = "invited" | "opened" | "running" | "finished" | "expired" | "revoked";

export interface Candidate {
  id: number;
  screen: number;
  /** "Candidate 12" where blind. */
  name: string;
  email?: string;
  /** A staff member's run. */
  preview: boolean;
  state: CandidateState;
  created_ms: number;
  /** The last moment to start. */
  expires_ms: number;
  opened_ms?: number;
  started_ms?: number;
  /** With extra, credited and paused time. */
  ends_ms?: number;
  finished_ms?: number;
  /** Of the latest draft. */
  synced_ms?: number;
  extra_ms: number;
  /** While no judge was up. */
  credited_ms: number;
  /** Between an end and its reopening. */
  paused_ms: number;
  decision: Decision;
  decided_by?: string;
  decided_ms?: number;
  /** When retention ends. */
  erase_ms: number;
  pastes: number;
  notes: number;
  /** 0 to 100. */
  score: number;
  cells: Cell[];
}

export interface CandidateLink {
  id: number;
  name: string;
  email?: string;
  /** /screen#SECRET. Shown only this once. */
  path: string;
  /** It is in the outbox. */
  mailed?: boolean;
  /** Who else has the name or the email. */
  duplicate?: string;
  expires_ms: number;
}

export interface Invited {
  links: CandidateLink[];
  skipped: Skipped[];
  list?: PeopleList;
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
  /** Oldest first. Each one's source is at /submissions/{id}. */
  attempts: Attempt[];
  notes: Note[];
}

/** Replaces from..to, in UTF-16 units of the text as the edit before left it. */
export interface Edit {
  /** By the server's clock, as the page estimates it. */
  at_ms: number;
  from: number;
  to: number;
  text: string;
  paste?: boolean;
}

export interface Recording {
  problem: string;
  language: Language;
  /** Those that it has drafts in. */
  languages: Language[];
  /** The text before the first batch. */
  starter: string;
  /** The record reached its limit. */
  truncated: boolean;
  batches: {
    revision: number;
    synced_ms: number;
    edits?: Edit[];
    source?: string;
  }[];
}

export interface Draft {
  problem: string;
  language: Language;
  source: string;
  revision: number;
  synced_ms: number;
}

/**
 * A screen as its candidate sees it. The link's secret goes as Authorization: Bearer, here and
 * to /problems/{slug}, POST and GET /submissions, and /submissions/{id} with its events and
 * cancel. Before the start only the warm-up can be submitted.
 */
export interface Sitting {
  name: string;
  title: string;
  description: string;
  device: string;
  languages: Language[];
  timed: boolean;
  preview: boolean;
  state: CandidateState;
  now_ms: number;
  expires_ms: number;
  duration_ms: number;
  extra_ms: number;
  credited_ms: number;
  started_ms?: number;
  ends_ms?: number;
  finished_ms?: number;
  /** While false, the time is being credited. */
  judge_up: boolean;
  speed_percent: number;
  retention_days: number;
  problem_count: number;
  warm_up?: string;
  scoring: ScreenScoring;
  group_percents?: GroupPercents;
  /** While running. */
  weights?: Weights;
  /** While running. */
  problems?: EventProblem[];
  /** While running, unless ?drafts=0. */
  drafts?: Draft[];
}

export type Kind =
  | "submit"
  | "run"
  | "analyse"
  | "inspect"
  | "profile"
  | "check"
  | "compare"
  | "baseline"
  | "examine"
  | "compile"
  | "play"
  | "verify";

export type Language = "cuda" | "triton";

export type Stage = "compiling" | "checking" | "timing" | "running" | "mutating";

export interface Options {
  /**
   * For run, analyse, inspect, profile and check, such as {"N": 1000}. Without it, run takes the
   * examples, analyse a middling case, and the others the first ranked one or a smaller.
   */
  sizes?: Record<string, number>;
  /** For play; at most 32. */
  arguments?: string[];
  /** For play. */
  fast_math?: boolean;
  /** For play. */
  debug?: boolean;
  /** For verify, which has a route of its own. */
  mutants?: number;
}

export type JobRequest = Options & {
  /** Up to 256 KiB. */
  source: string;
  /** Needed, except for play. */
  problem?: string;
  /** cuda by default. 400 if no judge has it, and 403 if the event does not allow it. */
  language?: Language;
  /** submit by default. Only the site makes a compare or a baseline. */
  kind?: Kind;
  /**
   * One of the site's device models; any GPU by default. Not for an entry, which runs on its
   * event's.
   */
  device?: string;
  /**
   * Enters it there, and on no practice board. 409 outside one's time; 403 for `sizes`, and for
   * any kind but submit and run. Without it, a problem of a running contest is 403.
   */
  contest?: number;
};

/** The members are as for a submission. */
export interface CompilationRequest {
  problem: string;
  source: string;
  language?: Language;
  device?: string;
  contest?: number;
}

export interface Compilation {
  /** False if no judge was idle, or it gave way to another job. */
  done: boolean;
  compiles?: boolean;
  diagnostics?: Diagnostic[];
}

export interface ComparisonRequest {
  /** An accepted submit, or an accepted run outside any contest or screen. */
  before: number;
  /** Another, of the same problem. */
  after: number;
  /** As for a submission. */
  contest?: number;
}

export interface SubmissionSummary {
  id: number;
  user: string;
  kind: Kind;
  language: Language;
  problem?: string;
  status: "queued" | "running" | "done";
  created_ms: number;
  finished_ms?: number;
  verdict?: Verdict;
  device?: string;
  time_us?: number;
  ranked: boolean;
  published: boolean;
  disqualified: boolean;
  /**
   * Present if it is one of the problem's own solutions again: that solution's name. It earns no
   * medal, record or points for speed.
   */
  copy_of?: string;
  /**
   * Present if so: it failed when it was judged again for a newer board, and is only on its
   * earlier ones.
   */
  dropped_out?: boolean;
  /** For those who may see all of it. */
  disqualified_reason?: string;
  /** Why an organiser had this entry judged again. */
  rejudged_reason?: string;
  contest?: number;
  /** The problem's, while it is installed. */
  title?: string;
  /** Modelled, on the emulator; lower is better. It is not a time. */
  cost?: number;
}

export interface Live {
  status: "queued" | "running" | "done";
  /** While queued; 1 is next. */
  queue_position?: number;
  stage?: Stage;
  done?: number;
  total?: number;
}

export type Submission = SubmissionSummary &
  Live & {
    /** For the author and admins; once published, also for those who solved the problem. */
    source?: string;
    options?: Options & {
      /** Of a comparison: before and after. */
      attempts?: number[];
    };
    /** The result's. */
    message?: string;
    /** What a running play job has printed so far. */
    output?: string;
    result?: Result;
    /** Present while its result may yet gain a cause or a warning. */
    examining?: boolean;
    standing?: Standing;
    /** For the author and admins. */
    carry_over?: CarryOver;
    /** The author's, on a published solution. */
    note?: string;
  };

export interface History {
  submissions: SubmissionSummary[];
  /** Present when there are more. */
  next_before?: number;
}

export interface Share {
  source: string;
  options?: Options;
}

export interface Profile {
  case: string;
  /** The first launch of each of the first six. */
  kernels: ProfiledKernel[];
  report?: ProfileReport;
  /** Why the profiler did not finish. */
  incomplete?: string;
}

/** The report for ncu-ui. */
export interface ProfileReport {
  bytes: number;
  /** On a site, the submission to download it from. */
  submission?: number;
}

/** Throughputs, occupancies and rates are shares, from 0 to 1. */
export interface ProfiledKernel {
  name: string;
  grid: Dim3;
  block: Dim3;
  time_us: number;
  registers?: number;
  /** Of the GPU. */
  multiprocessors?: number;
  /** How many times the grid fills the GPU. */
  waves?: number;
  achieved_occupancy?: number;
  theoretical_occupancy?: number;
  /** Of the busiest unit of its kind. */
  compute_throughput?: number;
  /** Likewise. */
  memory_throughput?: number;
  dram_throughput?: number;
  l1_throughput?: number;
  dram_gb_per_s?: number;
  /** The share of each 32-byte sector of global memory that was wanted. */
  load_efficiency?: number;
  store_efficiency?: number;
  l1_hit_rate?: number;
  l2_hit_rate?: number;
  /** In the average instruction. */
  active_lanes?: number;
  /** The top three. */
  stalls: Stall[];
  /** Up to 12 lines that wait or waste the most. */
  lines: ProfiledLine[];
}

export interface Stall {
  /** Nsight Compute's name for it. */
  reason: string;
  /** Of the warps' time. */
  share: number;
  /** The same in plain words. */
  text: string;
}

export interface ProfiledLine {
  line: number;
  /** Of the samples. */
  share: number;
  idle_lanes: number;
  /** Its chief stall. */
  reason?: string;
  text?: string;
  /** Of global memory. */
  sectors?: Traffic;
  /** Through shared memory. */
  passes?: Traffic;
}

export interface Traffic {
  actual: number;
  ideal: number;
  /** The excess, as a share of the kernel's traffic. */
  waste: number;
}

export interface Check {
  tools: CheckPass[];
  findings: Finding[];
}

export interface CheckPass {
  name: "memcheck" | "racecheck";
  cases: number;
  findings: number;
  last_case?: string;
  /** Why the tool did not finish. */
  incomplete?: string;
}

export interface Finding {
  /** out_of_bounds, misaligned, race or fault. */
  kind: AdviceKind;
  /** Of the access nearest to its array, or of a race's writer. 0 if unknown. */
  line: number;
  /** Of a race's other side. */
  other_line?: number;
  thread?: Dim3;
  block?: Dim3;
  other_thread?: Dim3;
  /** memcheck's reports among its first 2,000, or racecheck's hazards, one a byte. */
  count: number;
  text: string;
}

/** The replies that have no name. */
export interface Replies {
  "POST /tokens": Token & {
    /** Shown only now. */
    token: string;
  };
  "GET /tokens": {
    tokens: Token[];
  };
  "GET /account/export": {
    user: User & Contact;
    submissions: (Submission & {
      /** A profile's report in base64, while it is kept. */
      ncu_report?: string;
    })[];
    shares: Share[];
  };
  "GET /admin/users": {
    total: number;
    users: Account[];
  };
  "GET /organiser/own-problems": {
    problems: OwnProblemSummary[];
    /** For admins, the packages that the server could not take at its start. */
    skipped: SkippedPackage[];
  };
  "POST /organiser/problems/{slug}/verification": {
    verification?: DraftVerification;
  };
  "GET /organiser/problems/{slug}/verification": {
    verification?: DraftVerification;
  };
  "GET /organiser/problems": {
    problems: (EventProblem & {
      difficulty: string;
      tags: string[];
    })[];
  };
  "GET /contests": {
    contests: Contest[];
  };
  "GET /contests/{id}/entrants": {
    entrants: Entrant[];
  };
  "GET /contests/{id}/submissions": {
    total: number;
    submissions: Attempt[];
  };
  "GET /contests/{id}/messages": {
    messages: Message[];
  };
  "GET /problems": {
    problems: ProblemSummary[];
  };
  "GET /problems/{slug}/solutions": {
    /** Whether the caller may read their source, at /submissions/{id}. */
    unlocked: boolean;
    solutions: (SubmissionSummary & {
      /** Only when unlocked. */
      note?: string;
    })[];
  };
  "GET /tracks": {
    tracks: Track[];
  };
  "GET /screens": {
    screens: Screen[];
  };
  "GET /screens/{id}/candidates": {
    now_ms: number;
    blind: boolean;
    candidates: Candidate[];
  };
  "POST /screens/{id}/solutions": {
    /** The preview's, as a candidate. */
    id: number;
  };
  "PUT /candidate/drafts/{slug}": {
    revision: number;
    synced_ms: number;
    ends_ms: number;
  };
  "POST /submissions": {
    id: number;
  };
  "POST /comparisons": {
    id: number;
  };
  "POST /shares": {
    code: string;
  };
  "GET /shares/{code}": Share & {
    code: string;
    user: string;
    created_ms: number;
  };
}
