import type { OwnProblemSummary } from "../../api/types";
import { Status } from "../../components/labels";

/** How the draft stands to what the site serves. */
export function Standing({ of: { revision, unpublished, withdrawn } }: { of: OwnProblemSummary }) {
  if (!revision || withdrawn) {
    return (
      <Status icon="circle" tone="plain">
        {withdrawn ? "Withdrawn" : "Not published"}
      </Status>
    );
  }
  return (
    <Status icon={unpublished ? "half" : "check"} tone={unpublished ? "warn" : "good"}>
      {unpublished ? `Changed since revision ${revision}` : `Published as revision ${revision}`}
    </Status>
  );
}
