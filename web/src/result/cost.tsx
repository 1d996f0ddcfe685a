// The emulator's modelled cost, and what makes it up. It is never drawn as a time.
import type { Cost, Submission } from "../api/types";
import { Meter, Stat } from "../components/labels";
import { costText } from "../components/placing";
import { Table } from "../components/table";
import { caseLabel, percent } from "../lib/format";
import { ParRemark, ParStat } from "./par";
import { RankStat, useStanding } from "./standing";

export function ModelledCost({ cost, submission }: { cost: Cost; submission: Submission }) {
  const standing = useStanding(submission);
  const score = standing?.carried_cost ?? cost.units;
  const { parts = [] } = cost;
  return (
    <>
      <dl class="stats">
        <Stat label="Modelled cost" value={costText(cost.units)} detail="Lower is better" />
        {standing?.start?.cost && (
          <Stat
            label="The start"
            value={costText(standing.start.cost)}
            detail="The plain solution"
          />
        )}
        <ParStat score={score} standing={standing} />
        {standing && !submission.copy_of && <RankStat standing={standing} />}
        {standing?.leader_cost && standing.rank > 1 && (
          <Stat label={`Leader, ${standing.leader}`} value={costText(standing.leader_cost)} />
        )}
      </dl>
      <ParRemark submission={submission} score={score} standing={standing} />
      {parts.length > 0 && (
        <Table
          label="What makes up the modelled cost"
          rows={parts}
          columns={[
            { title: "Limited by", class: "tight", cell: ({ name }) => name },
            {
              title: "Length",
              class: "optional untitled",
              cell: ({ share }) => <Meter share={share} />,
            },
            { title: "Share", class: "number mono", cell: ({ share }) => percent(share) },
          ]}
        />
      )}
      <p class="muted small">
        Counted with {caseLabel(cost.case)}
        {cost.ranked_case && `, and scaled to ${caseLabel(cost.ranked_case)}`} on a model of an
        H100.
        {cost.checked_case && ` The largest case that was run is ${caseLabel(cost.checked_case)}.`}
      </p>
    </>
  );
}
