// What staff have decided about one entry, and the buttons with which they do.
import { eventsApi } from "../api/events";
import type { Attempt } from "../api/types";
import { ConfirmButton, Field } from "./form";

export function EntryRemarks({
  of: entry,
}: {
  of: Pick<Attempt, "disqualified_reason" | "rejudged_reason" | "held">;
}) {
  const { disqualified_reason, rejudged_reason, held } = entry;
  return (
    <>
      {disqualified_reason !== undefined && (
        <p class="small">Disqualified: {disqualified_reason}</p>
      )}
      {rejudged_reason && <p class="small muted">Judged again: {rejudged_reason}</p>}
      {held && (
        <p class="small muted">
          The problem has changed. This counts once all its entries are judged again.
        </p>
      )}
    </>
  );
}

interface Props {
  scope: string;
  entry: Attempt;
  onChanged: () => void;
  /** Leads to where the rejudge is previewed and applied. */
  onRejudging: () => void;
}

export function EntryActions({ scope, entry, onChanged, onRejudging }: Props) {
  const { id, status, disqualified_reason } = entry;
  const reason = (
    <Field label="Reason" name="reason" maxLength={500} hint="Its author sees this." />
  );
  return (
    <span class="row unbroken unprinted">
      {status === "done" && (
        <ConfirmButton
          action="Rejudge"
          title={`Judge #${id} again`}
          onSubmit={(field) =>
            eventsApi
              .startRejudge(scope, { submission: id, reason: field("reason") })
              .then(onRejudging)
          }
        >
          <p>You see the new result before it replaces the old.</p>
          {reason}
        </ConfirmButton>
      )}
      {disqualified_reason === undefined ? (
        <ConfirmButton
          danger
          action="Disqualify"
          title={`Disqualify #${id}`}
          onSubmit={(field) => eventsApi.disqualify(id, field("reason")).then(onChanged)}
        >
          {reason}
        </ConfirmButton>
      ) : (
        <ConfirmButton
          action="Reinstate"
          title={`Let #${id} count again?`}
          onSubmit={() => eventsApi.reinstate(id).then(onChanged)}
        />
      )}
    </span>
  );
}
