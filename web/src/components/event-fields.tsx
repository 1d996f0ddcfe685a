// The settings that a contest and a hiring screen both have.
import { useState } from "preact/hooks";
import type { Event, Language, Weights } from "../api/types";
import { LANGUAGES } from "../lib/language";
import { useSession } from "../lib/session";
import { Check, Field, type Fields } from "./form";
import { ProblemPicker } from "./problem-picker";
import { Choice, TextArea } from "./textarea";

interface Props {
  /** The one being changed or copied. */
  event?: Event;
  /** It has begun, so its device, languages and problems are fixed. */
  locked?: boolean;
  weights?: Weights;
  onDevice?: (device: string) => void;
}

function DeviceChoice({ event, locked, onDevice }: Props) {
  const known = [event?.device, ...useSession().site.judges.map(({ device }) => device)];
  const devices = [...new Set(known)].filter((name) => name !== undefined);
  // The emulator is never the default: it counts only where somebody chose it.
  const [device, setDevice] = useState(
    event?.device ?? devices.find((name) => name !== "emulator") ?? "",
  );
  const named = (name: string) => (name === "emulator" ? "Emulator (measures no time)" : name);
  return (
    <>
      <input type="hidden" name="device" value={device} />
      <Choice
        label="Device"
        hint={devices.length > 0 ? "Every entry is judged on it." : "No judge has started yet."}
        required
        disabled={locked}
        value={device}
        options={[["", "Choose…"], ...devices.map((name) => [name, named(name)] as const)]}
        onChange={({ currentTarget: { value } }) => {
          setDevice(value);
          onDevice?.(value);
        }}
      />
    </>
  );
}

/** On a site with one language, it only keeps what the event has. */
function LanguageChoice({ event, locked }: Props) {
  const known = useSession().site.judges.flatMap(({ languages = [] }) => languages);
  const [chosen, choose] = useState<Language[]>(event?.languages ?? ["cuda"]);
  const offered = (Object.keys(LANGUAGES) as Language[]).filter((language) =>
    ["cuda", ...known, ...(event?.languages ?? [])].includes(language),
  );
  const toggle = (language: Language, on: boolean) =>
    choose(offered.filter((each) => (each === language ? on : chosen.includes(each))));
  return (
    <>
      <input type="hidden" name="languages" value={chosen.join(" ")} />
      {offered.length > 1 && (
        <fieldset class="field plain" aria-label="Languages" disabled={locked}>
          <label>Languages</label>
          <div class="row">
            {offered.map((language) => (
              <Check
                key={language}
                label={LANGUAGES[language].title}
                on={chosen.includes(language)}
                onChange={(on) => toggle(language, on)}
              />
            ))}
          </div>
          <small>Entries in all of them are ranked together.</small>
        </fieldset>
      )}
    </>
  );
}

export function EventFields(props: Props) {
  const { event, locked = false } = props;
  return (
    <>
      <Field label="Title" name="title" maxLength={200} defaultValue={event?.title} />
      <TextArea
        label="Description"
        name="description"
        hint="Markdown. It can be read before the start."
        defaultValue={event?.description}
      />
      <DeviceChoice {...props} />
      <LanguageChoice {...props} />
      <ProblemPicker initial={event?.problems ?? []} locked={locked} weights={props.weights} />
      <label class="check">
        <input type="checkbox" name="causes" defaultChecked={event?.causes} />
        Show the cause and the line of a rejection, and warn of races
      </label>
      <Field
        label="Staff"
        name="staff"
        required={false}
        hint="Names of other organisers, who can manage it, and of reviewers, who can only look."
        defaultValue={event?.staff?.join(", ")}
      />
    </>
  );
}

export function readEventFields(field: Fields) {
  const words = (name: string) => field(name).match(/[^\s,;]+/g) ?? [];
  const problems = words("problems");
  if (problems.length === 0) throw new Error("Choose at least one problem.");
  const languages = words("languages") as Language[];
  if (languages.length === 0) throw new Error("Choose at least one language.");
  return {
    title: field("title").trim(),
    description: field("description"),
    device: field("device"),
    languages,
    problems,
    staff: words("staff"),
    causes: field("causes") !== "",
  };
}

/** What a new event starts from, to be like this one. */
export function copyOf<Copied extends Event>(event: Copied, userName?: string): Copied {
  const staff = [event.owner, ...(event.staff ?? [])].filter((name) => name && name !== userName);
  return { ...event, title: `${event.title} (copy)`, staff: [...new Set(staff)] };
}

/** As JSON, with the members of an object sorted. */
const inOrder = (value: unknown) =>
  JSON.stringify(value, value instanceof Object ? Object.keys(value).sort() : undefined);

/** Leaves out what is as the form first showed it, which another organiser may have changed since. */
export function onlyEdited<Settings extends object>(settings: Settings, shown?: Event) {
  if (!shown) return settings;
  const before: Record<string, unknown> = {
    ...shown,
    problems: shown.problems?.map(({ slug }) => slug),
  };
  const edited = ([name, value]: [string, unknown]) =>
    inOrder(value) !== inOrder(before[name] ?? "");
  return Object.fromEntries(Object.entries(settings).filter(edited)) as Partial<Settings>;
}
