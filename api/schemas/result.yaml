# What a judge answers. A member that does not apply is absent.

Result:
  type: object
  description: Others than the author and staff get only the members that are marked x-public.
  required: [verdict]
  properties:
    verdict: { $ref: Verdict, x-public: true }
    message:
      type: string
      description: "Plain text: what happened, and what to do next. It may have several lines."
    host_busy:
      type: boolean
      description: True for a judge_error whose cause is a host too busy to judge.
    reference_failed:
      type: boolean
      description: True for a judge_error whose cause is an uploaded problem's own reference.
    backend: { $ref: Backend, x-public: true }
    device: { type: string, description: "The GPU's model, or emulator.", x-public: true }
    toolchain: { type: string, description: The version of CUDA., x-public: true }
    problem: { type: string, description: Its slug., x-public: true }
    problem_version:
      type: string
      description: A hash of all that decides the problem's verdicts.
      x-public: true
    ranked:
      type: boolean
      description: True for an accepted submit that belongs on a board.
      x-public: true
    time_us:
      type: number
      description: "The score: the geometric mean of the medians in timings. Never on the emulator."
      x-public: true
    timings: { type: array, items: { $ref: Timing }, x-public: true }
    gpu: { $ref: Gpu, x-public: true }
    cost: { $ref: Cost, x-public: true }
    comparison: { $ref: Comparison }
    baseline: { $ref: Library }
    cases: { $ref: Cases }
    tolerance_used:
      type: number
      description: The largest error of any passing element, as a share of what it was allowed.
    failure: { $ref: Failure }
    cause:
      $ref: Cause
      description: Of a wrong answer, a runtime error or a time limit. It is added after the verdict.
    warning: { $ref: Cause, description: A race in an accepted submit. It is added after the verdict. }
    outputs: { $ref: Outputs }
    seed:
      type: integer
      description: From which the inputs were drawn. `warpjudge judge --seed` draws them again.
    diagnostics: { type: array, items: { $ref: Diagnostic } }
    compiler_options:
      type: array
      items: { type: string }
      description: Those that the source chose in its nvcc-options lines.
      x-public: true
    compiler_output: { type: string, description: "The compiler's own text, up to 16 KiB." }
    stdout:
      type: string
      description: What the code printed in the failing case, or else in the first. Up to 16 KiB, or
        all of it for play.
    exit_code: { type: integer, description: "For play, what main returned." }
    analysis: { $ref: Analysis }
    inspection: { $ref: Inspection }
    profile: { $ref: Profile }
    check: { $ref: Check }
    verification: { $ref: Verification }
    advice:
      type: array
      description: Up to three pieces, with the most to gain first.
      items: { $ref: Advice }
    attachment:
      type: string
      description: A profile's report, in base64. The server keeps it apart, and no command prints it.
    notes:
      type: array
      description: Things worth knowing that did not change the verdict.
      items: { type: string }
    stages_ms: { $ref: Stages }
    own_ms: { $ref: OwnTime }

Verdict:
  enum: [accepted, wrong_answer, compile_error, runtime_error, time_limit, memory_limit,
    output_limit, cancelled, unsupported, judge_error]
  x-c-enum: VERDICT
  x-closed: true

Backend:
  enum: [cuda, emulator]

