// Strokes on a 16 × 16 grid.
const ICONS = {
  check: "M3 8.5l3.2 3.2L13 4.8",
  cross: "M4 4l8 8M12 4l-8 8",
  warning: "M8 2.2l6.3 11.3H1.7zM8 6.6v3.2M8 11.7v.1",
  info: "M8 1.8a6.2 6.2 0 100 12.4A6.2 6.2 0 008 1.8zM8 7.5v3.6M8 5v.1",
  clock: "M8 1.8a6.2 6.2 0 100 12.4A6.2 6.2 0 008 1.8zM8 4.6V8l2.3 1.5",
  stop: "M8 1.8a6.2 6.2 0 100 12.4A6.2 6.2 0 008 1.8zM3.7 3.7l8.6 8.6",
  circle: "M8 3a5 5 0 100 10A5 5 0 008 3z",
  half: "M8 3a5 5 0 100 10A5 5 0 008 3zM8 3v10M6.5 3.6v8.8M5 4.4v7.2M3.8 6v4",
  play: "M4.5 2.8v10.4L13 8z",
  send: "M8 13V3M3.5 7.5L8 3l4.5 4.5",
  upload: "M8 10V2.5M5 5.5l3-3 3 3M2.5 10v3.5h11V10",
  download: "M8 2.5V10M5 7l3 3 3-3M2.5 10v3.5h11V10",
  reset: "M2.5 3v3.5H6M2.9 6.5A5.4 5.4 0 113 10",
  copy: "M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3",
  link: "M6.5 9.5l3-3M7 4.3l1.2-1.2a3.3 3.3 0 014.7 4.7L11.7 9M9 11.7l-1.2 1.2a3.3 3.3 0 01-4.7-4.7L4.3 7",
  search: "M7 2.2a4.8 4.8 0 100 9.6 4.8 4.8 0 000-9.6zM10.5 10.5L14 14",
  sun: "M8 5.2a2.8 2.8 0 100 5.6 2.8 2.8 0 000-5.6zM8 1v1.5M8 13.5V15M1 8h1.5M13.5 8H15M3 3l1.1 1.1M11.9 11.9L13 13M3 13l1.1-1.1M11.9 4.1L13 3",
  moon: "M13.5 9.7A5.9 5.9 0 016.3 2.5a5.9 5.9 0 107.2 7.2z",
  chip: "M4 4h8v8H4zM6.5 1.5V4M9.5 1.5V4M6.5 12v2.5M9.5 12v2.5M1.5 6.5H4M1.5 9.5H4M12 6.5h2.5M12 9.5h2.5",
  lock: "M3.5 7h9v6.5h-9zM5.5 7V4.8a2.5 2.5 0 015 0V7",
  code: "M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5",
  bars: "M3.5 13.5v-5M8 13.5v-11M12.5 13.5V6",
  down: "M4 6l4 4 4-4",
  right: "M6 4l4 4-4 4",
  keyboard: "M1.5 4h13v8h-13zM4.5 6.8v.1M8 6.8v.1M11.5 6.8v.1M5.5 9.5h5",
  lanes: "M2.5 3v6M6.2 6v7M9.8 6v7M13.5 3v6",
};

export type IconName = keyof typeof ICONS;

/** Decoration, unless it has a label. */
export function Icon({ name, label }: { name: IconName; label?: string }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" role="img" aria-label={label} aria-hidden={!label}>
      {label && <title>{label}</title>}
      <path d={ICONS[name]} />
    </svg>
  );
}
