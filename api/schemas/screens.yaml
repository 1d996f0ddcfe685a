# Hiring screens.

ScreenSettings:
  type: object
  description: Once a candidate has started, a change to problems, device or languages is 409.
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
    duration_ms:
      type: integer
      description: Needed at first. A minute to 7 days. Those who have started keep theirs.
    speed_percent:
      type: integer
      description: "The share of the score that is for speed: 0 to 100, 40 by default."
    warm_up:
      type: string
      description: A practice problem, or "" for none, the default.
    link_days:
      type: integer
      description: "How long a new link can be started: 1 to 365, 14 by default."
    retention_days:
      type: integer
      description: "Candidates are erased this long after their end: 1 to 3,650, 180 by default."
    causes:
      type: boolean
      description: Entries made from now on get a cause or a warning, as practice does. False by default.
    blind: { type: boolean, description: Reviewers never see names. }
    weights: { $ref: Weights }
    hints: { type: boolean, description: Candidates see the problems' hints. True by default. }
    solutions:
      type: boolean
      description: Not stored. Whether the problems' own solutions are now submitted to set the scale
        for speed. By default they are when the problems or the device are set, unless speed counts
        for nothing.

Weights:
  type: object
  description: By slug, how much each problem counts in the mean. 1 to 100, and 1 if it is left out.
  additionalProperties: { type: integer }

ScreenScoring:
  enum: [groups, first_failure]
  description: How cases earn credit. Only a screen that had entries before there were groups counts
    the cases before the first failure.

GroupPercents:
  type: object
  description: What each group of cases is worth.
  required: [small, edges, large]
  properties:
    small: { type: integer }
    edges: { type: integer }
    large: { type: integer }

Decision:
  enum: [advance, reject, undecided]

Screen:
  allOf:
    - { $ref: Event }
    - type: object
      required: [duration_ms, speed_percent, link_days, retention_days, blind, scoring, weights, hints]
      properties:
        duration_ms: { type: integer }
        speed_percent: { type: integer }
        warm_up: { type: string }
        link_days: { type: integer }
        retention_days: { type: integer }
        blind: { type: boolean }
        scoring: { $ref: ScreenScoring }
        group_percents: { $ref: GroupPercents }
        weights: { $ref: Weights }
        hints: { type: boolean }
        calibration:
          type: array
          description: Not in lists. The best time of any preview, or on the emulator its cost.
          items:
            type: object
            required: [problem]
            properties:
              problem: { type: string }
              staff_us: { type: number }
              staff_cost: { type: number }
              par: { type: boolean, description: "Present if so: no preview has a result, and that is the par." }
              later_us:
                type: number
                description: Another, set after a candidate started. It counts once it is adopted.
              later_cost: { type: number }

CandidateState:
  enum: [invited, opened, running, finished, expired, revoked]

Candidate:
  type: object
  required:
    [
      id,
      screen,
      name,
      preview,
      state,
      created_ms,
      expires_ms,
      extra_ms,
      credited_ms,
      paused_ms,
      decision,
      erase_ms,
      pastes,
      notes,
      score,
      cells
    ]
  properties:
    id: { type: integer }
    screen: { type: integer }
    name: { type: string, description: '"Candidate 12" where blind.' }
    email: { type: string }
    preview: { type: boolean, description: A staff member's run. }
    state: { $ref: CandidateState }
    created_ms: { type: integer }
    expires_ms: { type: integer, description: The last moment to start. }
    opened_ms: { type: integer }
    started_ms: { type: integer }
    ends_ms: { type: integer, description: "With extra, credited and paused time." }
    finished_ms: { type: integer }
    synced_ms: { type: integer, description: Of the latest draft. }
    extra_ms: { type: integer }
    credited_ms: { type: integer, description: While no judge was up. }
    paused_ms: { type: integer, description: Between an end and its reopening. }
    decision: { $ref: Decision }
    decided_by: { type: string }
    decided_ms: { type: integer }
    erase_ms: { type: integer, description: When retention ends. }
    pastes: { type: integer }
    notes: { type: integer }
    score: { type: number, description: 0 to 100. }
    cells: { type: array, items: { $ref: Cell } }

CandidateLink:
  type: object
  required: [id, name, path, expires_ms]
  properties:
    id: { type: integer }
    name: { type: string }
    email: { type: string }
    path: { type: string, description: /screen#SECRET. Shown only this once. }
    mailed: { type: boolean, description: It is in the outbox. }
    duplicate: { type: string, description: Who else has the name or the email. }
    expires_ms: { type: integer }

Invited:
  type: object
  required: [links, skipped]
  properties:
    links: { type: array, items: { $ref: CandidateLink } }
    skipped: { type: array, items: { $ref: Skipped } }
    list: { $ref: PeopleList }

Note:
  type: object
  required: [id, author, created_ms, text]
  properties:
    id: { type: integer }
    author: { type: string }
    created_ms: { type: integer }
    text: { type: string }

Report:
  type: object
  required: [screen, blind, candidate, attempts, notes]
  properties:
    screen: { $ref: Screen }
    blind: { type: boolean }
    candidate: { $ref: Candidate }
    attempts:
      type: array
      items: { $ref: Attempt }
      description: Oldest first. Each one's source is at /submissions/{id}.
    notes: { type: array, items: { $ref: Note } }

Edit:
  type: object
  description: Replaces from..to, in UTF-16 units of the text as the edit before left it.
  required: [at_ms, from, to, text]
  properties:
    at_ms:
      type: integer
      description: By the server's clock, as the page estimates it.
    from: { type: integer }
    to: { type: integer }
    text: { type: string }
    paste: { type: boolean }

Recording:
  type: object
  required: [problem, language, languages, starter, truncated, batches]
  properties:
    problem: { type: string }
    language: { $ref: Language }
    languages: { type: array, items: { $ref: Language }, description: Those that it has drafts in. }
    starter: { type: string, description: The text before the first batch. }
    truncated: { type: boolean, description: The record reached its limit. }
    batches:
      type: array
      items:
        type: object
        description: Either edits, or the whole text.
        required: [revision, synced_ms]
        properties:
          revision: { type: integer }
          synced_ms: { type: integer }
          edits: { type: array, items: { $ref: Edit } }
          source: { type: string }

Draft:
  type: object
  required: [problem, language, source, revision, synced_ms]
  properties:
    problem: { type: string }
    language: { $ref: Language }
    source: { type: string }
    revision: { type: integer }
    synced_ms: { type: integer }

Sitting:
  type: object
  description: "A screen as its candidate sees it. The link's secret goes as Authorization: Bearer,
    here and to /problems/{slug}, POST and GET /submissions, and /submissions/{id} with its events
    and cancel. Before the start only the warm-up can be submitted."
  required:
    [
      name,
      title,
      description,
      device,
      languages,
      timed,
      preview,
      state,
      now_ms,
      expires_ms,
      duration_ms,
      extra_ms,
      credited_ms,
      judge_up,
      scoring,
      speed_percent,
      retention_days,
      problem_count
    ]
  properties:
    name: { type: string }
    title: { type: string }
    description: { type: string }
    device: { type: string }
    languages: { type: array, items: { $ref: Language } }
    timed: { type: boolean }
    preview: { type: boolean }
    state: { $ref: CandidateState }
    now_ms: { type: integer }
    expires_ms: { type: integer }
    duration_ms: { type: integer }
    extra_ms: { type: integer }
    credited_ms: { type: integer }
    started_ms: { type: integer }
    ends_ms: { type: integer }
    finished_ms: { type: integer }
    judge_up: { type: boolean, description: "While false, the time is being credited." }
    speed_percent: { type: integer }
    retention_days: { type: integer }
    problem_count: { type: integer }
    warm_up: { type: string }
    scoring: { $ref: ScreenScoring }
    group_percents: { $ref: GroupPercents }
    weights: { $ref: Weights, description: While running. }
    problems:
      type: array
      items: { $ref: EventProblem }
      description: While running.
    drafts:
      type: array
      items: { $ref: Draft }
      description: While running, unless ?drafts=0.
