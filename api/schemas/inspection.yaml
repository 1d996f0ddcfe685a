# What an inspect job adds to its result.

Inspection:
  type: object
  required: [case, architecture, kernels, missing]
  properties:
    case: { type: string }
    architecture: { type: string, description: Such as sm_90a. }
    multiprocessors: { type: integer }
    kernels:
      type: array
      description: The first 32 to be launched, or the file's where the run did not finish.
      items: { $ref: InspectedKernel }
    timeline: { $ref: Timeline }
    roofline: { $ref: Roofline }
    missing:
      type: array
      description: A sentence for each thing that could not be given, and why.
      items: { type: string }

InspectedKernel:
  type: object
  required: [name]
  properties:
    name: { type: string }
    full_name: { type: string, description: With its scopes and template arguments. }
    line: { type: integer }
    registers: { type: integer, description: "Of a thread, as are the spills and the stack." }
    spill_store_bytes: { type: integer }
    spill_load_bytes: { type: integer }
    stack_bytes: { type: integer }
    local_memory_line:
      type: integer
      description: The line with the most accesses to local memory, or 0.
    tensor_cores: { type: boolean }
    launches_others: { type: boolean }
    static_shared_bytes: { type: integer }
    launches: { type: integer }
    time_us: { type: number, description: The sum of the launches that the timeline holds. }
    grid: { $ref: Dim3, description: "Of its largest launch, as are the next four." }
    block: { $ref: Dim3 }
    cluster: { $ref: Dim3 }
    dynamic_shared_bytes: { type: integer }
    occupancy: { $ref: Occupancy }
    ptx: { $ref: InspectedCode }
    sass: { $ref: InspectedCode }

Occupancy:
  type: object
  description: What one multiprocessor holds at once.
  required: [blocks, warps, most_warps, blocks_allowed]
  properties:
    blocks: { type: integer }
    warps: { type: integer }
    most_warps: { type: integer }
    blocks_allowed: { $ref: BlocksAllowed }
    limited_by: { $ref: Resource }
    waves: { type: number, description: How many times the grid fills the GPU. }

Resource:
  enum: [warps, blocks, registers, shared_memory, barriers]
  x-c-enum: RESOURCE

BlocksAllowed:
  type: object
  description: How many blocks each resource that the kernel uses has room for.
  properties:
    warps: { type: integer }
    blocks: { type: integer }
    registers: { type: integer }
    shared_memory: { type: integer }
    barriers: { type: integer }

InspectedCode:
  type: object
  description: All kernels together get 384 KiB of each kind of code, and the longest is served first.
  required: [rows, instructions, left_out]
  properties:
    rows: { type: array, items: { $ref: CodeRow } }
    instructions: { type: integer }
    left_out: { type: integer, description: Rows. }

CodeRow:
  type: object
  required: [line, text]
  properties:
    line: { type: integer, description: 0 is none of the source's. }
    text: { type: string }

Timeline:
  type: object
  required: [total_us, spans, waits, left_out]
  properties:
    total_us: { type: number }
    spans: { type: array, description: The first 256., items: { $ref: Span } }
    waits:
      type: array
      description: When every stream was idle, and waited for the host.
      items: { $ref: Interval }
    left_out: { type: integer, description: Spans. }

Span:
  type: object
  required: [kind, stream, start_us, duration_us]
  properties:
    kind: { $ref: Activity }
    stream: { type: integer, description: 0 is the default stream. }
    start_us: { type: number }
    duration_us: { type: number }
    kernel: { type: integer, description: A launch's index in kernels. }
    blocks: { type: integer }
    bytes: { type: integer }

Activity:
  enum: [launch, fill, copy, upload, download]
  x-c-enum: ACTIVITY

Interval:
  type: object
  required: [start_us, duration_us]
  properties:
    start_us: { type: number }
    duration_us: { type: number }

Roofline:
  type: object
  required: [bytes, operations, time_us, peak_gb_per_s, peak_tflop_per_s, arithmetic, limit,
    limit_us, share]
  properties:
    bytes: { type: number, description: "By the problem's formula, as are the operations." }
    operations: { type: number }
    time_us: { type: number }
    peak_gb_per_s: { type: number, description: "As measured on this GPU, like the next." }
    peak_tflop_per_s: { $ref: PeakRates }
    arithmetic: { $ref: Roof, description: The units that the work belongs on. Never memory. }
    limit: { $ref: Roof, description: The one that binds. }
    limit_us: { type: number, description: The time that it allows. }
    share: { type: number, description: That over the solution's time. }

Roof:
  enum: [memory, fp64, fp32, tensor_fp16, tensor_8bit]
  x-c-enum: ROOF

PeakRates:
  type: object
  properties:
    fp64: { type: number }
    fp32: { type: number }
    tensor_fp16: { type: number }
    tensor_8bit: { type: number }
