# Submissions.

Kind:
  enum: [submit, run, analyse, inspect, profile, check, compare, baseline, examine, compile, play,
    verify]

Language:
  enum: [cuda, triton]

Stage:
  enum: [compiling, checking, timing, running, mutating]

Options:
  type: object
  properties:
    sizes:
      type: object
      description: 'For run, analyse, inspect, profile and check, such as {"N": 1000}. Without it, run
        takes the examples, analyse a middling case, and the others the first ranked one or a
        smaller.'
      additionalProperties: { type: number }
    arguments:
      type: array
      items: { type: string }
      description: For play; at most 32.
    fast_math: { type: boolean, description: For play. }
    debug: { type: boolean, description: For play. }
    mutants: { type: integer, description: "For verify, which has a route of its own." }

JobRequest:
  allOf:
    - { $ref: Options }
    - type: object
      required: [source]
      properties:
        source: { type: string, description: Up to 256 KiB. }
        problem: { type: string, description: "Needed, except for play." }
        language:
          $ref: Language
          description: cuda by default. 400 if no judge has it, and 403 if the event does not allow it.
        kind:
          $ref: Kind
          description: submit by default. Only the site makes a compare or a baseline.
        device:
          type: string
          description: One of the site's device models; any GPU by default. Not for an entry, which runs on
            its event's.
        contest:
          type: integer
          description: Enters it there, and on no practice board. 409 outside one's time; 403 for `sizes`,
            and for any kind but submit and run. Without it, a problem of a running contest is 403.

CompilationRequest:
  type: object
  description: The members are as for a submission.
  required: [problem, source]
  properties:
    problem: { type: string }
    source: { type: string }
    language: { $ref: Language }
    device: { type: string }
    contest: { type: integer }

Compilation:
  type: object
  required: [done]
  properties:
    done: { type: boolean, description: "False if no judge was idle, or it gave way to another job." }
    compiles: { type: boolean }
    diagnostics: { type: array, items: { $ref: Diagnostic } }

ComparisonRequest:
  type: object
  required: [before, after]
  properties:
    before:
      type: integer
      description: An accepted submit, or an accepted run outside any contest or screen.
    after: { type: integer, description: "Another, of the same problem." }
    contest: { type: integer, description: As for a submission. }

SubmissionSummary:
  type: object
  required: [id, user, kind, language, status, created_ms, ranked, published, disqualified]
  properties:
    id: { type: integer }
    user: { type: string }
    kind: { $ref: Kind }
    language: { $ref: Language }
    problem: { type: string }
    status: { enum: [queued, running, done] }
    created_ms: { type: integer }
    finished_ms: { type: integer }
    verdict: { $ref: Verdict }
    device: { type: string }
    time_us: { type: number }
    ranked: { type: boolean }
    published: { type: boolean }
    disqualified: { type: boolean }
    copy_of:
      type: string
      description: "Present if it is one of the problem's own solutions again: that solution's name. It earns no
        medal, record or points for speed."
    dropped_out:
      type: boolean
      description: "Present if so: it failed when it was judged again for a newer board, and is only on
        its earlier ones."
    disqualified_reason: { type: string, description: For those who may see all of it. }
    rejudged_reason: { type: string, description: Why an organiser had this entry judged again. }
    contest: { type: integer }
    title: { type: string, description: "The problem's, while it is installed." }
    cost:
      type: number
      description: Modelled, on the emulator; lower is better. It is not a time.

Live:
  type: object
  required: [status]
  properties:
    status: { enum: [queued, running, done] }
    queue_position: { type: integer, description: While queued; 1 is next. }
    stage: { $ref: Stage }
    done: { type: integer }
    total: { type: integer }

Submission:
  allOf:
    - { $ref: SubmissionSummary }
    - { $ref: Live }
    - type: object
      properties:
        source:
          type: string
          description: For the author and admins; once published, also for those who solved the problem.
        options:
          allOf:
            - { $ref: Options }
            - type: object
              properties:
                attempts:
                  type: array
                  items: { type: integer }
                  description: "Of a comparison: before and after."
        message: { type: string, description: The result's. }
        output:
          type: string
          description: What a running play job has printed so far.
        result: { $ref: Result }
        examining:
          type: boolean
          description: Present while its result may yet gain a cause or a warning.
        standing: { $ref: Standing }
        carry_over: { $ref: CarryOver, description: For the author and admins. }
        note: { type: string, description: "The author's, on a published solution." }

History:
  type: object
  required: [submissions]
  properties:
    submissions: { type: array, items: { $ref: SubmissionSummary } }
    next_before: { type: integer, description: Present when there are more. }

Share:
  type: object
  required: [source]
  properties:
    source: { type: string }
    options: { $ref: Options }
