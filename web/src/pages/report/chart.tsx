// Speed over attempts. It is SVG, unlike the site's other plots, so that it prints sharply at the
// paper's width and in the paper's colours.
import type { Attempt } from "../../api/types";
import { duration } from "../../lib/format";

const LABELLED_POINTS = 8;

export type Timed = Attempt & { time_us: number };

interface Props {
  /** All of one problem's, in order. */
  attempts: Attempt[];
  /** Each is faster than all before it. */
  records: Timed[];
  staffUs?: number;
}

export function SpeedChart({ attempts, records, staffUs }: Props) {
  const floorUs = records.at(-1)?.floor_us;
  const times = [...attempts.map(({ time_us }) => time_us), staffUs, floorUs];
  const logs = times.flatMap((us) => (us ? Math.log(us) : []));
  const [low, high] = [Math.min(...logs) - 0.05, Math.max(...logs) + 0.05];
  const y = (us: number) => `${12 + (64 * (high - Math.log(us))) / (high - low)}%`;
  const place = (id: number) => attempts.findIndex((attempt) => attempt.id === id);
  const x = ({ id }: Attempt) => `${(100 * (place(id) + 0.5)) / attempts.length}%`;
  const level = (name: string, us: number | undefined, dy: number) =>
    us && (
      <g class={name === "Staff" ? "level staff" : "level"}>
        <line x2="100%" y1={y(us)} y2={y(us)} />
        <text y={y(us)} dy={dy}>{`${name} ${duration(us)}`}</text>
      </g>
    );
  const labelled = records.length > LABELLED_POINTS ? [records[0], records.at(-1)] : records;
  const numberEvery = Math.ceil(attempts.length / 16);
  return (
    <figure class="card chart">
      <figcaption>
        <strong>Speed over attempts</strong>{" "}
        <span class="muted">Lower is faster, on a log scale. × did not pass.</span>
      </figcaption>
      <svg role="img" aria-label="Speed over attempts. The table below has the same figures.">
        {level("Staff", staffUs, -5)}
        {level("Limit of the memory", floorUs, 14)}
        {records.map((to, index) => {
          const from = records[index - 1] ?? to;
          return (
            <line key={to.id} x1={x(from)} y1={y(from.time_us)} x2={x(to)} y2={y(to.time_us)} />
          );
        })}
        {attempts.map((attempt, index) => {
          const { id, time_us } = attempt;
          const isRecord = records.some((record) => record.id === id);
          return (
            <g key={id} text-anchor="middle">
              {time_us && attempt.verdict === "accepted" ? (
                <circle class={isRecord ? "record" : ""} cx={x(attempt)} cy={y(time_us)} r={4} />
              ) : (
                <text x={x(attempt)} y={time_us ? y(time_us) : "91%"} dy={time_us && 4}>
                  ×
                </text>
              )}
              {time_us && labelled.some((record) => record?.id === id) && (
                <text class="value" x={x(attempt)} y={y(time_us)} dy={-9}>
                  {duration(time_us)}
                </text>
              )}
              {index % numberEvery === 0 && (
                <text x={x(attempt)} y="99%">
                  {index + 1}
                </text>
              )}
            </g>
          );
        })}
      </svg>
    </figure>
  );
}
