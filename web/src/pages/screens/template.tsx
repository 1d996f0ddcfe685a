import { useState } from "preact/hooks";
import { api } from "../../api";
import type { Screen } from "../../api/types";
import { MINUTE_MS } from "../../components/countdown";
import { EventFields, onlyEdited, readEventFields } from "../../components/event-fields";
import { Check, Field, Form, type Fields } from "../../components/form";
import { Choice } from "../../components/textarea";
import { useResource } from "../../lib/async";

interface Props {
  action: string;
  screen?: Screen;
  /** `screen` is only what the fields start as. */
  isNew?: boolean;
  /** A candidate has started. */
  locked?: boolean;
  onSave: (settings: object) => Promise<unknown>;
}

function NumberField(props: {
  label: string;
  name: string;
  hint: string;
  range: [number, number];
  value: number;
}) {
  const { range, value, ...field } = props;
  return <Field type="number" min={range[0]} max={range[1]} defaultValue={value} {...field} />;
}

export function TemplateForm({ action, screen: latest, isNew, locked, onSave }: Props) {
  const [screen] = useState(latest);
  const practice = useResource(api.problems).data?.problems ?? [];
  const [warmUp, setWarmUp] = useState(screen?.warm_up ?? "");
  const [blind, setBlind] = useState(screen?.blind ?? false);
  const [hints, setHints] = useState(screen?.hints ?? true);

  function save(field: Fields) {
    const shared = readEventFields(field);
    const weights = shared.problems.map((slug) => [slug, Number(field(`weight ${slug}`))] as const);
    const settings = {
      ...shared,
      weights: Object.fromEntries(weights),
      hints,
      duration_ms: Number(field("minutes")) * MINUTE_MS,
      speed_percent: Number(field("speed")),
      link_days: Number(field("link")),
      retention_days: Number(field("retention")),
      warm_up: warmUp,
      blind,
    };
    return onSave(isNew ? settings : onlyEdited(settings, screen));
  }

  return (
    <Form action={action} onSubmit={save}>
      <EventFields event={screen} locked={locked} weights={screen?.weights ?? {}} />
      <div class="fields">
        <NumberField
          label="Minutes"
          name="minutes"
          hint="Each candidate starts their own clock."
          range={[1, 7 * 24 * 60]}
          value={screen ? Math.round(screen.duration_ms / MINUTE_MS) : 90}
        />
        <NumberField
          label="Percent for speed"
          name="speed"
          hint="On the emulator, the modelled cost stands for speed."
          range={[0, 100]}
          value={screen?.speed_percent ?? 40}
        />
        <NumberField
          label="Days to start"
          name="link"
          hint="Then an unused link expires."
          range={[1, 365]}
          value={screen?.link_days ?? 14}
        />
        <NumberField
          label="Days of retention"
          name="retention"
          hint="Then a candidate and their work are erased."
          range={[1, 3650]}
          value={screen?.retention_days ?? 180}
        />
      </div>
      <Choice
        label="Warm-up"
        hint="A practice problem, to try the editor and the judge before the clock starts."
        value={warmUp}
        options={[["", "None"], ...practice.map(({ slug, title }) => [slug, title] as const)]}
        onChange={({ currentTarget }) => setWarmUp(currentTarget.value)}
      />
      <Check label="Show candidates the problems' hints" on={hints} onChange={setHints} />
      <Check label="Never show names to reviewers" on={blind} onChange={setBlind} />
    </Form>
  );
}
