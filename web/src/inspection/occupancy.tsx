// How many of a kernel's blocks a multiprocessor holds, why no more, and whether its grid fills it.
import type { InspectedKernel, Occupancy, Resource } from "../api/types";
import { count, figure, percent, plural, size } from "../lib/format";
import { Panel, volume } from "./parts";

const WARP_THREADS = 32;

export const sharedBytes = (kernel: InspectedKernel) =>
  (kernel.static_shared_bytes ?? 0) + (kernel.dynamic_shared_bytes ?? 0);

export const RESOURCES: Record<
  Resource,
  { name: string; use: (kernel: InspectedKernel) => string }
> = {
  registers: { name: "Registers", use: ({ registers = 0 }) => `${registers} a thread` },
  shared_memory: { name: "Shared memory", use: (kernel) => `${size(sharedBytes(kernel))} a block` },
  warps: {
    name: "Warp slots",
    use: ({ block }) => `${Math.ceil(volume(block) / WARP_THREADS)} a block`,
  },
  blocks: { name: "Block slots", use: () => "" },
  barriers: { name: "Barriers", use: () => "" },
};

interface Props {
  kernel: InspectedKernel;
  occupancy: Occupancy;
  multiprocessors?: number;
}

function Slots({ occupancy: { blocks, warps, most_warps, waves = 1 } }: Props) {
  const filled = Math.ceil(blocks * Math.min(waves, 1));
  const classOf = (slot: number) => {
    const block = Math.floor(slot / (warps / blocks));
    return slot >= warps ? "" : block >= filled ? "unfilled" : block % 2 ? "on odd" : "on";
  };
  return (
    <figure class="slots">
      <div role="img" aria-label={`${warps} of ${most_warps} warp slots`}>
        {Array.from({ length: most_warps }, (_, slot) => (
          <i key={slot} class={classOf(slot)} />
        ))}
      </div>
      <figcaption>
        One multiprocessor: room for {plural(blocks, "block")} of {plural(warps / blocks, "warp")}
        {filled < blocks && `, and work for ${filled}`}
      </figcaption>
    </figure>
  );
}

function Limits({ kernel, occupancy: { blocks, blocks_allowed } }: Props) {
  const longest = Math.max(blocks_allowed.blocks ?? 0, blocks);
  return (
    <table class="limits">
      <caption>How many blocks each resource has room for. The fewest is the limit.</caption>
      <tbody>
        {(Object.keys(RESOURCES) as Resource[]).map((resource) => {
          const allowed = blocks_allowed[resource];
          return (
            allowed !== undefined && (
              <tr key={resource} class={allowed === blocks ? "binds" : undefined}>
                <th scope="row">
                  {RESOURCES[resource].name} <small>{RESOURCES[resource].use(kernel)}</small>
                </th>
                <td>
                  <i style={{ width: `${Math.min(100, (100 * allowed) / longest)}%` }} />
                </td>
                <td class="number">{plural(allowed, "block")}</td>
              </tr>
            )
          );
        })}
      </tbody>
    </table>
  );
}

function gridSentence({ kernel, occupancy: { waves }, multiprocessors }: Props): string {
  if (waves === undefined || !multiprocessors) return "";
  const blocks = volume(kernel.grid);
  const grid = `The grid of ${plural(blocks, "block")}`;
  if (blocks < multiprocessors) {
    return `${grid} leaves ${count(multiprocessors - blocks)} of the ${multiprocessors} multiprocessors idle.`;
  }
  return waves < 1
    ? `${grid} fills ${percent(waves)} of that room.`
    : `${grid} runs in ${figure(waves)} waves.`;
}

export function OccupancyPanel(props: Props) {
  const { warps, most_warps, limited_by } = props.occupancy;
  const limit =
    warps < most_warps && limited_by
      ? `, limited by ${RESOURCES[limited_by].name.toLowerCase()}`
      : "";
  return (
    <Panel
      title="Occupancy"
      lead={`${warps} of ${most_warps} warps (${percent(warps / most_warps)})${limit}. ${gridSentence(props)}`}
    >
      <div class="occupancy">
        <Slots {...props} />
        <Limits {...props} />
      </div>
    </Panel>
  );
}
