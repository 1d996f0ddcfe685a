// How much of their quota a person has used, and the ways to make room.
import { useCallback } from "preact/hooks";
import { api } from "../api";
import type { StoragePart } from "../api/types";
import { useInterval, useResource } from "../lib/async";
import { plural, size } from "../lib/format";
import { ConfirmButton } from "./form";
import { Meter } from "./labels";
import { Section } from "./page";
import { Loaded } from "./states";

const REFRESH_MS = 1000;
const STAYS = "Whatever is on a board or in a contest stays.";
const PARTS: [StoragePart, string, string][] = [
  ["runs", "Delete runs", `Your runs, analyses, profiles and cancelled jobs go. ${STAYS}`],
  ["unranked", "Delete all unranked", `Your runs go, and the submissions that failed. ${STAYS}`],
  ["shares", "Delete share links", "Every link to a program that you shared stops working."],
];

export function OwnStorage() {
  const storage = useResource(api.storage);
  const { data, reload } = storage;
  const deleting = data?.deleting;
  useInterval(
    useCallback(() => deleting && reload(), [deleting, reload]),
    REFRESH_MS,
  );
  const days = data?.keep_runs_days;
  return (
    <Section
      title="Storage"
      lead={days ? `Runs and cancelled jobs are deleted after ${plural(days, "day")}.` : undefined}
    >
      <Loaded from={storage}>
        {({ stored_bytes, quota_bytes }) => (
          <>
            <p>
              You use {size(stored_bytes)} of {size(quota_bytes)}.{deleting && " Still deleting…"}
            </p>
            <Meter share={stored_bytes / quota_bytes} />
          </>
        )}
      </Loaded>
      <div class="row">
        {PARTS.map(([part, action, what]) => (
          <ConfirmButton
            key={part}
            danger
            action={action}
            title={`${action}?`}
            onSubmit={() => api.deleteStored(part).then(reload)}
          >
            <p>{what} This cannot be undone.</p>
          </ConfirmButton>
        ))}
      </div>
    </Section>
  );
}
