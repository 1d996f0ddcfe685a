import { authoringApi } from "../../api/authoring";
import type { SkippedPackage } from "../../api/types";
import { Notice } from "../../components/states";
import { useResource } from "../../lib/async";

export function SkippedPackages({ skipped }: { skipped: SkippedPackage[] }) {
  return (
    <>
      {skipped.map(({ slug, reason }) => (
        <Notice key={slug + reason} tone="warn">
          The package <code>{slug}</code> was skipped when the server started: {reason}
        </Notice>
      ))}
    </>
  );
}

export function SkippedWarning() {
  return <SkippedPackages skipped={useResource(authoringApi.list).data?.skipped ?? []} />;
}
