// The figures of a timed result. Nothing here is drawn for the emulator, which has none.
import type { Result, Standing, Submission, Timing } from "../api/types";
import { Meter, Stat, Time } from "../components/labels";
import { lazy } from "../components/lazy";
import { libraryName } from "../components/placing";
import { Table } from "../components/table";
import { caseLabel, count, duration, figure, gap, percent } from "../lib/format";
import { ParRemark, ParStat } from "./par";
import { Confirmation, RankStat, useStanding } from "./standing";

const TimesPlot = lazy(async () => (await import("../plots/times")).TimesPlot);

// As the score is, so that they can be compared with it. Undefined unless every size has one.
function geometricMean(timings: Timing[], pick: (timing: Timing) => number | undefined) {
  const logs = timings.map((timing) => Math.log(pick(timing) ?? NaN));
  return Math.exp(logs.reduce((sum, log) => sum + log, 0) / logs.length) || undefined;
}

function Headline(props: { timeUs: number; result: Result; standing?: Standing; copied: boolean }) {
  const { timings = [], gpu } = props.result;
  const { standing } = props;
  const low = geometricMean(timings, (timing) => timing.p10_us);
  const high = geometricMean(timings, (timing) => timing.p90_us);
  const bandwidth = geometricMean(timings, (timing) => timing.gb_per_s);
  const tflops = geometricMean(timings, (timing) => timing.tflop_per_s);
  const baseline = standing?.baseline;
  const countedUs = standing?.confirmed_us ?? standing?.carried_us ?? props.timeUs;
  const peak = gpu?.peak_gb_per_s;
  return (
    <dl class="stats">
      <Stat
        label="Time"
        value={duration(props.timeUs)}
        detail={low && high ? `${duration(low)} to ${duration(high)}` : undefined}
      />
      {bandwidth && (
        <Stat
          label="Memory"
          value={`${figure(bandwidth)} GB/s`}
          detail={peak ? `${percent(bandwidth / peak)} of the peak` : undefined}
        />
      )}
      {tflops && <Stat label="Arithmetic" value={`${figure(tflops)} TFLOP/s`} />}
      {baseline && (
        <Stat
          label={libraryName(baseline)}
          value={`${(countedUs / baseline.time_us).toFixed(2)} ×`}
          detail={`${baseline.name}'s time`}
        />
      )}
      <ParStat score={countedUs} standing={standing} />
      {standing && !props.copied && <RankStat standing={standing} />}
    </dl>
  );
}

function Comparison(props: { timeUs: number; floorUs?: number; standing?: Standing }) {
  const { timeUs, floorUs, standing } = props;
  const candidates: [string, number | undefined][] = [
    ["This one", timeUs],
    standing?.personal_best
      ? ["Previous best", standing.previous_best_us]
      : ["Personal best", standing?.best_us],
    [
      `Leader, ${standing?.leader ?? ""}`,
      standing?.rank === 1 && standing.personal_best ? undefined : standing?.leader_us,
    ],
    ["The start", standing?.start?.time_us],
    ["Par", standing?.par?.time_us],
    [standing?.baseline?.name ?? "", standing?.baseline?.time_us],
    ["Limit of the memory", floorUs],
  ];
  const rows = candidates.filter((row): row is [string, number] => row[1] !== undefined);
  const longestUs = Math.max(...rows.map(([, us]) => us));
  if (rows.length < 2) return null;
  return (
    <Table
      label="Comparison"
      rows={rows}
      highlight={(row) => row === rows[0]}
      columns={[
        { title: "Against", class: "tight", cell: ([name]) => name },
        {
          title: "Length",
          class: "optional untitled",
          cell: ([, us]) => <Meter share={us / longestUs} />,
        },
        { title: "Time", class: "number", cell: ([, us]) => <Time us={us} /> },
        {
          title: "This is",
          class: "number muted",
          cell: (row) => row !== rows[0] && gap(timeUs, row[1]),
        },
      ]}
    />
  );
}

function Timings({ timings }: { timings: Timing[] }) {
  const rate = (value?: number) => (value ? figure(value) : "–");
  return (
    <Table
      label="Timed sizes"
      rows={timings}
      columns={[
        { title: "Size", class: "mono", cell: (timing) => caseLabel(timing.case) },
        { title: "Median", class: "number", cell: (timing) => <Time us={timing.median_us} /> },
        { title: "p10", class: "number optional", cell: (timing) => <Time us={timing.p10_us} /> },
        { title: "p90", class: "number optional", cell: (timing) => <Time us={timing.p90_us} /> },
        { title: "GB/s", class: "number mono", cell: (timing) => rate(timing.gb_per_s) },
        {
          title: "TFLOP/s",
          class: "number mono optional",
          cell: (timing) => rate(timing.tflop_per_s),
        },
        { title: "Rounds", class: "number mono optional", cell: (timing) => count(timing.rounds) },
      ]}
    />
  );
}

export function Speed(props: { submission: Submission; result: Result; timeUs: number }) {
  const { submission, result } = props;
  const { problem } = submission;
  const { timings = [] } = result;
  const standing = useStanding(submission);
  const timeUs = standing?.confirmed_us ?? standing?.carried_us ?? props.timeUs;
  const floorUs = geometricMean(timings, (timing) => timing.floor_us);
  return (
    <>
      <Headline
        timeUs={props.timeUs}
        result={result}
        standing={standing}
        copied={!!submission.copy_of}
      />
      <ParRemark submission={submission} score={timeUs} standing={standing} />
      {standing && <Confirmation standing={standing} />}
      <Comparison timeUs={timeUs} floorUs={floorUs} standing={standing} />
      {standing && problem && standing.people > 1 && (
        <TimesPlot slug={problem} board={standing.board.id} timeUs={timeUs} floorUs={floorUs} />
      )}
      {timings.length > 0 && <Timings timings={timings} />}
    </>
  );
}
