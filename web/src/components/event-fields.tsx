// The settings that a contest and a hiring screen both have.
import { useState } from "preact/hooks";
import { eventsApi } from "../api/events";
import type { Event, EventProblem } from "../api/types";
import { useResource } from "../lib/async";
import { useSession } from "../lib/session";
import { Field, Search, type Fields } from "./form";
import { Icon } from "./icon";
import { Loaded } from "./states";
import { Choice, TextArea } from "./textarea";

const MAX_PROBLEMS = 26;

export const problemLetter = (index: number) => String.fromCharCode(65 + index);

export function ProblemName({ of: problem }: { of: EventProblem }) {
  return (
    <span class="grow">
      {problem.title} {problem.private && <span class="tag">private</span>}
    </span>
  );
}

function Catalogue(props: { chosen: EventProblem[]; onToggle: (problem: EventProblem) => void }) {
  const { chosen, onToggle } = props;
  const [search, setSearch] = useState("");
  const matches = (problem: EventProblem) =>
    `${problem.title} ${problem.slug} ${problem.private ? "private" : ""}`
      .toLowerCase()
      .includes(search.trim().toLowerCase());

  function list(problems: EventProblem[]) {
    if (problems.length === 0) return <p class="muted">No problem has such a name.</p>;
    return problems.map((problem) => {
      const on = chosen.some(({ slug }) => slug === problem.slug);
      return (
        <label key={problem.slug} class="check">
          <input
            type="checkbox"
            checked={on}
            disabled={!on && chosen.length === MAX_PROBLEMS}
            onChange={() => onToggle(problem)}
          />
          <ProblemName of={problem} />
        </label>
      );
    });
  }

  return (
    // Enter in the search box must not send the form.
    <div class="stack" onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}>
      <Search label="Search problems" value={search} onChange={setSearch} />
      <div class="picker">
        <Loaded from={useResource(eventsApi.problems)}>
          {({ problems }) => list(problems.filter(matches))}
        </Loaded>
      </div>
    </div>
  );
}

function ProblemPicker({ initial, locked }: { initial: EventProblem[]; locked: boolean }) {
  const [chosen, setChosen] = useState(initial);
  const without = (problem: EventProblem) => chosen.filter(({ slug }) => slug !== problem.slug);

  function toggle(problem: EventProblem) {
    const others = without(problem);
    setChosen(others.length < chosen.length ? others : [...chosen, problem]);
  }

  function lower(problem: EventProblem, index: number) {
    const others = without(problem);
    others.splice(index + 1, 0, problem);
    setChosen(others);
  }

  return (
    <div class="field" role="group" aria-label="Problems">
      <label>Problems</label>
      <input type="hidden" name="problems" value={chosen.map(({ slug }) => slug).join(" ")} />
      {chosen.map((problem, index) => (
        <div key={problem.slug} class="row">
          <span class="mono muted">{problemLetter(index)}</span>
          <ProblemName of={problem} />
          {!locked && (
            <span>
              <button
                type="button"
                class="quiet"
                aria-disabled={index === chosen.length - 1}
                onClick={() => lower(problem, index)}
              >
                <Icon name="down" label={`Move ${problem.title} down`} />
              </button>
              <button type="button" class="quiet" onClick={() => toggle(problem)}>
                <Icon name="cross" label={`Remove ${problem.title}`} />
              </button>
            </span>
          )}
        </div>
      ))}
      {!locked && <Catalogue chosen={chosen} onToggle={toggle} />}
    </div>
  );
}

interface Props {
  /** The one being changed. */
  event?: Event;
  /** It has begun, so its device and problems are fixed. */
  locked?: boolean;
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
      <ProblemPicker initial={event?.problems ?? []} locked={locked} />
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
  return {
    title: field("title").trim(),
    description: field("description"),
    device: field("device"),
    problems,
    staff: words("staff"),
  };
}

/** Leaves out what is as the form first showed it, which another organiser may have changed since. */
export function onlyEdited<Settings extends object>(settings: Settings, shown?: Event) {
  if (!shown) return settings;
  const before: Record<string, unknown> = {
    ...shown,
    problems: shown.problems?.map(({ slug }) => slug),
  };
  const edited = ([name, value]: [string, unknown]) =>
    JSON.stringify(value) !== JSON.stringify(before[name] ?? "");
  return Object.fromEntries(Object.entries(settings).filter(edited)) as Partial<Settings>;
}
