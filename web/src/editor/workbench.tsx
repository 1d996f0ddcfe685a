// An editor with its toolbar, and the pane for its results. A problem and the playground share it.
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { candidateSecret } from "../api";
import type { CompilationRequest, Diagnostic } from "../api/types";
import { Select } from "../components/form";
import { Icon, type IconName } from "../components/icon";
import { Status } from "../components/labels";
import { lazy } from "../components/lazy";
import { Split } from "../components/split";
import { ErrorNotice, Notice } from "../components/states";
import type { Explained } from "../explain/kinds";
import { useAction } from "../lib/async";
import type { Draft } from "../lib/draft";
import type { Job } from "../lib/job";
import { languageOptions, type Solution } from "../lib/language";
import { paths } from "../lib/router";
import { useLapsedName, useSession } from "../lib/session";
import { storageWorks } from "../lib/storage";
import { useStore } from "../lib/store";
import { JobPane } from "../result/pane";
import { useCompilation } from "./compile";
import { Editor, marksOf, type EditorHandle } from "./editor";
import { useShortcuts, useVim } from "./shortcuts";

const KeysDialog = lazy(async () => (await import("./keys")).KeysDialog, null);
const DraftsDialog = lazy(async () => (await import("./drafts")).DraftsDialog, null);

interface Props {
  fileName: string;
  /** A problem's has a language. */
  draft: Draft & Partial<Solution>;
  /** What to send when typing pauses. */
  compile?: CompilationRequest;
  job: Job;
  onRun: () => void;
  onSubmit?: () => void;
  actions: ComponentChildren;
  /** Stands between the toolbar and the editor. */
  banner?: ComponentChildren;
  direction: "row" | "column";
  /** Its results offer Why? and what to do next. */
  practice?: boolean;
  /** Fills the result's pane until there is a job. */
  children: ComponentChildren;
}

function Tool(props: { icon: IconName; label: string; onClick: () => void }) {
  return (
    <button class={`quiet tool-${props.icon}`} onClick={props.onClick}>
      <Icon name={props.icon} label={props.label} />
    </button>
  );
}

function Toolbar(props: Props & { onFile: (file?: File) => void; onDownload: () => void }) {
  const { fileName, draft } = props;
  const { language, languages = [], choose } = draft;
  const picker = useRef<HTMLInputElement>(null);
  const [showKeys, setShowKeys] = useState(false);
  const [showDrafts, setShowDrafts] = useState(false);
  const saves = useStore(storageWorks);
  return (
    <div class="toolbar">
      <span class="file grow">
        <span class="mono">{fileName}</span>
        {saves && draft.text !== draft.starter && <span class="muted">Draft saved</span>}
      </span>
      {!saves && (
        <Status icon="warning" tone="warn">
          This browser is not saving drafts
        </Status>
      )}
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ currentTarget }) => {
          props.onFile(currentTarget.files?.[0]);
          currentTarget.value = "";
        }}
      />
      <span class="tools">
        <Tool icon="upload" label="Open a file" onClick={() => picker.current?.click()} />
        <Tool icon="download" label="Download" onClick={props.onDownload} />
        <Tool icon="reset" label="Start again" onClick={() => draft.replace(draft.starter)} />
        {draft.history && (
          <Tool icon="clock" label="Earlier drafts" onClick={() => setShowDrafts(true)} />
        )}
        <Tool icon="keyboard" label="Keys" onClick={() => setShowKeys(true)} />
      </span>
      {language && choose && languages.length > 1 && (
        <Select
          label="Language"
          value={language}
          options={languageOptions(languages)}
          onChange={choose}
        />
      )}
      {props.actions}
      {showDrafts && <DraftsDialog draft={draft} onClose={() => setShowDrafts(false)} />}
      {showKeys && <KeysDialog submits={!!props.onSubmit} onClose={() => setShowKeys(false)} />}
    </div>
  );
}

function Replaced({ draft: { text, replaced, replace, forgetReplaced } }: { draft: Draft }) {
  if (replaced === null || replaced === text) return null;
  return (
    <Notice>
      <div class="row">
        <span class="grow">This replaced your draft.</span>
        <button class="link" onClick={() => replace(replaced)}>
          Bring it back
        </button>
        <button class="link" onClick={forgetReplaced}>
          Dismiss
        </button>
      </div>
    </Notice>
  );
}

function Lapsed() {
  if (!useLapsedName() || candidateSecret.value) return null;
  return (
    <Notice tone="warn">
      <p>
        Your sign-in has ended, and your code is kept. <a href={paths.signIn()}>Sign in again</a> to
        run it.
      </p>
    </Notice>
  );
}

export function Workbench(props: Props) {
  const { draft, job, direction } = props;
  const { site } = useSession();
  const editor = useRef<EditorHandle>(null);
  const [vim] = useVim();
  const opening = useAction();
  useShortcuts(props);

  const [explained, setExplained] = useState<Explained>();
  const submission = job.followed.data;
  // Marks fit only the text that was judged. Once they are placed, the editor moves them with edits.
  const judged = useMemo(
    () =>
      submission?.source === draft.text && submission.result
        ? { ...submission.result, ...explained }
        : undefined,
    // eslint-disable-next-line react-hooks/exhaustive-deps -- an edit must not place them again
    [submission, explained],
  );
  const [typed, setTyped] = useState(false);
  const isNew = typed && !job.busy && draft.text.trim() && submission?.source !== draft.text;
  const compilation = useCompilation(isNew ? props.compile : undefined);
  // Whichever came last is shown.
  const [marks, setMarks] = useState<Diagnostic[]>();
  useEffect(() => setMarks(compilation?.diagnostics), [compilation]);
  useEffect(() => setMarks(marksOf(judged)), [judged]);

  function edit(text: string, pasted: boolean) {
    setTyped(true);
    draft.edit(text, pasted);
  }

  function open(file?: File) {
    if (!file) return;
    setTyped(true);
    opening.run(async () => (await import("./files")).openFile(draft, file, site.max_source_bytes));
  }

  const download = () =>
    opening.run(async () => (await import("./files")).download(props.fileName, draft.text));

  function onDrop(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    open(event.dataTransfer.files[0]);
  }

  const row = direction === "row";
  return (
    <Split name={row ? "program" : "editor"} direction={direction} initialPercent={row ? 60 : 56}>
      <section class="bench" aria-label="Editor" onDragOver={onDrop} onDropCapture={onDrop}>
        <Toolbar {...props} onFile={open} onDownload={download} />
        {props.banner}
        <ErrorNotice error={opening.error} />
        <Lapsed />
        <Replaced draft={draft} />
        <Editor
          label="Source"
          value={draft.text}
          language={draft.language}
          onChange={edit}
          diagnostics={marks}
          analysis={judged?.analysis}
          vim={vim}
          handle={editor}
        />
      </section>
      <JobPane
        job={job}
        onExplained={props.practice ? setExplained : undefined}
        onLine={(line) => editor.current?.goToLine(line)}
      >
        {props.children}
      </JobPane>
    </Split>
  );
}
