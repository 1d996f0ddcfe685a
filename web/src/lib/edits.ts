import type { Edit } from "../api/types";
import { spliceBetween } from "./splice";

export interface Range {
  from: number;
  to: number;
}

export function editBetween(before: string, after: string, atMs: number, pasted = false): Edit {
  const { from, to, insert } = spliceBetween(before, after);
  return { at_ms: Math.round(atMs), from, to, text: insert, paste: pasted || undefined };
}

export function applyEdit(source: string, { from, to, text }: Edit): string {
  return source.slice(0, from) + text + source.slice(to);
}
