// What the inspection's figures share.
import type { ComponentChildren } from "preact";
import { count } from "../lib/format";

const HUES = 6;

/** The class that gives a kernel, or a line of the source, its colour. */
export const hue = (index: number) => `hue-${index % HUES}`;

export const volume = (sides: number[] = []) => sides.reduce((all, side) => all * side, 1);

export function shape(sides: number[] = []): string {
  const shown = sides.filter((_, axis) => axis === 0 || volume(sides.slice(axis)) > 1);
  return shown.map(count).join(" × ");
}

interface PanelProps {
  title: string;
  /** Follows the title, and says what the figure shows. */
  lead?: ComponentChildren;
  controls?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ title, lead, controls, children }: PanelProps) {
  return (
    <section class="panel" aria-label={title}>
      <header>
        <h3>{title}</h3>
        <p>{lead}</p>
        {controls}
      </header>
      {children}
    </section>
  );
}
