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
