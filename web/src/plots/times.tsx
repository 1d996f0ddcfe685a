// A histogram of everyone's best times. They span orders of magnitude, so x is their logarithm.
import { useCallback } from "preact/hooks";
import uPlot from "uplot";
import { api } from "../api";
import { Loaded } from "../components/states";
import { useResource } from "../lib/async";
import { percent } from "../lib/format";
import { Plot, axis, colour, font, tickDuration, type Drawing } from "./plot";

const BINS = 40;
const MARGIN_DECADES = 0.06;
// From coarse to fine: the first that gives a few ticks is taken.
const TICK_SETS = [
  [1],
  [1, 3],
  [1, 2, 5],
  [1, 1.5, 2, 3, 5, 7],
  [1, 1.1, 1.2, 1.3, 1.5, 1.75, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9],
];

function roundTicks(low: number, high: number): number[] {
  const decades = Array.from({ length: Math.ceil(high - low) + 1 }, (_, n) => Math.floor(low) + n);
  const choices = TICK_SETS.map((set) =>
    decades
      .flatMap((decade) => set.map((step) => decade + Math.log10(step)))
      .filter((tick) => tick >= low && tick <= high),
  );
  return choices.find((ticks) => ticks.length >= 3) ?? choices.at(-1) ?? [];
}

function mark(plot: uPlot, timeUs: number, label: string, token: string, row: number): void {
  const { ctx, bbox } = plot;
  const scale = devicePixelRatio;
  const x = plot.valToPos(Math.log10(timeUs), "x", true);
  const y = bbox.top + (row * 14 - 26) * scale;
  const toLeft = x > bbox.left + bbox.width * 0.8;
  ctx.save();
  ctx.fillStyle = colour(token);
  ctx.fillRect(x - scale, y, 2 * scale, bbox.top + bbox.height - y);
  ctx.font = font(11 * scale);
  ctx.textAlign = toLeft ? "right" : "left";
  ctx.textBaseline = "top";
  ctx.fillText(label, x + (toLeft ? -5 : 5) * scale, y);
  ctx.restore();
}

function histogram(times: number[], timeUs: number, floorUs?: number): Drawing {
  const low = Math.log10(Math.min(...times, timeUs, floorUs ?? Infinity)) - MARGIN_DECADES;
  const high = Math.log10(Math.max(...times, timeUs, floorUs ?? 0)) + MARGIN_DECADES;
  const width = (high - low) / BINS;
  const bins = times.map((time) => Math.floor((Math.log10(time) - low) / width));
  const centres = Array.from({ length: BINS }, (_, bin) => low + (bin + 0.5) * width);
  const counts = centres.map((_, bin) => bins.filter((other) => other === bin).length);
  const drawMarks = (plot: uPlot) => {
    if (floorUs) mark(plot, floorUs, "Limit", "muted", 0);
    mark(plot, timeUs, "This one", "accent", 1);
  };
  return {
    data: [centres, counts],
    options: {
      padding: [30, 20, 0, 0],
      scales: { x: { time: false, range: [low, high] }, y: { range: [0, Math.max(...counts)] } },
      axes: [
        axis({
          size: 24,
          splits: () => roundTicks(low, high),
          values: (_, ticks) => ticks.map((tick) => tickDuration(10 ** tick)),
        }),
        axis({ size: 34, incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500] }),
      ],
      series: [
        {},
        {
          paths: uPlot.paths.bars?.({ size: [0.85] }),
          fill: colour("bar"),
          width: 0,
          points: { show: false },
        },
      ],
      hooks: { draw: [drawMarks] },
    },
  };
}

export function TimesPlot(props: {
  slug: string;
  board: number;
  timeUs: number;
  floorUs?: number;
}) {
  const { timeUs, floorUs } = props;
  const statistics = useResource(api.statistics, props.slug, props.board);
  const times = statistics.data?.times_us;
  const draw = useCallback(() => histogram(times ?? [], timeUs, floorUs), [times, timeUs, floorUs]);
  return (
    <Loaded from={statistics}>
      {({ times_us: all }) => {
        const beaten = percent(all.filter((time) => time > timeUs).length / all.length);
        return (
          <Plot
            title="Everyone's best times"
            caption={`This is faster than ${beaten} of them.`}
            draw={draw}
          />
        );
      }}
    </Loaded>
  );
}
