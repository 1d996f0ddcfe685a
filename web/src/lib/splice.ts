/** Puts `insert` in the place of the characters from `from` up to `to`. */
export interface Splice {
  from: number;
  to: number;
  insert: string;
}

/** The shortest splice that turns one text into the other, and cuts no surrogate pair. */
export function spliceBetween(before: string, after: string): Splice {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  if (/[\ud800-\udbff]/.test(before[head - 1] ?? "")) head--;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  if (/[\udc00-\udfff]/.test(before[before.length - tail] ?? "")) tail--;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