Timing:
  type: object
  description: The timed rounds of one size.
  required: [case, median_us, p10_us, p90_us, rounds, gb_per_s, tflop_per_s, floor_us]
  properties:
    case: { type: string, description: Such as "N=25000000". }
    median_us: { type: number }
    p10_us: { type: number }
    p90_us: { type: number }
    rounds: { type: integer }
    gb_per_s: { type: number }
    tflop_per_s: { type: number }
    floor_us: { type: number, description: The time to move its bytes at the GPU's peak bandwidth. }

Gpu:
  type: object
  description: The state of the GPU after timing.
  properties:
    sm_clock_mhz: { type: integer }
    memory_clock_mhz: { type: integer }
    temperature_c: { type: integer }
    throttled: { type: boolean }
    peak_gb_per_s: { type: number }
    repeated_runs:
      type: integer
      description: How often the timing began again, because another process disturbed it.
    disturbed: { type: boolean, description: Whether the run that counts was disturbed too. }

Cost:
  type: object
  description: The modelled cost, for an accepted submit on the emulator and for analyse.
  required: [model, units, case]
  properties:
    model: { type: integer, description: The model's version. }
    units: { type: number, description: "The cost, to four digits." }
    case: { type: string, description: The sizes that were counted. }
    checked_case: { type: string, description: The largest sizes that were run and checked. }
    ranked_case: { type: string, description: The sizes that it is scaled to. }
    parts: { type: array, description: The largest first., items: { $ref: CostPart } }

CostPart:
  type: object
  required: [kind, name, share]
  properties:
    kind: { type: string }
    name: { type: string }
    share: { type: number, description: From 0.005 to 1. }

Comparison:
  type: object
  required: [rounds, entries]
  properties:
    rounds: { type: integer }
    entries:
      type: array
      description: The first source, and then its rivals.
      items: { $ref: Compared }

Compared:
  type: object
  description: It has only a verdict if it failed, or if its time could not be believed.
  required: [verdict]
  properties:
    verdict: { $ref: Verdict }
    time_us: { type: number }
    noise: { type: number, description: "Half of the time's 95% interval, as a share of it." }
    ratio: { type: number, description: To the first source's time. }
    ratio_noise: { type: number }

Library:
  type: object
  description: The vendor's library that a baseline calls.
  required: [name]
  properties:
    name: { type: string }
    version: { type: string }

Cases:
  type: object
  properties:
    passed: { type: integer }
    total: { type: integer }
    left_out:
      type: array
      description: The cases that are too large for the emulator.
      items: { type: string }
    groups: { $ref: CaseGroups }

Outputs:
  type: object
  description: For run, what the code wrote in the case with a wrong answer, or else in the first.
  required: [case, arrays]
  properties:
    case: { type: string }
    arrays: { type: array, items: { $ref: OutputArray } }

OutputArray:
  type: object
  required: [name, shape, values]
  properties:
    name: { type: string }
    shape: { type: array, items: { type: integer } }
    values:
      type: array
      description: The first 128 elements, as strings, because they may be NaN.
      items: { type: string }

CaseGroups:
  type: object
  description: Only where every case was judged, as in a screen. The examples are in no group.
  required: [small, edges, large]
  properties:
    small: { $ref: CaseGroup }
    edges: { $ref: CaseGroup }
    large: { $ref: CaseGroup }

CaseGroup:
  type: object
  required: [passed, total]
  properties:
    passed: { type: integer }
    total: { type: integer }

Failure:
  type: object
  description: Where it failed. The members from argument on are those of a wrong answer.
  properties:
    case: { type: string }
    round: { type: integer, description: "Of the job, from 1. With the seed, it gives the inputs." }
    line: { type: integer }
    file: { type: string, description: As in a Diagnostic. }
    argument: { type: string }
    shape: { type: array, items: { type: integer } }
    index:
      type: array
      description: The coordinates of the first wrong element.
      items: { type: integer }
    expected: { type: string, description: "This and the next two are strings, as they may be NaN." }
    got: { type: string }
    allowed: { type: string }
    wrong: { type: integer, description: How many elements are wrong. }
    elements: { type: integer }
    map: { $ref: WrongMap }

Cause:
  type: object
  description: What calling the code again on the emulator has shown.
  required: [kind, text]
  properties:
    kind: { $ref: CauseKind }
    text: { type: string }
    next_step: { type: string }
    line: { type: integer }
    new_line: { type: string, description: "What `line` could be, with which the code passed." }
    other_line:
      type: integer
      description: The other side of a race, a barrier or a copy. With a `new_line`, where the
        mistake shows.
    file: { type: string, description: As in a Diagnostic. }
    other_file: { type: string }
    case: { type: string, description: The smallest that was seen to fail. }
    passing_case: { type: string, description: "One that is smaller in one size, and passed." }
    arrays:
      type: array
      description: The arguments of that case that have up to 64 elements, unless it is a pattern.
      items: { $ref: CauseArray }

CauseKind:
  enum: [race, divergent_barrier, missing_wait, unset_memory, out_of_bounds, misaligned, deadlock,
    long_loop, fault, input_changed, not_written, not_read, precision, not_finite, wrong_value,
    unknown]
  x-c-enum: CAUSE

CauseArray:
  type: object
  description: Values are strings, because they may be NaN. A drawn parameter has an empty shape.
  required: [name, shape]
  properties:
    name: { type: string }
    shape: { type: array, items: { type: integer } }
    given: { type: array, items: { type: string } }
    got: { type: array, items: { type: string } }
    expected: { type: array, items: { type: string } }
    wrong: { type: array, description: Places in got., items: { type: integer } }

WrongMap:
  type: object
  description: The output as a matrix of its last dimension, cut into at most 32 × 64 cells.
  required: [rows, columns, cells]
  properties:
    rows: { type: integer }
    columns: { type: integer }
    cells:
      type: array
      description: Row by row, each cell's share of wrong elements.
      items: { type: number }

Diagnostic:
  type: object
  description: A message of the compiler about the source.
  required: [line, column, severity, message]
  properties:
    line: { type: integer, description: "0 if unknown, as is the column." }
    file: { type: string, description: "From the CLI alone, where the source has local headers." }
    column: { type: integer }
    severity: { $ref: Severity }
    message: { type: string }
    fix: { type: string }

Severity:
  enum: [error, warning]
  x-c-enum: SEVERITY

Advice:
  type: object
  required: [kind, line, text]
  properties:
    kind: { $ref: AdviceKind }
    line: { type: integer, description: 0 where it is about no one line. }
    text: { type: string }

AdviceKind:
  description: A profile says uncoalesced where an analysis tells loads from stores, and small_grid
    where an inspection says too_few_blocks.
  enum: [hazard, race, out_of_bounds, misaligned, fault, uncoalesced, uncoalesced_loads,
    uncoalesced_stores, bank_conflicts, divergence, too_few_blocks, small_grid, low_occupancy, spills,
    local_memory, short_launches, transfers, gaps, no_tensor_cores, stall, compute_bound, at_the_roof]
  x-c-enum: ADVICE

Stages:
  type: object
  description: The wall time of each stage that the job reached.
  properties:
    compile: { type: integer }
    wait: { type: integer, description: For all its turns on the device. }
    start: { type: integer }
    check: { type: integer }
    time: { type: integer }
    cost: { type: integer }
    tool: { type: integer, description: Under Nsight Compute or compute-sanitizer. }
    read: { type: integer, description: Reading a profile's report. }
    total: { type: integer }

OwnTime:
  type: object
  description: What the job used of its two limits on time.
  required: [calls, host_code]
  properties:
    calls: { type: integer, description: All calls of solve together. }
    host_code: { type: integer, description: The part in which host code ran or slept. }
