# What contests and screens share.

Power:
  enum: [none, review, manage]
  description: The caller's. Admins, and organisers who own it or are on its staff, manage. Reviewers
    on its staff review.

EventProblem:
  type: object
  required: [slug, title, private]
  properties:
    slug: { type: string }
    title: { type: string }
    private: { type: boolean }
    changed:
      type: boolean
      description: Present if it has changed since the event's entries were judged. New entries are
        then held until a rejudge is applied.
    kept_revision:
      type: integer
      description: Present if a newer version has been published. The event stays on this revision
        until a rejudge is applied.

Event:
  type: object
  description: What contests and screens share.
  required:
    [
      id,
      title,
      description,
      device,
      languages,
      timed,
      created_ms,
      now_ms,
      power,
      problem_count,
      entrant_count
    ]
  properties:
    id: { type: integer }
    title: { type: string }
    description: { type: string }
    device: { type: string }
    languages: { type: array, items: { $ref: Language }, description: Those that it allows. }
    causes: { type: boolean, description: Whether entries get a cause or a warning. }
    timed: { type: boolean, description: False on the emulator. }
    created_ms: { type: integer }
    now_ms: { type: integer, description: The server's clock. }
    power: { $ref: Power }
    problem_count: { type: integer }
    entrant_count: { type: integer, description: "People, teams or candidates." }
    problems:
      type: array
      items: { $ref: EventProblem }
      description: Not in lists. Before the start, only for staff. Read each at /problems/{slug}.
    owner: { type: string, description: For staff; not in lists. }
    staff:
      type: array
      items: { type: string }
      description: For staff; not in lists.

Cell:
  type: object
  required: [problem, solved, attempts, pending, points]
  properties:
    problem: { type: string }
    solved: { type: boolean }
    attempts:
      type: integer
      description: Those that count; under solved, up to the first accepted one.
    pending: { type: integer, description: "Not yet judged, held, or hidden by the freeze." }
    points: { type: number, description: "Up to 100; under solved, 0 or 1." }
    submission: { type: integer, description: The one that counts. }
    time_us: { type: number }
    minute: { type: integer, description: "Under solved: since the start." }
    best: { type: boolean, description: "The fastest, or under solved the first." }
    first: { type: boolean, description: "Contests: the first to be accepted." }
    final:
      type: object
      required: [rounds, failed, tied]
      properties:
        rounds: { type: integer }
        failed: { type: integer, description: One failed round loses the problem. }
        median_us: { type: number }
        spread_us: { type: number, description: Half the range. }
        tied:
          type: boolean
          description: Inside the noise of another entry, and scored alike.
    correctness:
      type: number
      description: "Screens: the credit for the cases that passed, 0 to 1."
    speed:
      type: number
      description: "Screens: the staff's time over theirs, 0 to 1. Absent without a staff time."
    staff_us: { type: number, description: Screens. }
    staff_cost: { type: number, description: Screens on the emulator. }
    cost:
      type: number
      description: Modelled, on the emulator; lower is better. It is not a time.

Attempt:
  type: object
  required: [id, entrant, name, problem, language, created_ms, status, automatic]
  properties:
    language: { $ref: Language }
    id: { type: integer, description: "Read it whole at /submissions/{id}." }
    entrant: { type: integer }
    name: { type: string }
    problem: { type: string }
    created_ms: { type: integer }
    status: { enum: [queued, running, done] }
    verdict: { $ref: Verdict }
    time_us: { type: number }
    floor_us:
      type: number
      description: The hardware's limit, to compare with time_us.
    passed: { type: integer }
    total: { type: integer }
    credit: { type: number, description: "Screens: what its groups earn, 0 to 1." }
    groups: { $ref: CaseGroups, description: In a report. }
    message: { type: string, description: "In a report: why it failed." }
    held: { type: boolean, description: Present while it waits for a rejudge of its problem. }
    disqualified_reason: { type: string }
    rejudged_reason: { type: string }
    automatic:
      type: boolean
      description: A draft that was judged at the end of a screen.
    cost:
      type: number
      description: Modelled, on the emulator; lower is better. It is not a time.

Skipped:
  type: object
  required: [line, text, reason]
  properties:
    line: { type: integer }
    text: { type: string }
    reason: { type: string }

Batch:
  type: object
  required: [state, done, total]
  properties:
    state: { enum: [none, running, done] }
    done: { type: integer }
    total: { type: integer }

Columns:
  type: array
  description: What each column of a list is. Candidates have name and email, and a roster user and
    team. Several name columns are joined. Left out, they are worked out from the headings.
  items: { enum: [ignored, name, email, user, team] }

PeopleList:
  type: object
  description: How a list was read.
  required: [columns, header_line, rows]
  properties:
    columns: { $ref: Columns }
    header_line: { type: integer, description: 0 for none. }
    doubt:
      type: string
      description: Why the columns are only a suggestion. Send `columns` to settle it.
    rows:
      type: array
      description: Every row that is not empty.
      items:
        type: object
        required: [line, cells]
        properties:
          line: { type: integer }
          cells: { type: array, items: { type: string } }
          header: { type: boolean }
          skipped: { type: string, description: Why. }
          reserved: { type: boolean, description: "`user` is an address with no account yet." }
          duplicate: { type: string, description: Of whom. }
          name: { type: string }
          email: { type: string }
          user: { type: string }
          team: { type: string }

RankChange:
  type: object
  description: A rank of 0 is off the board.
  required:
    [
      entrant,
      name,
      rank_before,
      rank_after,
      points_before,
      points_after,
      penalty_minutes_before,
      penalty_minutes_after,
      entries_before,
      entries_after
    ]
  properties:
    entrant: { type: integer }
    name: { type: string }
    rank_before: { type: integer }
    rank_after: { type: integer }
    points_before: { type: number }
    points_after: { type: number }
    penalty_minutes_before: { type: integer }
    penalty_minutes_after: { type: integer }
    entries_before: { type: integer, description: "Those in time, and not disqualified." }
    entries_after: { type: integer }

Consequences:
  type: object
  description: With a 409, what the request would do. It has done nothing.
  required: [warnings, ranks, confirm]
  properties:
    warnings: { type: array, items: { type: string } }
    ranks: { type: array, items: { $ref: RankChange } }
    confirm: { $ref: Confirm }

Confirm:
  type: string
  description: A request that would change a standing or publish a problem is refused with
    Consequences. Send it again with their token to go ahead, if they are still the same. `any`
    accepts whatever they are.

RejudgeRequest:
  type: object
  properties:
    problem: { type: string }
    submission: { type: integer, description: "Or one entry, which needs a reason." }
    reason: { type: string, description: "For the entrants, up to 500 bytes." }

Rejudge:
  allOf:
    - { $ref: Batch }
    - type: object
      properties:
        problem: { type: string }
        reason: { type: string }
        discards_finals: { type: boolean, description: Applying it would. }
        verdicts:
          type: array
          items:
            type: object
            required: [submission, name, before, after]
            properties:
              submission: { type: integer }
              name: { type: string }
              before: { $ref: Verdict }
              after: { $ref: Verdict }
        failed:
          type: array
          description: The entries that ended in judge_error. Applying leaves them as they were.
          items:
            type: object
            required: [submission, name]
            properties:
              submission: { type: integer }
              name: { type: string }
        ranks: { type: array, items: { $ref: RankChange } }

Similar:
  type: object
  required: [entrant, name, submission]
  properties:
    entrant: { type: integer }
    name: { type: string }
    submission: { type: integer }

Similarity:
  type: object
  required: [problem, pairs]
  properties:
    problem: { type: string }
    pairs:
      type: array
      items:
        type: object
        required: [a, b, share]
        properties:
          a: { $ref: Similar }
          b: { $ref: Similar }
          share: { type: number, description: "Of the shorter one, 0 to 1." }

SideBySide:
  type: object
  required: [share, a_source, b_source, a_language, b_language, matches]
  properties:
    share: { type: number }
    a_source: { type: string }
    b_source: { type: string }
    a_language: { $ref: Language }
    b_language: { $ref: Language }
    matches:
      type: array
      items:
        type: object
        description: Lines, from 1.
        required: [a_first, a_last, b_first, b_last]
        properties:
          a_first: { type: integer }
          a_last: { type: integer }
          b_first: { type: integer }
          b_last: { type: integer }
