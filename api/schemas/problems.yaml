# Problems and learning tracks.

Progress:
  type: object
  description: The caller's. Absent for a visitor.
  required: [state, attempts]
  properties:
    state: { enum: [new, attempted, solved] }
    attempts: { type: integer }
    best_us: { type: number, description: On the default board. }
    medal: { $ref: Medal }

ProblemSummary:
  type: object
  required: [slug, title, difficulty, tags, version, solvers]
  properties:
    slug: { type: string }
    title: { type: string }
    difficulty: { type: string }
    tags: { type: array, items: { type: string } }
    version: { type: string }
    solvers: { type: integer }
    track_order:
      type: integer
      description: "In the list, where a learning track has it: 1 is taught first."
    private: { type: boolean, description: "Present if so: it has no boards." }
    progress: { $ref: Progress }

ExampleArray:
  type: object
  required: [name, shape, values]
  properties:
    name: { type: string }
    shape: { type: array, items: { type: integer } }
    values:
      type: array
      items:
        type: [number, string]
        description: A number, or a string such as "inf" for what JSON cannot hold.

Argument:
  type: object
  required: [name, type, role]
  properties:
    name: { type: string }
    type: { type: string }
    role: { type: string }
    shape: { type: array, items: { type: [string, integer] } }
    zeroed: { type: boolean }
    about: { type: string }

Example:
  type: object
  required: [scalars, inputs, outputs]
  properties:
    scalars: { type: object, additionalProperties: { type: number } }
    inputs: { type: array, items: { $ref: ExampleArray } }
    outputs: { type: array, items: { $ref: ExampleArray } }
    outside_limits:
      type: boolean
      description: Its sizes only show the task, and no solution is run on it.

Problem:
  allOf:
    - { $ref: ProblemSummary }
    - type: object
      required:
        [
          statement,
          signature,
          starter,
          starters,
          hints,
          constraints,
          accuracy,
          ranked,
          sizes,
          arguments,
          examples
        ]
      properties:
        statement: { type: string, description: Markdown with TeX maths. }
        signature: { type: string }
        starter: { type: string, description: In CUDA. }
        starters:
          type: object
          required: [cuda, triton]
          properties:
            cuda: { type: string }
            triton: { type: string }
        contest:
          type: object
          description: A running contest that has it. Until that ends, the caller cannot practise it.
          required: [id, title]
          properties:
            id: { type: integer }
            title: { type: string }
        hints: { type: array, items: { type: string } }
        constraints: { type: array, items: { type: string } }
        accuracy: { type: array, items: { type: string } }
        ranked: { type: array, items: { type: string } }
        sizes:
          type: array
          items:
            type: object
            required: [name, min, max, ranked]
            properties:
              name: { type: string }
              min: { type: number }
              max: { type: number }
              ranked: { type: number }
        arguments: { type: array, items: { $ref: Argument } }
        examples: { type: array, items: { $ref: Example } }

TrackStep:
  type: object
  required: [title, problem, problem_title, solved]
  properties:
    title: { type: string }
    text: { type: string, description: Markdown. }
    problem: { type: string }
    problem_title: { type: string }
    solution: { type: string, description: The name of a bundled solution. }
    language: { $ref: Language, description: That solution's. }
    source:
      type: string
      description: That solution's; only from /tracks/{slug}. The tuned one is withheld from those who could not
        open its editorial.
    medal: { $ref: Medal, description: The caller's on its problem. }
    solved: { type: boolean, description: The caller has solved its problem. }
    attempt:
      $ref: SubmissionSummary
      description: The caller's latest submit of that solution, unchanged. An accepted one comes first.

Track:
  type: object
  required: [slug, title, summary, steps]
  properties:
    slug: { type: string }
    title: { type: string }
    summary: { type: string }
    steps: { type: array, items: { $ref: TrackStep } }
