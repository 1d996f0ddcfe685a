# Contests.

ContestSettings:
  type: object
  description: Once it has begun, a change to starts_ms, problems, device, languages, scoring or
    team_size is 409.
  properties:
    title: { type: string, description: Needed at first. Up to 200 bytes. }
    description: { type: string, description: "Markdown, up to 8,000 bytes." }
    device:
      type: string
      description: "Needed at first: the `device` of the site's judge, from GET /session. The emulator
        must be named like any other."
    languages:
      type: array
      items: { $ref: Language }
      description: Those that entries may be in, which a judge of its device must have. Only cuda by default.
    problems:
      type: array
      items: { type: string }
      description: "Needed at first: 1 to 26 slugs, in order."
    staff:
      type: array
      items: { type: string }
      description: Up to 50 names of organisers and reviewers, besides its owner.
    causes:
      type: boolean
      description: Entries made from now on get a cause or a warning, as practice does. False by default.
    starts_ms: { type: integer, description: Needed at first. }
    ends_ms:
      type: integer
      description: Needed at first. Raise it to extend the contest for all.
    freeze_ms:
      type: integer
      description: From then on results are hidden until they are revealed. 0 for no freeze.
    scoring:
      enum: [speed, solved]
      description: speed by default. On the emulator that needs problems with a modelled cost.
    access: { enum: [public, roster], description: public by default. }
    team_size:
      type: integer
      description: 1 to 10; 1, the default, is for individuals.
    penalty_minutes:
      type: integer
      description: For each rejected attempt, under solved. 20 by default.

Contest:
  allOf:
    - { $ref: Event }
    - type: object
      required: [starts_ms, ends_ms, scoring, access, team_size, penalty_minutes, phase, frozen, revealed]
      properties:
        starts_ms: { type: integer }
        ends_ms: { type: integer }
        freeze_ms: { type: integer }
        scoring: { enum: [speed, solved] }
        access: { enum: [public, roster] }
        team_size: { type: integer }
        penalty_minutes: { type: integer }
        phase: { enum: [upcoming, running, ended] }
        frozen: { type: boolean, description: "Past freeze_ms, and not revealed." }
        revealed: { type: boolean }
        me: { $ref: Entrant, description: "The caller's, once entered." }

Entrant:
  type: object
  required: [id, name, members, extra_ms, ends_ms, disqualified]
  properties:
    id: { type: integer }
    name: { type: string, description: The person's or the team's. }
    members: { type: array, items: { type: string } }
    contacts:
      type: array
      description: Only in the staff's list, for the members who have one.
      items:
        allOf:
          - { $ref: Contact }
          - { type: object, required: [name], properties: { name: { type: string } } }
    extra_ms: { type: integer }
    ends_ms: { type: integer, description: Their own deadline. }
    disqualified: { type: boolean }
    reason: { type: string, description: For that. }
    team_code:
      type: string
      description: Lets others join, in a public contest of teams.

Reservation:
  type: object
  required: [email]
  properties:
    email: { type: string }
    team: { type: string }

Reservations:
  type: object
  required: [reserved]
  properties:
    reserved: { type: array, items: { $ref: Reservation } }

Roster:
  type: object
  required: [added, reserved, skipped]
  properties:
    reserved:
      type: array
      items: { type: string }
      description: The addresses that no account has confirmed, for which it holds places.
    added:
      type: array
      items:
        type: object
        required: [user]
        properties:
          user: { type: string }
          team: { type: string }
    skipped: { type: array, items: { $ref: Skipped } }
    list: { $ref: PeopleList }

Row:
  type: object
  required: [rank, entrant, name, points, solved, penalty_minutes, cells]
  properties:
    rank: { type: integer, description: Equal rows share it. }
    entrant: { type: integer }
    name: { type: string }
    points: { type: number }
    solved: { type: integer }
    penalty_minutes:
      type: integer
      description: "Under solved: the minutes and penalties together."
    cells:
      type: array
      items: { $ref: Cell }
      description: In the order of the problems.

Scoreboard:
  type: object
  description: Empty before the start. Poll it every 10 s or so.
  required: [frozen, final, problems, totals, total, rows]
  properties:
    frozen: { type: boolean, description: This view hides results. }
    final: { type: boolean, description: The times are those of the finals. }
    problems: { type: array, items: { type: string } }
    totals:
      type: array
      description: For each problem, over all rows.
      items:
        type: object
        required: [solved, attempts]
        properties:
          solved: { type: integer }
          attempts: { type: integer }
    total: { type: integer }
    rows: { type: array, items: { $ref: Row } }
    me: { $ref: Row }

Message:
  type: object
  required: [id, created_ms, public]
  properties:
    id: { type: integer }
    created_ms: { type: integer }
    public: { type: boolean }
    problem: { type: string }
    question: { type: string, description: Absent from an announcement. }
    asker: { type: string, description: For staff and the asker. }
    answer: { type: string, description: Or the announcement's text. }
    answered_ms: { type: integer }
    automatic: { type: boolean, description: Present if the site announced a change of standings. }
