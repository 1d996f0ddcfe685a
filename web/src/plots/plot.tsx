import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { darkTheme } from "../lib/media";
import { useStore } from "../lib/store";

const HEIGHT_PX = 170;

/** A design token's present colour, since a canvas cannot read the style sheet. */
export function colour(token: string): string {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(--${token})`;
  const value = getComputedStyle(probe).color;
  probe.remove();
  return value;
}

export function font(sizePx = 11): string {
  return `${sizePx}px ${getComputedStyle(document.body).fontFamily}`;
}

export function axis(options: uPlot.Axis): uPlot.Axis {
  const line = { stroke: colour("line"), width: 1 };
  return {
    stroke: colour("muted"),
    font: font(),
    grid: line,
    ticks: { ...line, size: 4 },
    ...options,
  };
}

export interface Drawing {
  options: Omit<uPlot.Options, "width" | "height">;
  data: uPlot.AlignedData;
}

/** `draw` is called again when it changes, or the theme does. The caption says it all in words. */
export function Plot(props: { title: string; caption: string; draw: () => Drawing }) {
  const { draw } = props;
  const box = useRef<HTMLDivElement>(null);
  const dark = useStore(darkTheme);
  useEffect(() => {
    const parent = box.current;
    if (!parent) return;
    const { options, data } = draw();
    const size = () => ({ width: parent.clientWidth, height: HEIGHT_PX });
    const quiet = { legend: { show: false }, cursor: { show: false } };
    const plot = new uPlot({ ...size(), ...quiet, ...options }, data, parent);
    const observer = new ResizeObserver(() => plot.setSize(size()));
    observer.observe(parent);
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, [draw, dark]);
  return (
    <figure class="plot card">
      <figcaption>
        <strong>{props.title}</strong> <span class="muted">{props.caption}</span>
      </figcaption>
      <div ref={box} role="img" aria-label={props.title} style={{ height: HEIGHT_PX }} />
    </figure>
  );
}

/** A tick's label, without the trailing zeros that a measurement keeps. */
export function tickDuration(microseconds: number): string {
  const [scale, unit] =
    microseconds < 1e3 ? [1, "µs"] : microseconds < 1e6 ? [1e3, "ms"] : [1e6, "s"];
  return `${Number((microseconds / scale).toPrecision(3))} ${unit}`;
}
