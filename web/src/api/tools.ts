// What NVIDIA's tools found. docs/tools.md describes each member.
import type { Advice } from "./result";

export interface Traffic {
  actual: number;
  ideal: number;
}

export interface ProfiledLine {
  line: number;
  share: number;
  idle_lanes: number;
  text?: string;
  sectors?: Traffic;
  passes?: Traffic;
}

export interface ProfiledKernel {
  name: string;
  grid: number[];
  block: number[];
  time_us: number;
  registers?: number;
  waves?: number;
  achieved_occupancy?: number;
  theoretical_occupancy?: number;
  compute_throughput?: number;
  memory_throughput?: number;
  dram_throughput?: number;
  dram_gb_per_s?: number;
  load_efficiency?: number;
  store_efficiency?: number;
  l1_hit_rate?: number;
  l2_hit_rate?: number;
  active_lanes?: number;
  stalls: { reason: string; share: number; text: string }[];
  lines: ProfiledLine[];
}

export interface Profile {
  case: string;
  kernels: ProfiledKernel[];
  report?: { bytes: number };
  incomplete?: string;
}

export interface Finding extends Advice {
  other_line?: number;
  count: number;
}

export interface Check {
  tools: {
    name: string;
    cases: number;
    findings: number;
    last_case?: string;
    incomplete?: string;
  }[];
  findings: Finding[];
}
