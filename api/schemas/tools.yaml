# What a profile job and a check job add to their results.

Profile:
  type: object
  required: [case, kernels]
  properties:
    case: { type: string }
    kernels:
      type: array
      description: The first launch of each of the first six.
      items: { $ref: ProfiledKernel }
    report: { $ref: ProfileReport }
    incomplete: { type: string, description: Why the profiler did not finish. }

ProfileReport:
  type: object
  description: The report for ncu-ui.
  required: [bytes]
  properties:
    bytes: { type: integer }
    submission: { type: integer, description: "On a site, the submission to download it from." }

ProfiledKernel:
  type: object
  description: Throughputs, occupancies and rates are shares, from 0 to 1.
  required: [name, grid, block, time_us, stalls, lines]
  properties:
    name: { type: string }
    grid: { $ref: Dim3 }
    block: { $ref: Dim3 }
    time_us: { type: number }
    registers: { type: number }
    multiprocessors: { type: number, description: Of the GPU. }
    waves: { type: number, description: How many times the grid fills the GPU. }
    achieved_occupancy: { type: number }
    theoretical_occupancy: { type: number }
    compute_throughput: { type: number, description: Of the busiest unit of its kind. }
    memory_throughput: { type: number, description: Likewise. }
    dram_throughput: { type: number }
    l1_throughput: { type: number }
    dram_gb_per_s: { type: number }
    load_efficiency:
      type: number
      description: The share of each 32-byte sector of global memory that was wanted.
    store_efficiency: { type: number }
    l1_hit_rate: { type: number }
    l2_hit_rate: { type: number }
    active_lanes: { type: number, description: In the average instruction. }
    stalls: { type: array, description: The top three., items: { $ref: Stall } }
    lines:
      type: array
      description: Up to 12 lines that wait or waste the most.
      items: { $ref: ProfiledLine }

Stall:
  type: object
  required: [reason, share, text]
  properties:
    reason: { type: string, description: Nsight Compute's name for it. }
    share: { type: number, description: Of the warps' time. }
    text: { type: string, description: The same in plain words. }

ProfiledLine:
  type: object
  required: [line, share, idle_lanes]
  properties:
    line: { type: integer }
    share: { type: number, description: Of the samples. }
    idle_lanes: { type: number }
    reason: { type: string, description: Its chief stall. }
    text: { type: string }
    sectors: { $ref: Traffic, description: Of global memory. }
    passes: { $ref: Traffic, description: Through shared memory. }

Traffic:
  type: object
  required: [actual, ideal, waste]
  properties:
    actual: { type: number }
    ideal: { type: number }
    waste: { type: number, description: "The excess, as a share of the kernel's traffic." }

Check:
  type: object
  required: [tools, findings]
  properties:
    tools: { type: array, items: { $ref: CheckPass } }
    findings: { type: array, items: { $ref: Finding } }

CheckPass:
  type: object
  required: [name, cases, findings]
  properties:
    name: { enum: [memcheck, racecheck] }
    cases: { type: integer }
    findings: { type: integer }
    last_case: { type: string }
    incomplete: { type: string, description: Why the tool did not finish. }

Finding:
  type: object
  required: [kind, line, count, text]
  properties:
    kind: { $ref: AdviceKind, description: "out_of_bounds, misaligned, race or fault." }
    line:
      type: integer
      description: Of the access nearest to its array, or of a race's writer. 0 if unknown.
    other_line: { type: integer, description: Of a race's other side. }
    thread: { $ref: Dim3 }
    block: { $ref: Dim3 }
    other_thread: { $ref: Dim3 }
    count:
      type: integer
      description: memcheck's reports among its first 2,000, or racecheck's hazards, one a byte.
    text: { type: string }
