// The roofline: the device's measured peaks, and the solution's point beneath them.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PeakRates, Roof, Roofline } from "../api/types";
import { Stat } from "../components/labels";
import { duration, figure, percent } from "../lib/format";
import { Panel } from "./parts";

const UNITS: Record<Roofline["limit"], string> = {
  memory: "Memory",
  fp64: "FP64",
  fp32: "FP32",
  tensor_fp16: "Tensor FP16",
  tensor_8bit: "Tensor 8-bit",
};

const MARGIN = { left: 50, right: 14, top: 22, bottom: 38 };
const LABEL_HEIGHT = 14;
export const NEAR_THE_ROOF = 0.8;

const tflops = ({ operations, time_us }: Roofline) => operations / time_us / 1e6;

function arithmeticPeak(roofline: Roofline): number | undefined {
  const peaks: Partial<Record<Roof, number>> = roofline.peak_tflop_per_s;
  return peaks[roofline.arithmetic];
}

export function Summary({ roofline }: { roofline: Roofline }) {
  const { bytes, operations, time_us, peak_gb_per_s, limit, share } = roofline;
  const bandwidth = bytes / time_us / 1e3;
  const peak = arithmeticPeak(roofline) ?? Infinity;
  return (
    <dl class="stats">
      <Stat
        label="Time"
        value={duration(time_us)}
        detail={`The limit is ${duration(roofline.limit_us)}`}
      />
      <Stat
        label="Of the roof"
        value={percent(share)}
        detail={limit === "memory" ? "Set by memory" : `Set by ${UNITS[limit]} arithmetic`}
      />
      <Stat
        label="Memory"
        value={`${figure(bandwidth)} GB/s`}
        detail={`${percent(bandwidth / peak_gb_per_s)} of ${figure(peak_gb_per_s)} measured`}
      />
      {operations > 0 && (
        <Stat
          label="Arithmetic"
          value={`${figure(tflops(roofline))} TFLOP/s`}
          detail={`${percent(tflops(roofline) / peak)} of ${figure(peak)} measured`}
        />
      )}
    </dl>
  );
}

/** A logarithmic axis over whole decades. */
function axis(least: number, most: number, from: number, to: number) {
  const [low, high] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(most))];
  return {
    at: (value: number) => from + ((Math.log10(value) - low) / (high - low)) * (to - from),
    least: 10 ** low,
    ticks: Array.from({ length: high - low + 1 }, (_, step) => 10 ** (low + step)),
  };
}

const tick = (value: number) =>
  value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 1 });

function layOut(roofline: Roofline, width: number, height: number) {
  const slope = roofline.peak_gb_per_s / 1e3;
  const intensity = roofline.operations / roofline.bytes;
  // The 8-bit roof would only crowd a plot that it has nothing to do with.
  const roofs = (Object.entries(roofline.peak_tflop_per_s) as [keyof PeakRates, number][])
    .filter(([name]) => name !== "tensor_8bit" || name === roofline.arithmetic)
    .sort((a, b) => b[1] - a[1]);
  const top = Math.max(...roofs.map(([, peak]) => peak));
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const x = axis(
    Math.min(0.1, intensity / 1.5),
    Math.max((top / slope) * 10, intensity * 2),
    MARGIN.left,
    right,
  );
  const y = axis(
    Math.min(slope * x.least, tflops(roofline) / 1.5),
    Math.max(top, tflops(roofline)),
    bottom,
    MARGIN.top,
  );
  return { slope, intensity, roofs, top, right, bottom, x, y };
}

type Layout = ReturnType<typeof layOut>;

