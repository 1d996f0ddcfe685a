# Leaderboards and rankings.

Board:
  type: object
  description: "Results that can be compared: one problem version, device model, toolchain and cost
    model."
  required: [id, problem, problem_version, backend, device, toolchain, label, timed, current, superseded]
  properties:
    id: { type: integer }
    problem: { type: string }
    problem_version: { type: string }
    backend: { $ref: Backend }
    device: { type: string }
    toolchain: { type: string }
    label: { type: string, description: For a heading or a menu. }
    timed:
      type: boolean
      description: False for the emulator, whose board has no times.
    current: { type: boolean, description: Of the installed version of the problem. }
    superseded:
      type: boolean
      description: It is not current, or the judges of its device now have another toolchain or cost
        model. Its entries are carried over.
    cost_model:
      type: integer
      description: Present where the emulator's board is ranked by modelled cost.

Medal:
  enum: [gold, silver, bronze]
  description: For a time or cost of at most 1.1, 1.5 or 3 times the board's par.

Mark:
  type: object
  description: One of the problem's own solutions, judged as a submission is. It takes no rank.
  required: [solution, ahead]
  properties:
    solution: { enum: [plain, tuned] }
    time_us: { type: number }
    cost: { type: number }
    ahead: { type: integer, description: How many entries are better. }
    gb_per_s: { type: number, description: "On a GPU, in the first ranked case." }
    tflop_per_s: { type: number }
    limited_by: { type: string, description: "On the emulator, the largest part of its cost." }

Par:
  allOf:
    - { $ref: Mark }
    - type: object
      description: The tuned solution, or the plain one where that is better on this board.
      required: [medals]
      properties:
        medals:
          type: object
          description: How many times the par each medal allows.
          required: [gold, silver, bronze]
          properties:
            gold: { type: number }
            silver: { type: number }
            bronze: { type: number }

Placing:
  type: object
  description: A person's best on a board.
  required: [rank, submission, created_ms]
  properties:
    rank: { type: integer, description: Entries that tie share one. }
    submission: { type: integer }
    time_us: { type: number, description: "The confirmed time, where there is one." }
    cost:
      type: number
      description: Modelled, on the emulator; lower is better. It is not a time.
    created_ms: { type: integer }
    medal: { $ref: Medal }
    copied:
      type: boolean
      description: "Present if so: it is a copy of one of the problem's own solutions, and so has no time or
        cost here and comes after those that do."
    tied: { type: boolean, description: "Present if so: it shares its rank." }
    confirming:
      type: boolean
      description: "Present if so: its time is a first measurement, and the site is taking another."
    noise:
      type: number
      description: "Present once the time is confirmed: half its 95% interval, as a share of it."

Entry:
  allOf:
    - { $ref: Placing }
    - type: object
      required: [user, language, published]
      properties:
        language: { $ref: Language }
        user: { type: string }
        published: { type: boolean }

Baseline:
  type: object
  description: A vendor's library, timed as a submission is. It takes no rank.
  required: [name, version, time_us, ahead]
  properties:
    name: { type: string }
    version: { type: string }
    time_us: { type: number }
    ahead: { type: integer, description: How many entries are faster. }

BoardRecord:
  type: object
  description: It beat the one before by more than the noise.
  required: [user, submission, created_ms]
  properties:
    user: { type: string }
    submission: { type: integer }
    time_us: { type: number }
    cost:
      type: number
      description: Modelled, on the emulator; lower is better. It is not a time.
    created_ms: { type: integer }

