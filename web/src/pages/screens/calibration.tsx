// Previews: staff sit the screen as a candidate would, and their best times set the scale.
import { useEffect, useState } from "preact/hooks";
import { screensApi } from "../../api/screens";
import type { CandidateLink, Screen } from "../../api/types";
import { ProblemName } from "../../components/problem-name";
import { Section } from "../../components/page";
import { Score } from "../../components/placing";
import { ErrorNotice, Loaded, Notice } from "../../components/states";
import { Table } from "../../components/table";
import { useAction } from "../../lib/async";
import { StatusTable, type Statuses } from "./candidates";
import { countsSpeed, scoringRule } from "./labels";

export function Calibration(props: { screen: Screen; status: Statuses; onTick: () => void }) {
  const { screen, status, onTick } = props;
  const [link, setLink] = useState<CandidateLink>();
  const { busy, error, run } = useAction();
  // The staff's times change as previews are judged.
  useEffect(onTick, [onTick, status.data]);
  const make = () => run(() => screensApi.preview(screen.id).then(setLink).then(status.reload));
  const figures = (slug: string) => screen.calibration?.find(({ problem }) => problem === slug);
  const manages = screen.power === "manage";
  const hasLater = screen.calibration?.some((row) => row.later_us ?? row.later_cost) ?? false;
  return (
    <div class="stack">
      <Section title="The scale" lead={scoringRule(screen).join(" ")}>
        <Table
          label="Staff times"
          rows={screen.problems ?? []}
          columns={[
            { title: "Problem", cell: (problem) => <ProblemName of={problem} /> },
            { title: "Weight", class: "number", cell: ({ slug }) => screen.weights[slug] },
            countsSpeed(screen) && {
              title: "Staff's best",
              class: "number",
              cell: ({ slug }) => (
                <>
                  {figures(slug)?.par && (
                    <span
                      class="tag"
                      title="No preview has a result, so the problem's par stands in"
                    >
                      par
                    </span>
                  )}
                  {figures(slug)?.par && " "}
                  <Score
                    of={{ time_us: figures(slug)?.staff_us, cost: figures(slug)?.staff_cost }}
                  />
                </>
              ),
            },
            hasLater && {
              title: "Later",
              class: "number",
              cell: ({ slug }) => (
                <Score of={{ time_us: figures(slug)?.later_us, cost: figures(slug)?.later_cost }} />
              ),
            },
          ]}
        />
        {hasLater && (
          <Notice tone="warn">
            <div class="row">
              <span class="grow">
                A preview's result or a par came after candidates had started. That changes no score
                until it is adopted.
              </span>
              {manages && (
                <button
                  disabled={busy}
                  onClick={() =>
                    run(() => screensApi.adoptLaterTimes(screen.id).then(status.reload))
                  }
                >
                  Adopt
                </button>
              )}
            </div>
          </Notice>
        )}
      </Section>
      <Section
        title="Preview"
        lead="Sit the screen exactly as a candidate does. The best result of any preview is the staff's; erase a preview to take its results out. Without one, the problem's par is used."
      >
        <div class="row">
          <button disabled={busy} onClick={make}>
            Preview as a candidate
          </button>
          {manages && (
            <button
              disabled={busy}
              onClick={() => run(() => screensApi.submitSolutions(screen.id).then(status.reload))}
            >
              Submit the problems' own solutions
            </button>
          )}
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