function Grid({ x, y, right, bottom }: Layout) {
  const middle = (MARGIN.top + bottom) / 2;
  return (
    <g class="grid">
      {x.ticks.map((value) => (
        <g key={value} transform={`translate(${x.at(value)})`}>
          <path d={`M0 ${MARGIN.top}V${bottom}`} />
          <text y={bottom + 15} text-anchor="middle">
            {tick(value)}
          </text>
        </g>
      ))}
      {y.ticks.map((value) => (
        <g key={value} transform={`translate(0 ${y.at(value)})`}>
          <path d={`M${MARGIN.left} 0H${right}`} />
          <text x={MARGIN.left - 6} y={4} text-anchor="end">
            {tick(value)}
          </text>
        </g>
      ))}
      <text x={(MARGIN.left + right) / 2} y={bottom + 33} text-anchor="middle">
        Operations for each byte
      </text>
      <text transform={`translate(10 ${middle}) rotate(-90)`} text-anchor="middle">
        TFLOP/s
      </text>
    </g>
  );
}

function Roofs({ roofline, layout }: { roofline: Roofline; layout: Layout }) {
  const { x, y, slope, roofs, top, right, bottom } = layout;
  const onSlope = (peak: number) => `${x.at(peak / slope)} ${y.at(peak)}`;
  const foot = slope * x.least;
  const own = `M${onSlope(foot)}L${onSlope(arithmeticPeak(roofline) ?? top)}H${right}`;
  const degrees = (Math.atan2(y.at(10) - y.at(1), x.at(10) - x.at(1)) * 180) / Math.PI;
  return (
    <>
      <path class="beneath" d={`${own}V${bottom}H${MARGIN.left}z`} />
      <path class="roof" d={`M${onSlope(foot)}L${onSlope(top)}`} />
      {roofs.map(([name, peak], index) => {
        const crowded = y.at(peak) - y.at(roofs[index - 1]?.[1] ?? Infinity) < LABEL_HEIGHT + 4;
        return (
          <g key={name} class={name === roofline.arithmetic ? "own" : undefined}>
            <path class="roof" d={`M${onSlope(peak)}H${right}`} />
            <text x={right - 4} y={y.at(peak) + (crowded ? LABEL_HEIGHT : -5)} text-anchor="end">
              {UNITS[name]} {figure(peak)}
            </text>
          </g>
        );
      })}
      <g class="own">
        <path class="roof" d={own} />
        <text
          transform={`translate(${onSlope(Math.sqrt(foot * top) / 2)}) rotate(${degrees})`}
          y={-8}
          text-anchor="middle"
        >
          Memory {figure(roofline.peak_gb_per_s)} GB/s
        </text>
      </g>
    </>
  );
}

function Point({ roofline, layout }: { roofline: Roofline; layout: Layout }) {
  const { x, y, slope, intensity, right, bottom } = layout;
  const achieved = tflops(roofline);
  const roof = Math.min(slope * intensity, arithmeticPeak(roofline) ?? Infinity);
  const [left, high] = [x.at(intensity), y.at(achieved)];
  const side = left > right * 0.6 ? -1 : 1;
  const gap =
    achieved / roof < NEAR_THE_ROOF ? `${figure(roof / achieved, 2)}× below the roof` : "";
  return (
    <g class="point">
      {gap && <path d={`M${left} ${high}V${y.at(roof)}`} />}
      <circle cx={left} cy={high} r={5.5} />
      <text
        x={left + 11 * side}
        y={Math.min(high + 15, bottom - 6)}
        text-anchor={side < 0 ? "end" : "start"}
      >
        {gap || "At the roof"}
      </text>
    </g>
  );
}

export function RooflinePlot({ roofline }: { roofline: Roofline }) {
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(box.current?.clientWidth ?? 0));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  const height = width < 500 ? 260 : 320;
  const layout = layOut(roofline, width, height);
  const lead = `The problem has ${figure(layout.intensity)} operations for each byte, so ${
    roofline.limit === "memory" ? "memory" : "arithmetic"
  } sets its roof.`;
  return (
    <Panel title="Roofline" lead={lead}>
      <div ref={box} class="roofline">
        {width > 0 && (
          <svg
            width={width}
            height={height}
            role="img"
            aria-label={`${lead} This reaches ${percent(roofline.share)} of it.`}
          >
            <Grid {...layout} />
            <Roofs roofline={roofline} layout={layout} />
            <Point roofline={roofline} layout={layout} />
          </svg>
        )}
      </div>
    </Panel>
  );
}
