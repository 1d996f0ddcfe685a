// The member `inspection` of a result. docs/inspection.md describes it.

export interface Code {
  /** A line of 0 is none of the source's. */
  rows: { line: number; text: string }[];
  instructions: number;
  left_out: number;
}

export type Resource = "warps" | "blocks" | "registers" | "shared_memory" | "barriers";

export interface Occupancy {
  blocks: number;
  warps: number;
  most_warps: number;
  blocks_allowed: Partial<Record<Resource, number>>;
  limited_by?: Resource;
  waves?: number;
}

export interface Kernel {
  name: string;
  full_name?: string;
  line?: number;
  registers?: number;
  spill_store_bytes?: number;
  spill_load_bytes?: number;
  stack_bytes?: number;
  static_shared_bytes?: number;
  dynamic_shared_bytes?: number;
  launches?: number;
  time_us?: number;
  grid?: number[];
  block?: number[];
  cluster?: number[];
  occupancy?: Occupancy;
  ptx?: Code;
  sass?: Code;
}

export interface Interval {
  start_us: number;
  duration_us: number;
}

export interface Span extends Interval {
  kind: "launch" | "fill" | "copy" | "upload" | "download";
  stream: number;
  kernel?: number;
  blocks?: number;
  bytes?: number;
}

export interface Timeline {
  total_us: number;
  spans: Span[];
  waits: Interval[];
  left_out: number;
}

export type Arithmetic = "fp64" | "fp32" | "tensor_fp16" | "tensor_8bit";

export interface Roofline {
  bytes: number;
  operations: number;
  time_us: number;
  peak_gb_per_s: number;
  peak_tflop_per_s: Partial<Record<Arithmetic, number>>;
  arithmetic: Arithmetic;
  limit: Arithmetic | "memory";
  limit_us: number;
  share: number;
}

export interface Inspection {
  case: string;
  architecture: string;
  multiprocessors?: number;
  kernels: Kernel[];
  timeline?: Timeline;
  roofline?: Roofline;
  missing: string[];
}
