const LOCALE = "en";

export function figure(value: number, digits = 3): string {
  return value >= 10 ** (digits - 1)
    ? count(Math.round(value))
    : value.toLocaleString(LOCALE, {
        minimumSignificantDigits: digits,
        maximumSignificantDigits: digits,
      });
}

export function count(value: number): string {
  return value.toLocaleString(LOCALE);
}

export function plural(value: number, one: string, many = `${one}s`): string {
  return `${count(value)} ${value === 1 ? one : many}`;
}

export function duration(microseconds: number): string {
  if (microseconds < 1e3) return `${figure(microseconds, microseconds < 10 ? 3 : 4)} µs`;
  if (microseconds < 1e6) return `${figure(microseconds / 1e3, 4)} ms`;
  return `${figure(microseconds / 1e6)} s`;
}

export function size(bytes: number): string {
  if (bytes < 1024) return `${count(bytes)} B`;
  const power = Math.min(3, Math.floor(Math.log2(bytes) / 10));
  const value = bytes / 1024 ** power;
  return `${value % 1 ? figure(value) : count(value)} ${"KMG".charAt(power - 1)}iB`;
}

export function percent(share: number): string {
  if (share > 0 && share < 0.001) return "<0.1%";
  return share.toLocaleString(LOCALE, {
    style: "percent",
    maximumFractionDigits: share < 0.1 ? 1 : 0,
  });
}

/** How a time stands against another: "4.2% slower", "2.31× faster". */
export function gap(timeUs: number, otherUs: number): string {
  const ratio = Math.max(timeUs, otherUs) / Math.min(timeUs, otherUs);
  if (ratio === 1) return "the same";
  const amount = ratio < 1.5 ? percent(ratio - 1) : `${figure(ratio)}×`;
  return `${amount} ${timeUs < otherUs ? "faster" : "slower"}`;
}

/** Groups long numbers by thin spaces, since commas already part the sizes in a label. */
export function caseLabel(label: string): string {
  return label.replace(/(?<![\w.])\d{5,}/g, (digits) =>
    digits.replace(/\B(?=(\d{3})+$)/g, "\u202f"),
  );
}

const AGES: [Intl.RelativeTimeFormatUnit, number][] = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
];

export function age(date: Date): string {
  const ageMs = Date.now() - date.getTime();
  if (ageMs > 30 * 86_400_000) return date.toLocaleDateString(LOCALE, { dateStyle: "medium" });
  const step = AGES.find(([, unitMs]) => ageMs >= unitMs);
  if (!step) return "just now";
  const format = new Intl.RelativeTimeFormat(LOCALE, { style: "short" });
  return format.format(-Math.floor(ageMs / step[1]), step[0]);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";