Standing:
  type: object
  description: Of a ranked submission.
  required: [board, rank, people, personal_best, leader]
  properties:
    board: { $ref: Board }
    rank:
      type: integer
      description: Where this submission stands among other people's bests.
    people: { type: integer }
    personal_best: { type: boolean }
    previous_best_us: { type: number, description: The author's best before this one. }
    best_us: { type: number, description: The author's best now. }
    leader: { type: string }
    leader_us: { type: number }
    best_cost: { type: number }
    previous_best_cost: { type: number }
    leader_cost: { type: number }
    tied: { type: boolean, description: "Present if so: it shares its rank." }
    confirming:
      type: boolean
      description: "Present if so: its time is a first measurement, and the site is taking another."
    confirmed_us:
      type: number
      description: Its time when it was measured again, which is the one that counts.
    noise:
      type: number
      description: "Present once the time is confirmed: half its 95% interval, as a share of it."
    inside_noise:
      type: boolean
      description: "Present if so: its time is below the author's best, but it is not faster beyond the noise."
    carried_us:
      type: number
      description: "Present if it was carried over to this board: its time when it was judged again."
    carried_cost: { type: number, description: The same for a modelled cost. }
    baseline: { $ref: Baseline }
    medal: { $ref: Medal }
    start: { $ref: Mark }
    par: { $ref: Par }
    par_pending: { type: boolean, description: "Present if so: the start or the par is still to be measured." }

CarryOver:
  type: object
  description: The last time that a ranked submission was judged again, to carry it over to a newer
    board. It is on that board if the result is `ranked`.
  required: [board, finished_ms, result]
  properties:
    board: { $ref: Board }
    finished_ms: { type: integer }
    result: { $ref: Result }

OwnCarryOver:
  type: object
  description: Present while the reader waits to be carried over, or has an entry that dropped out.
  required: [waiting]
  properties:
    waiting: { type: boolean }
    dropped_out:
      type: object
      description: Their best entry that failed for this board, until they submit one that is ranked.
      required: [submission, verdict]
      properties:
        submission: { type: integer }
        verdict:
          $ref: Verdict
          description: accepted, if its time could not be believed.

Standings:
  type: object
  required: [rank, user, points, solved, records]
  properties:
    rank: { type: integer }
    user: { type: string }
    points:
      type: number
      description: For each problem solved 50, plus 50 × the better of the par and the leader's time or cost ÷
        one's own, on one's best board that is not superseded, or that one waits to be carried over from.
        Ties score alike.
    solved: { type: integer }
    records:
      type: integer
      description: Problems on which they have the first rank, alone or shared.

Leaderboard:
  type: object
  required: [boards, total, entries]
  properties:
    board: { $ref: Board, description: Absent until somebody has opened or solved the problem. }
    boards: { type: array, items: { $ref: Board } }
    total: { type: integer }
    entries: { type: array, items: { $ref: Entry } }
    me: { $ref: Entry }
    waiting:
      type: integer
      description: "Present if any: the people on superseded boards of this problem and device whose
        entries are still to be judged again."
    my_carry_over: { $ref: OwnCarryOver }
    leader_us: { type: number }
    leader_cost: { type: number }
    baseline: { $ref: Baseline }
    start: { $ref: Mark }
    par: { $ref: Par }
    par_pending: { type: boolean, description: "Present if so: the start or the par is still to be measured." }

Editorial:
  type: object
  description: With the measurements of the problem's default board, as in a Leaderboard.
  required: [state]
  properties:
    state:
      enum: [open, unsolved, signed_out, in_event, none]
      description: Only an open one has `text` or a source. With `look`, an unsolved one is open. It is none
        where the problem has none of those, or is private.
    text: { type: string, description: Markdown with TeX maths. }
    source: { type: string, description: Of the tuned solution. }
    hopper_source: { type: string, description: Of the solution for Hopper GPUs. }
    board: { $ref: Board }
    baseline: { $ref: Baseline }
    start: { $ref: Mark }
    par: { $ref: Par }
    par_pending: { type: boolean }

Statistics:
  type: object
  required: [times_us, records]
  properties:
    board: { $ref: Board }
    times_us:
      type: array
      items: { type: number }
      description: Each person's best, rising; evenly thinned to at most 1,000.
    records: { type: array, items: { $ref: BoardRecord } }
    costs:
      type: array
      items: { type: number }
      description: As times_us, on a board of modelled costs.
    cost_records: { type: array, items: { $ref: BoardRecord } }

Ranking:
  type: object
  required: [total, entries]
  properties:
    total: { type: integer }
    entries: { type: array, items: { $ref: Standings } }
    me: { $ref: Standings }

UserProfile:
  type: object
  required: [user, solved, activity]
  properties:
    user: { $ref: User }
    standings: { $ref: Standings }
    solved:
      type: array
      items:
        allOf:
          - { $ref: Placing }
          - type: object
            required: [problem, title, board, people]
            properties:
              problem: { type: string }
              title: { type: string }
              board: { $ref: Board }
              people: { type: integer }
    activity:
      type: array
      items:
        type: object
        description: The last year; days without a submission are left out.
        required: [day, submissions]
        properties:
          day: { type: string, description: "YYYY-MM-DD, UTC." }
          submissions: { type: integer }
