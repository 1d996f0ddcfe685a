// The parts of a workspace, whether for practice, a contest or a screen.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { candidateSecret } from "../../api";
import type { Problem } from "../../api/types";
import { DeviceChoice } from "../../components/device-choice";
import { Icon } from "../../components/icon";
import { lazy } from "../../components/lazy";
import { Split } from "../../components/split";
import { Empty } from "../../components/states";
import { Tabs, chooseTab } from "../../components/tabs";
import { Workbench } from "../../editor/workbench";
import { useDevice } from "../../lib/device";
import { MODIFIER } from "../../lib/format";
import type { Job } from "../../lib/job";
import { LANGUAGES, type Solution } from "../../lib/language";
import { narrowScreen } from "../../lib/media";
import { useQuery, useTitle } from "../../lib/router";
import { useUser } from "../../lib/session";
import { useStore } from "../../lib/store";
import type { Sizes } from "./sizes";

const SizesDialog = lazy(async () => (await import("./sizes")).SizesDialog, null);

interface SolverProps {
  problem: Problem;
  job: Job;
  draft: Solution;
  /** That it is entered in. */
  contest?: number;
  banner?: ComponentChildren;
  /** Offers a choice of device and sizes, and to say why it is slow or wrong. Only practice does. */
  explains?: boolean;
}

export function Solver({ problem, job, draft, contest, banner, explains }: SolverProps) {
  const { text: source, language } = draft;
  const known = useUser() ?? candidateSecret.value;
  const [sizes, setSizes] = useState<Sizes>();
  const [choosing, setChoosing] = useState(false);
  const { device } = useDevice();

  const request = {
    problem: problem.slug,
    language,
    source,
    contest,
    device: explains ? device : undefined,
  };
  const submit = () => job.start({ kind: "submit", ...request });
  const run = (at?: Sizes) => job.start({ kind: "run", ...request, sizes: at });

  const actions = (
    <>
      {explains && <DeviceChoice />}
      <span class={explains ? "joined" : undefined}>
        <button aria-disabled={job.busy} title={`${MODIFIER}+Enter`} onClick={() => run()}>
          <Icon name="play" />
          Run
        </button>
        {explains && (
          <button aria-disabled={job.busy} onClick={() => setChoosing(!job.busy)}>
            <Icon name="down" label="Run at your own sizes" />
          </button>
        )}
      </span>
      <button
        class="primary"
        aria-disabled={job.busy}
        title={`${MODIFIER}+Shift+Enter`}
        onClick={submit}
      >
        <Icon name="send" />
        Submit
      </button>
      {choosing && (
        <SizesDialog
          problem={problem}
          last={sizes}
          onClose={() => setChoosing(false)}
          onRun={(chosen) => {
            setSizes(chosen);
            run(chosen);
          }}
        />
      )}
    </>
  );

  return (
    <Workbench
      fileName={problem.slug + LANGUAGES[language].suffix}
      compile={known ? request : undefined}
      draft={draft}
      job={job}
      onRun={() => run()}
      onSubmit={submit}
      actions={actions}
      banner={banner}
      practice={explains}
      direction="column"
    >
      <Empty icon="play" title="Your result will appear here">
        <p>
          <kbd>{MODIFIER}+Enter</kbd> runs the examples, and shows what you print.
          <br />
          <kbd>{MODIFIER}+Shift+Enter</kbd> submits, to be judged on every case.
        </p>
      </Empty>
    </Workbench>
  );
}

interface PanesProps<Key extends string> {
  title: string;
  tabs: Record<Key | "statement", string>;
  panels: Record<Key | "statement", ComponentChildren>;
  solver: ComponentChildren;
}

export function Panes<Key extends string>({ title, solver, ...props }: PanesProps<Key>) {
  const narrow = useStore(narrowScreen);
  const [wanted, setTab] = useQuery("tab");
  // A phone has room for one pane, so the editor becomes a tab.
  const tabs = narrow ? Object.assign({ statement: "", code: "Code" }, props.tabs) : props.tabs;
  const tab = chooseTab<string>(tabs, wanted);
  const panels: Record<string, ComponentChildren> = { ...props.panels, code: solver };
  useTitle(title);
  const reader = (
    <Tabs<string> label="Problem" tabs={tabs} selected={tab} onSelect={setTab}>
      {panels[tab]}
    </Tabs>
  );

  return (
    <div class="workspace">
      <h1 class="hidden">{title}</h1>
      {narrow ? (
        reader
      ) : (
        <Split name="statement" direction="row" initialPercent={40}>
          {reader}
          {solver}
        </Split>
      )}
    </div>
  );
}
