// What a judge answers. docs/protocol.md describes each member.
import type { Inspection } from "./inspection";
import type { Check, Profile } from "./tools";

export type Verdict =
  | "accepted"
  | "wrong_answer"
  | "compile_error"
  | "runtime_error"
  | "time_limit"
  | "memory_limit"
  | "output_limit"
  | "cancelled"
  | "unsupported"
  | "judge_error";

export type Stage = "compiling" | "checking" | "timing" | "running";
export type Backend = "cuda" | "emulator";

export interface Timing {
  case: string;
  median_us: number;
  p10_us: number;
  p90_us: number;
  rounds: number;
  gb_per_s?: number;
  tflop_per_s?: number;
  floor_us?: number;
}

export interface WrongMap {
  rows: number;
  columns: number;
  cells: number[] | number[][];
}

export interface Failure {
  case?: string;
  line?: number;
  argument?: string;
  shape?: number[];
  index?: number[];
  expected?: string;
  got?: string;
  allowed?: string;
  wrong?: number;
  elements?: number;
  map?: WrongMap;
}

export interface Diagnostic {
  line: number;
  column: number;
  severity: "error" | "warning";
  message: string;
  fix?: string;
}

export interface LineCounts {
  line: number;
  heat: number;
  loads?: { sectors: number; ideal: number };
  stores?: { sectors: number; ideal: number };
  shared?: { wavefronts: number; ideal: number };
  branches?: { executed: number; divergent: number };
}

export interface Advice {
  kind: string;
  line: number;
  text: string;
}

export interface Analysis {
  lines: LineCounts[];
  hazards: (Advice & { other_line?: number })[];
}

export interface Cost {
  model: number;
  units: number;
  case: string;
  ranked_case?: string;
  parts?: { kind: string; name: string; share: number }[];
}

export interface Comparison {
  rounds: number;
  entries: {
    verdict: Verdict;
    time_us?: number;
    noise?: number;
    ratio?: number;
    ratio_noise?: number;
  }[];
}

export interface Result {
  verdict: Verdict;
  message?: string;
  backend?: Backend;
  device?: string;
  toolchain?: string;
  ranked?: boolean;
  time_us?: number;
  timings?: Timing[];
  cost?: Cost;
  comparison?: Comparison;
  gpu?: {
    sm_clock_mhz?: number;
    memory_clock_mhz?: number;
    temperature_c?: number;
    throttled?: boolean;
    peak_gb_per_s?: number;
  };
  cases?: { passed?: number; total?: number; left_out?: string[] };
  tolerance_used?: number;
  failure?: Failure;
  diagnostics?: Diagnostic[];
  compiler_output?: string;
  stdout?: string;
  exit_code?: number;
  notes?: string[];
  analysis?: Analysis;
  inspection?: Inspection;
  profile?: Profile;
  check?: Check;
  advice?: Advice[];
}
