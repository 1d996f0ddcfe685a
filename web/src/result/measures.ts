// The analyser's counts in words, for the table and for the editor's heat strip.
import type { LineCounts } from "../api/types";
import { count } from "../lib/format";

const against = (actual: number, ideal: number) =>
  actual > ideal ? `${count(actual)} (${(actual / ideal).toFixed(1)}× ideal)` : count(actual);

export const MEASURES: { title: string; of: (line: LineCounts) => string | undefined }[] = [
  { title: "Sectors loaded", of: ({ loads }) => loads && against(loads.sectors, loads.ideal) },
  { title: "Sectors stored", of: ({ stores }) => stores && against(stores.sectors, stores.ideal) },
  {
    title: "Shared memory passes",
    of: ({ shared }) => shared && against(shared.wavefronts, shared.ideal),
  },
  {
    title: "Divergent branches",
    of: ({ branches }) =>
      branches?.divergent
        ? `${count(branches.divergent)} of ${count(branches.executed)}`
        : undefined,
  },
];
