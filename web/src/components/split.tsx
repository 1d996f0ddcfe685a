import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { useStored } from "../lib/storage";

const MIN_PERCENT = 15;
const MAX_PERCENT = 85;
const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -3,
  ArrowUp: -3,
  ArrowRight: 3,
  ArrowDown: 3,
};

interface Props {
  /** Labels the divider, and is the key under which its place is kept. */
  name: string;
  direction: "row" | "column";
  initialPercent: number;
  children: [ComponentChildren, ComponentChildren];
}

/** Two panes, and a divider that moves by pointer or arrow keys. A narrow screen stacks them. */
export function Split({ name, direction, initialPercent, children }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [kept, keep] = useStored(`split:${name}`);
  const size = Number(kept) || initialPercent;
  const row = direction === "row";
  const resize = (to: number) => keep(Math.min(MAX_PERCENT, Math.max(MIN_PERCENT, to)).toFixed(1));

  function drag(event: PointerEvent) {
    if (!box.current || !(event.target as Element).hasPointerCapture(event.pointerId)) return;
    const { left, top, width, height } = box.current.getBoundingClientRect();
    resize(100 * (row ? (event.clientX - left) / width : (event.clientY - top) / height));
  }

  function step(event: KeyboardEvent) {
    const change = KEY_STEPS[event.key];
    if (!change) return;
    event.preventDefault();
    resize(size + change);
  }

  return (
    <div ref={box} class={`split split-${direction}`} style={{ "--first": `${size}%` }}>
      <div>{children[0]}</div>
      <div
        role="separator"
        tabIndex={0}
        aria-label={`Size of the ${name}`}
        aria-orientation={row ? "vertical" : "horizontal"}
        aria-valuenow={Math.round(size)}
        aria-valuemin={MIN_PERCENT}
        aria-valuemax={MAX_PERCENT}
        onPointerDown={(event) => {
          event.preventDefault();
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={drag}
        onKeyDown={step}
        onDblClick={() => keep(null)}
      />
      <div>{children[1]}</div>
    </div>
  );
}
