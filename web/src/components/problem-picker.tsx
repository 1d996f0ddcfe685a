// Choosing the problems of a contest or a screen, their order, and in a screen their weights.
import { useState } from "preact/hooks";
import { api } from "../api";
import { eventsApi } from "../api/events";
import type { EventProblem, Replies, Weights } from "../api/types";
import { useResource } from "../lib/async";
import { adoptStyles } from "../lib/styles";
import { Dialog, Search } from "./form";
import { Icon } from "./icon";
import { Difficulty } from "./labels";
import { lazy } from "./lazy";
import { ProblemName, problemLetter } from "./problem-name";
import styles from "./problem-picker.lazy.css";
import { Loaded } from "./states";

adoptStyles(styles);

const Statement = lazy(async () => (await import("../pages/problem/statement")).Statement);

type Listed = Replies["GET /organiser/problems"]["problems"][number];

const MAX_PROBLEMS = 26;

function StatementDialog({ problem, onClose }: { problem: EventProblem; onClose: () => void }) {
  return (
    <Dialog title="Statement" onClose={onClose}>
      <Loaded from={useResource(api.problem, problem.slug)}>
        {(whole) => <Statement problem={{ ...whole, tags: [], progress: undefined }} />}
      </Loaded>
    </Dialog>
  );
}

function Catalogue(props: { chosen: EventProblem[]; onToggle: (problem: EventProblem) => void }) {
  const { chosen, onToggle } = props;
  const [search, setSearch] = useState("");
  const [reading, read] = useState<EventProblem>();
  const matches = (problem: Listed) =>
    `${problem.title} ${problem.slug} ${problem.difficulty} ${problem.tags.join(" ")} ${problem.private ? "private" : ""}`
      .toLowerCase()
      .includes(search.trim().toLowerCase());

  function list(problems: Listed[]) {
    if (problems.length === 0)
      return <p class="muted">No problem has such a name, tag or difficulty.</p>;
    return problems.map((problem) => {
      const on = chosen.some(({ slug }) => slug === problem.slug);
      return (
        <div key={problem.slug}>
          <label class="check">
            <input
              type="checkbox"
              checked={on}
              disabled={!on && chosen.length === MAX_PROBLEMS}
              onChange={() => onToggle(problem)}
            />
            <ProblemName of={problem} />
          </label>
          <span class="muted small tags">{problem.tags.join(", ")}</span>
          <Difficulty level={problem.difficulty} />
          <button
            type="button"
            class="link"
            aria-label={`Read ${problem.title}`}
            onClick={() => read(problem)}
          >
            Read
          </button>
        </div>
      );
    });
  }

  return (
    <div class="stack">
      {/* Enter in the search box must not send the form. */}
      <div class="stack" onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}>
        <Search label="Search problems" value={search} onChange={setSearch} />
      </div>
      <div class="picker">
        <Loaded from={useResource(eventsApi.problems)}>
          {({ problems }) => list(problems.filter(matches))}
        </Loaded>
      </div>
      {reading && <StatementDialog problem={reading} onClose={() => read(undefined)} />}
    </div>
  );
}

/** With `weights`, each problem has a field named "weight SLUG". */
export function ProblemPicker(props: {
  initial: EventProblem[];
  locked: boolean;
  weights?: Weights;
}) {
  const { initial, locked, weights } = props;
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
          {weights && (
            <label class="row muted weight">
              Weight
              <input
                type="number"
                required
                min={1}
                max={100}
                name={`weight ${problem.slug}`}
                aria-label={`Weight of ${problem.title}`}
                defaultValue={weights[problem.slug] ?? 1}
              />
            </label>
          )}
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
