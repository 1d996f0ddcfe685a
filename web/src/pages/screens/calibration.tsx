// Previews: staff sit the screen as a candidate would, and their best times set the scale.
import { useEffect, useState } from "preact/hooks";
import { screensApi } from "../../api/screens";
import type { CandidateLink, Screen } from "../../api/types";
import { ProblemName } from "../../components/event-fields";
import { Time } from "../../components/labels";
import { Section } from "../../components/page";
import { ErrorNotice, Loaded } from "../../components/states";
import { Table } from "../../components/table";
import { useAction } from "../../lib/async";
import { StatusTable, type Statuses } from "./candidates";

export function scale({ timed, speed_percent }: Screen): string {
  const cases = "the share of its cases passed before one fails";
  if (!timed || speed_percent === 0) return `Each problem scores ${cases}. Speed does not count.`;
  return `${100 - speed_percent}% of each problem's score is ${cases}. ${speed_percent}% is the staff's best time over the candidate's, at most 1, once every case passes.`;
}

export function Calibration(props: { screen: Screen; status: Statuses; onTick: () => void }) {
  const { screen, status, onTick } = props;
  const [link, setLink] = useState<CandidateLink>();
  const { busy, error, run } = useAction();
  // The staff's times change as previews are judged.
  useEffect(onTick, [onTick, status.data]);
  const make = () => run(() => screensApi.preview(screen.id).then(setLink).then(status.reload));
  const staffUs = (slug: string) => screen.calibration?.find((c) => c.problem === slug)?.staff_us;
  return (
    <div class="stack">
      <Section title="The scale" lead={scale(screen)}>
        <Table
          label="Staff times"
          rows={screen.problems ?? []}
          columns={[
            { title: "Problem", cell: (problem) => <ProblemName of={problem} /> },
            screen.timed && {
              title: "Staff's best",
              class: "number",
              cell: ({ slug }) => <Time us={staffUs(slug)} />,
            },
          ]}
        />
      </Section>
      <Section
        title="Preview"
        lead="Sit the screen exactly as a candidate does. The best time of any preview is the staff's; erase a preview to take its times out."
      >
        <div class="row">
          <button disabled={busy} onClick={make}>
            Preview as a candidate
          </button>
          {link && (
            <a class="button primary" href={link.path} target="_blank">
              Open the preview
            </a>
          )}
        </div>
        <ErrorNotice error={error} />
      </Section>
      <Loaded from={status}>
        {({ candidates, now_ms }) => {
          const rows = candidates.filter(({ preview }) => preview);
          return (
            rows.length > 0 && (
              <StatusTable
                label="Previews"
                screen={screen}
                rows={rows}
                nowMs={now_ms}
                onChange={status.reload}
              />
            )
          );
        }}
      </Loaded>
    </div>
  );
}
