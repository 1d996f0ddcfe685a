# Problems that are written on the site.

Verification:
  type: object
  description: What a job of the kind verify found in a problem.
  required: [passed, solutions, findings]
  properties:
    passed: { type: boolean }
    findings:
      type: array
      description: A sentence for each broken rule.
      items: { type: string }
    solutions: { type: array, items: { $ref: VerifiedSolution } }
    answers:
      type: array
      description: For each example whose outputs are missing or wrong.
      items: { $ref: ExampleAnswer }
    saved_cases: { type: array, items: { $ref: SavedCase } }
    mutants: { $ref: Mutants }

VerifiedSolution:
  type: object
  required: [name, verdict]
  properties:
    name: { type: string }
    verdict: { $ref: Verdict }
    tolerance_used: { type: number }
    time_us: { type: number }

ExampleAnswer:
  type: object
  description: The reference's answer to an example, for the author to confirm.
  required: [example, case_name, outputs]
  properties:
    example: { type: integer, description: Its index in problem.json. }
    case_name: { type: string }
    outputs: { type: object, additionalProperties: true, description: As problem.json takes them. }

SavedCase:
  type: object
  required: [name, passed]
  properties:
    name: { type: string }
    passed: { type: boolean }
    tolerance_used: { type: number }

Mutants:
  type: object
  required: [solution, possible, judged, survivors]
  properties:
    solution: { type: string, description: The right one that they were made from. }
    possible: { type: integer }
    judged: { type: integer }
    survivors:
      type: array
      description: Those that were accepted, and that the package does not explain.
      items: { $ref: Survivor }
    error: { type: string, description: Why they could not all be judged. }

Survivor:
  type: object
  required: [line, before, after]
  properties:
    line: { type: integer }
    before: { type: string }
    after: { type: string }

OwnProblemSummary:
  type: object
  required: [slug, title, digest, edited_ms, authors, in_folder, withdrawn, unpublished, private]
  properties:
    slug: { type: string }
    title: { type: string, description: The draft's. It is empty if problem.json cannot be read. }
    digest: { type: string, description: A hash of the draft's files. }
    revision: { type: integer, description: "The last that was published, counting from 1." }
    edited_ms: { type: integer }
    edited_by: { type: string }
    authors: { type: array, items: { type: string } }
    in_folder:
      type: boolean
      description: The folder of --problems has it, so it cannot be changed on the site.
    withdrawn: { type: boolean, description: "It has left that folder, and is not served." }
    unpublished: { type: boolean, description: The draft is not what the site serves. }
    private: { type: boolean }

SkippedPackage:
  type: object
  required: [slug, reason]
  properties:
    slug: { type: string }
    reason: { type: string }

OwnProblem:
  allOf:
    - { $ref: OwnProblemSummary }
    - type: object
      required: [files, revisions, events]
      properties:
        files: { type: array, items: { $ref: DraftFile } }
        preview: { $ref: Problem }
        error: { type: string, description: "In place of preview, why the draft does not load." }
        verification: { $ref: DraftVerification }
        revisions: { type: array, description: The last first., items: { $ref: Revision } }
        events: { type: array, items: { $ref: ProblemUse } }

DraftFile:
  type: object
  required: [name, digest, bytes]
  properties:
    name: { type: string }
    digest: { type: string }
    bytes: { type: integer }
    text: { type: string, description: Unless it is binary. }

FileChange:
  type: object
  required: [name]
  properties:
    name: { type: string }
    base: { type: string, description: "The digest of the file that was edited, unless it is new." }
    text: { type: string, description: Without it the file is deleted. }

DraftVerification:
  type: object
  description: The latest. It is accepted if the problem keeps every rule.
  required: [id, created_ms, status, current]
  properties:
    id: { type: integer, description: Of its job. }
    created_ms: { type: integer }
    status: { enum: [queued, running, done] }
    current: { type: boolean, description: No file but Markdown has changed since it began. }
    queue_position: { type: integer }
    stage: { $ref: Stage }
    done: { type: integer }
    total: { type: integer }
    verdict: { $ref: Verdict }
    message: { type: string }
    device: { type: string }
    report: { $ref: Verification }

Revision:
  type: object
  required: [number, digest, version, from_folder, created_ms]
  properties:
    number: { type: integer }
    digest: { type: string }
    version: { type: string }
    from_folder: { type: boolean }
    created_ms: { type: integer }
    user: { type: string }

ProblemUse:
  type: object
  description: A contest or a screen that has the problem. Only its staff get its id and title.
  required: [kind]
  properties:
    kind: { enum: [contest, screen] }
    id: { type: integer }
    title: { type: string }
    kept_revision: { type: integer, description: That it stays on until a rejudge is applied. }
