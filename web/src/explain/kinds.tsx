// The jobs that say why a kernel is slow or wrong. Each one's view is fetched with its first result.
import type { ComponentType } from "preact";
import type { Kind, Result } from "../api/types";
import { lazy } from "../components/lazy";
import type { OnLine } from "../result/failure";

export interface ExplanationProps {
  /** The submission's. */
  id: number;
  result: Result;
  source?: string;
  onLine: OnLine;
}

interface Explainer {
  kind: Kind;
  title: string;
  about: string;
  needsGpu?: boolean;
  /** The view is drawn where the result has this. */
  member: keyof Result;
  View: ComponentType<ExplanationProps>;
}

export const EXPLAINERS: Explainer[] = [
  {
    kind: "analyse",
    title: "Analyse",
    about: "Scattered accesses, bank conflicts, divergence and races, line by line.",
    member: "analysis",
    View: lazy(async () => (await import("../result/analysis")).Findings),
  },
  {
    kind: "inspect",
    title: "Inspect",
    about: "Registers, occupancy, a timeline, the roofline, and PTX and SASS beside the source.",
    member: "inspection",
    View: lazy(async () => (await import("../inspection")).InspectionView),
  },
  {
    kind: "profile",
    title: "Profile",
    about: "The GPU's own counters, from Nsight Compute: throughput, stalls and hot lines.",
    needsGpu: true,
    member: "profile",
    View: lazy(async () => (await import("../tools/profile")).ProfileView),
  },
  {
    kind: "check",
    title: "Check",
    about: "Stray accesses and races, found on the GPU by compute-sanitizer.",
    needsGpu: true,
    member: "check",
    View: lazy(async () => (await import("../tools/check")).CheckView),
  },
];

export function Explanations(props: ExplanationProps) {
  const given = EXPLAINERS.filter(({ member }) => props.result[member]);
  return (
    <>
      {given.map(({ kind, View }) => (
        <View key={kind} {...props} />
      ))}
    </>
  );
}
