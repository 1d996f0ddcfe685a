import { useState } from "preact/hooks";
import { api } from "../../api";
import type { Settings } from "../../api/types";
import { Field, Form } from "../../components/form";
import { Stat } from "../../components/labels";
import { Section } from "../../components/page";
import { Loaded, Notice } from "../../components/states";
import { useInterval, useResource } from "../../lib/async";
import { size } from "../../lib/format";

const REFRESH_MS = 3000;

function useDisk() {
  const disk = useResource(api.disk);
  useInterval(disk.reload, REFRESH_MS);
  return disk;
}

export function DiskWarning() {
  return useDisk().data?.full ? (
    <Notice tone="bad">
      The disk is full, so submissions are refused. Make room on it, or under People choose “Most
      stored first” and delete what you can.
    </Notice>
  ) : null;
}

function Limits({ first }: { first: Settings }) {
  const [saved, setSaved] = useState<Settings>();
  const { quota_mib, keep_runs_days } = saved ?? first;
  return (
    <>
      <Form
        key={`${quota_mib} ${keep_runs_days}`}
        action="Save"
        onSubmit={(field) =>
          api
            .changeSettings({
              quota_mib: Number(field("quota")),
              keep_runs_days: Number(field("days")),
            })
            .then(setSaved)
        }
      >
        <Field
          label="Quota of each account, in MiB"
          name="quota"
          type="number"
          min={1}
          defaultValue={String(quota_mib)}
        />
        <Field
          label="Days to keep runs and cancelled jobs"
          name="days"
          type="number"
          min={0}
          defaultValue={String(keep_runs_days)}
          hint="0 keeps them for ever. Those of contests and screens always stay."
        />
      </Form>
      {saved && <Notice tone="good">Saved.</Notice>}
    </>
  );
}

export function Storage() {
  const disk = useDisk();
  const settings = useResource(api.settings);
  return (
    <Section title="Storage" lead="Under People, you can give an account a quota of its own.">
      <Loaded from={disk}>
        {({ database_bytes, free_bytes, deleting }) => (
          <dl class="stats">
            <Stat
              label="Database"
              value={size(database_bytes)}
              detail={deleting ? "still deleting" : undefined}
            />
            <Stat label="Free on its disk" value={size(free_bytes)} />
          </dl>
        )}
      </Loaded>
      <Loaded from={settings}>{(first) => <Limits first={first} />}</Loaded>
    </Section>
  );
}
