import { useCallback } from "preact/hooks";
import uPlot from "uplot";
import { api } from "../api";
import type { BoardRecord } from "../api/types";
import { costText } from "../components/placing";
import { Loaded } from "../components/states";
import { useResource } from "../lib/async";
import { count, duration, plural } from "../lib/format";
import { Plot, axis, colour, tickDuration, type Drawing } from "./plot";

function dateTicks(_plot: uPlot, seconds: number[], _axis: number, _space: number, step: number) {
  const format: Intl.DateTimeFormatOptions =
    step < 86_400
      ? { weekday: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23" }
      : { month: "short", day: "numeric" };
  return seconds.map((second) => new Date(second * 1000).toLocaleString("en", format));
}

// The last record holds until now.
function staircase(records: BoardRecord[]): Drawing {
  const seconds = records.map(({ created_ms }) => created_ms / 1000);
  const times = records.map(({ time_us, cost }) => time_us ?? cost ?? 0);
  const tick = records[0]?.cost ? count : tickDuration;
  const now = Math.max(Date.now() / 1000, ...seconds.map((second) => second + 600));
  const stroke = colour("accent");
  return {
    data: [
      [...seconds, now],
      [...times, Math.min(...times)],
    ],
    options: {
      padding: [10, 20, 0, 0],
      scales: { y: { range: [0, 1.1 * Math.max(...times)] } },
      axes: [
        axis({ size: 24, space: 80, values: dateTicks }),
        axis({ size: 58, values: (_, ticks) => ticks.map(tick) }),
      ],
      series: [
        {},
        {
          paths: uPlot.paths.stepped?.({ align: 1 }),
          stroke,
          width: 2,
          points: { show: true, size: 6, fill: stroke, filter: [...records.keys()] },
        },
      ],
    },
  };
}

export function RecordPlot({ slug, board }: { slug: string; board: number }) {
  const statistics = useResource(api.statistics, slug, board);
  const records = statistics.data?.cost_records ?? statistics.data?.records;
  const draw = useCallback(() => staircase(records ?? []), [records]);
  return (
    <Loaded from={statistics}>
      {() => {
        const all = records ?? [];
        const last = all.at(-1);
        if (!last) return null;
        const best = last.cost ? costText(last.cost) : duration(last.time_us ?? 0);
        const caption = `${best} by ${last.user}, after ${plural(all.length - 1, "improvement")}.`;
        return <Plot title="The record over time" caption={caption} draw={draw} />;
      }}
    </Loaded>
  );
}
