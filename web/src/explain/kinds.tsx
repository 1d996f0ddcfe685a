// The views of what the analysis tools find. Each is fetched with its first result.
import type { ComponentType } from "preact";
import type { Language, Result } from "../api/types";
import { lazy } from "../components/lazy";
import type { OnLine } from "../result/failure";

export interface ExplanationProps {
  /** The submission's. */
  id: number;
  result: Result;
  source?: string;
  language?: Language;
  onLine: OnLine;
}

/** What the tools add to a result, for an editor to mark. */
export type Explained = Pick<Result, "analysis" | "check">;

/** A view is drawn where the result has its member. */
const VIEWS: [keyof Result, ComponentType<ExplanationProps>][] = [
  ["analysis", lazy(async () => (await import("../result/analysis")).Findings)],
  ["inspection", lazy(async () => (await import("../inspection")).InspectionView)],
  ["profile", lazy(async () => (await import("../tools/profile")).ProfileView)],
  ["check", lazy(async () => (await import("../tools/check")).CheckView)],
];

export function Explanations(props: ExplanationProps) {
  return (
    <>{VIEWS.map(([member, View]) => props.result[member] && <View key={member} {...props} />)}</>
  );
}
