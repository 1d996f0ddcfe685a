// An inspection: the advice, the whole solution against its device, and then one kernel at a time.
import { useMemo, useState } from "preact/hooks";
import type { InspectedKernel, Inspection } from "../api/types";
import { Time } from "../components/labels";
import { Notice } from "../components/states";
import { Table } from "../components/table";
import { AdviceList } from "../explain/advice";
import type { ExplanationProps } from "../explain/kinds";
import { count, percent, size } from "../lib/format";
import { adoptStyles } from "../lib/styles";
import { CodePanel } from "./code";
import { OccupancyPanel, sharedBytes } from "./occupancy";
import { hue, shape } from "./parts";
import { NEAR_THE_ROOF, RooflinePlot, Summary } from "./roofline";
import styles from "./styles.lazy.css";
import { TimelinePlot } from "./timeline";

adoptStyles(styles);

const sizeOrNone = (bytes = 0) => (bytes ? size(bytes) : <span class="muted">–</span>);

function Kernels(props: {
  kernels: InspectedKernel[];
  chosen: number;
  onChoose: (index: number) => void;
}) {
  const { kernels, chosen, onChoose } = props;
  const has = (member: keyof InspectedKernel) => kernels.some((kernel) => member in kernel);
  const name = (kernel: InspectedKernel) => (
    <button
      class="link mono"
      title={kernel.full_name}
      onClick={() => onChoose(kernels.indexOf(kernel))}
    >
      <i class={`swatch ${hue(kernels.indexOf(kernel))}`} />
      {kernel.name}
    </button>
  );
  const number = "number mono";
  const extra = "number mono optional";
  return (
    <Table
      label="Kernels"
      rows={kernels}
      highlight={(kernel) => kernels.length > 1 && kernel === kernels[chosen]}
      columns={[
        { title: "Kernel", cell: name },
        { title: "Line", class: extra, cell: ({ line = 0 }) => line || "–" },
        has("time_us") && {
          title: "Time",
          class: "number",
          cell: (kernel) => <Time us={kernel.time_us} />,
        },
        has("launches") && {
          title: "Launches",
          class: extra,
          cell: ({ launches = 0 }) => count(launches),
        },
        has("grid") && { title: "Grid", class: extra, cell: ({ grid }) => shape(grid) },
        has("cluster") && { title: "Cluster", class: extra, cell: ({ cluster }) => shape(cluster) },
        has("block") && { title: "Block", class: extra, cell: ({ block }) => shape(block) },
        { title: "Registers", class: number, cell: ({ registers }) => registers },
        { title: "Spills", class: number, cell: (kernel) => sizeOrNone(kernel.spill_store_bytes) },
        { title: "Stack", class: extra, cell: (kernel) => sizeOrNone(kernel.stack_bytes) },
        {
          title: "Shared",
          class: extra,
          cell: (kernel) => (
            <span
              title={`${size(kernel.static_shared_bytes ?? 0)} static, ${size(kernel.dynamic_shared_bytes ?? 0)} dynamic`}
            >
              {sizeOrNone(sharedBytes(kernel))}
            </span>
          ),
        },
        has("occupancy") && {
          title: "Occupancy",
          class: number,
          cell: ({ occupancy }) => occupancy && percent(occupancy.warps / occupancy.most_warps),
        },
      ]}
    />
  );
}

/** Instances of one template keep their arguments, so that they can be told apart. */
function toldApart(kernels: InspectedKernel[]): InspectedKernel[] {
  return kernels.map((kernel) => {
    const twins = kernels.some((other) => other !== kernel && other.name === kernel.name);
    const templated = /<.{1,40}>$/.exec(kernel.full_name ?? "");
    return twins && templated ? { ...kernel, name: kernel.name + templated[0] } : kernel;
  });
}

function longest(kernels: InspectedKernel[]): number {
  const times = kernels.map(({ time_us = 0 }) => time_us);
  return times.indexOf(Math.max(...times));
}

function Findings({
  inspection,
  result,
  source,
  language = "cuda",
  onLine,
}: ExplanationProps & { inspection: Inspection }) {
  const { roofline, timeline, missing, multiprocessors, architecture } = inspection;
  const kernels = useMemo(() => toldApart(inspection.kernels), [inspection]);
  const [chosen, setChosen] = useState(longest(kernels));
  const [line, setLine] = useState(0);
  const kernel = kernels[chosen];

  function chooseKernel(index: number) {
    setChosen(index);
    setLine(0);
  }

  function followAdvice(to: number) {
    const hasLine = ({ ptx }: InspectedKernel) => ptx?.rows.some((row) => row.line === to);
    if (kernel && !hasLine(kernel) && kernels.some(hasLine)) setChosen(kernels.findIndex(hasLine));
    setLine(to);
    onLine(to);
  }

  return (
    <div class="inspection stack">
      <AdviceList list={result.advice ?? []} onLine={followAdvice} />
      {roofline && <Summary roofline={roofline} />}
      {roofline && roofline.share < NEAR_THE_ROOF && !result.advice?.length && (
        <p class="muted">
          Nothing stands out in its resources or its timeline, so look inside the kernels.
        </p>
      )}
      {roofline && roofline.operations > 0 && roofline.bytes > 0 && (
        <RooflinePlot roofline={roofline} />
      )}
      {timeline && timeline.spans.length > 0 && (
        <TimelinePlot timeline={timeline} kernels={kernels} onKernel={chooseKernel} />
      )}
      {kernel && <Kernels kernels={kernels} chosen={chosen} onChoose={chooseKernel} />}
      {kernel?.occupancy && (
        <div class={hue(chosen)}>
          <OccupancyPanel
            kernel={kernel}
            occupancy={kernel.occupancy}
            multiprocessors={multiprocessors}
          />
        </div>
      )}
      {kernel?.ptx && source && (
        <CodePanel
          key={chosen}
          kernel={kernel}
          source={source}
          written={language}
          architecture={architecture}
          line={line}
          onLine={setLine}
        />
      )}
      {missing.map((text) => (
        <Notice key={text}>{text}</Notice>
      ))}
    </div>
  );
}

export function InspectionView(props: ExplanationProps) {
  const { inspection } = props.result;
  return inspection ? <Findings key={props.id} inspection={inspection} {...props} /> : null;
}
