// A profile: the advice, and then what Nsight Compute counted for one kernel at a time.
import { useState } from "preact/hooks";
import { url } from "../api";
import type { Profile, ProfiledKernel, ProfiledLine, Traffic } from "../api/types";
import { Meter, Stat, Time } from "../components/labels";
import { Notice } from "../components/states";
import { Table } from "../components/table";
import { AdviceList } from "../explain/advice";
import type { ExplanationProps } from "../explain/kinds";
import { shape } from "../inspection/parts";
import { capitalised, caseLabel, duration, figure, percent, size } from "../lib/format";
import { adoptStyles } from "../lib/styles";
import { LineLink, type OnLine } from "../result/failure";
import { Download } from "./download";
import styles from "./styles.lazy.css";

adoptStyles(styles);

const share = (value?: number) => (value === undefined ? "–" : percent(value));

function Kernels(props: {
  kernels: ProfiledKernel[];
  chosen?: ProfiledKernel;
  onChoose: (kernel: ProfiledKernel) => void;
}) {
  const number = "number mono optional";
  return (
    <Table
      label="Kernels"
      rows={props.kernels}
      highlight={(kernel) => kernel === props.chosen}
      columns={[
        {
          title: "Kernel",
          class: "kernel",
          cell: (kernel) => (
            <button class="link mono" title={kernel.name} onClick={() => props.onChoose(kernel)}>
              {kernel.name}
            </button>
          ),
        },
        { title: "Time", class: "number", cell: (kernel) => <Time us={kernel.time_us} /> },
        { title: "Compute", class: number, cell: (kernel) => share(kernel.compute_throughput) },
        { title: "Memory", class: number, cell: (kernel) => share(kernel.memory_throughput) },
        { title: "Occupancy", class: number, cell: (kernel) => share(kernel.achieved_occupancy) },
      ]}
    />
  );
}

function Figures({ kernel }: { kernel: ProfiledKernel }) {
  return (
    <dl class="stats">
      <Stat
        label="Time"
        value={duration(kernel.time_us)}
        detail={`${figure(kernel.waves ?? 0)} waves of blocks`}
      />
      <Stat
        label="Compute throughput"
        value={share(kernel.compute_throughput)}
        detail={`${share(kernel.active_lanes)} of lanes active`}
      />
      <Stat
        label="Memory throughput"
        value={share(kernel.memory_throughput)}
        detail={`DRAM ${share(kernel.dram_throughput)}, ${figure(kernel.dram_gb_per_s ?? 0)} GB/s`}
      />
      <Stat
        label="Achieved occupancy"
        value={share(kernel.achieved_occupancy)}
        detail={`${share(kernel.theoretical_occupancy)} possible`}
      />
      <Stat
        label="Load efficiency"
        value={share(kernel.load_efficiency)}
        detail={`stores ${share(kernel.store_efficiency)}`}
      />
      <Stat
        label="L1 hit rate"
        value={share(kernel.l1_hit_rate)}
        detail={`L2 ${share(kernel.l2_hit_rate)}`}
      />
    </dl>
  );
}

function Stalls({ stalls }: Pick<ProfiledKernel, "stalls">) {
  return (
    <Table
      label="Stalls"
      rows={stalls}
      columns={[
        { title: "Warps spend their time", cell: ({ text }) => capitalised(text) },
        { title: "In Nsight's terms", class: "mono muted optional", cell: ({ reason }) => reason },
        {
          title: "Length",
          class: "optional untitled bar",
          cell: (stall) => <Meter share={stall.share} />,
        },
        { title: "Share", class: "number mono", cell: (stall) => percent(stall.share) },
      ]}
    />
  );
}

function Excess({ of }: { of?: Traffic }) {
  if (!of) return null;
  const excess = of.actual / of.ideal;
  return <span class={excess < 1.9 ? "muted" : "excess"}>{excess.toFixed(1)}× ideal</span>;
}

function Lines(props: { lines: ProfiledLine[]; source?: string; onLine: OnLine }) {
  const { lines, onLine } = props;
  const texts = props.source?.split(/\r\n?|\n/) ?? [];
  const number = "number mono";
  return (
    <Table
      label="Counters for each line"
      rows={[...lines].sort((a, b) => a.line - b.line)}
      columns={[
        { title: "Line", class: "tight", cell: ({ line }) => <LineLink {...{ line, onLine }} /> },
        {
          title: "Source",
          class: "mono optional source",
          cell: ({ line }) => <span title={texts[line - 1]}>{texts[line - 1]}</span>,
        },
        { title: "Time", class: number, cell: (line) => percent(line.share) },
        { title: "Mostly", class: "muted optional", cell: ({ text }) => text },
        lines.some(({ sectors }) => sectors) && {
          title: "Sectors",
          class: number,
          cell: ({ sectors }) => <Excess of={sectors} />,
        },
        lines.some(({ passes }) => passes) && {
          title: "Shared passes",
          class: number,
          cell: ({ passes }) => <Excess of={passes} />,
        },
      ]}
    />
  );
}

function Summary({ id, profile, result, source, onLine }: ExplanationProps & { profile: Profile }) {
  const { kernels, report, incomplete } = profile;
  const [kernel, choose] = useState([...kernels].sort((a, b) => b.time_us - a.time_us)[0]);
  return (
    <div class="profile-view stack">
      <AdviceList list={result.advice ?? []} onLine={onLine} />
      {incomplete && <Notice tone="warn">{incomplete}</Notice>}
      {kernels.length > 1 && <Kernels kernels={kernels} chosen={kernel} onChoose={choose} />}
      {kernel && (
        <>
          <p class="muted small">
            The first launch of <strong class="mono">{kernel.name}</strong> for{" "}
            {caseLabel(profile.case)} · grid {shape(kernel.grid)} · block {shape(kernel.block)} ·{" "}
            {kernel.registers} registers
          </p>
          <Figures kernel={kernel} />
          {kernel.stalls.length > 0 && <Stalls stalls={kernel.stalls} />}
          {kernel.lines.length > 0 && <Lines lines={kernel.lines} {...{ source, onLine }} />}
        </>
      )}
      {report && (
        <Download
          from={url`/submissions/${id}/ncu-rep`}
          name={`profile-${id}.ncu-rep`}
          label="Download the report"
          about={`${size(report.bytes)}, with your source, for Nsight Compute`}
        />
      )}
    </div>
  );
}

export function ProfileView(props: ExplanationProps) {
  const { profile } = props.result;
  return profile ? <Summary key={props.id} profile={profile} {...props} /> : null;
}
