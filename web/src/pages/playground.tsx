import { useState } from "preact/hooks";
import deviceProperties from "../../examples/device-properties.cu";
import hello from "../../examples/hello.cu";
import managedMemory from "../../examples/managed-memory.cu";
import reduction from "../../examples/reduction.cu";
import streams from "../../examples/streams.cu";
import { api } from "../api";
import type { Options, Share } from "../api/types";
import { DeviceChoice } from "../components/device-choice";
import { Check, Copyable, Dialog, Select } from "../components/form";
import { Icon } from "../components/icon";
import { Empty, Loaded } from "../components/states";
import { Workbench } from "../editor/workbench";
import { useResource } from "../lib/async";
import { useDevice } from "../lib/device";
import { useDraft } from "../lib/draft";
import { MODIFIER } from "../lib/format";
import { useJob } from "../lib/job";
import { navigate, paths, useQuery, useTitle } from "../lib/router";
import { useUser } from "../lib/session";

const EXAMPLES = [
  { name: "hello", title: "Hello from the device", source: hello },
  { name: "managed-memory", title: "Vector add in managed memory", source: managedMemory },
  { name: "streams", title: "Streams and events", source: streams },
  { name: "device-properties", title: "Device properties", source: deviceProperties },
  { name: "reduction", title: "Reduction in shared memory", source: reduction },
] as const;

/** Where a program came from. Each origin has its own draft, so opening one overwrites no other. */
interface Origin extends Share {
  name: string;
  title: string;
}

// As a shell reads them: spaces part arguments, except inside quotes.
function splitArguments(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

function joinArguments(words: string[] = []): string {
  const quoted = (word: string) =>
    word
      .split('"')
      .map((part) => part && `"${part}"`)
      .join(`'"'`) || '""';
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : quoted(word))).join(" ");
}

function useSwitch(name: string, initial = false): [boolean, (on: boolean) => void] {
  const { text, edit } = useDraft(name, String(initial));
  return [text === "true", (on) => edit(String(on))];
}

function ShareDialog({ share, onClose }: { share: Share; onClose: () => void }) {
  return (
    <Dialog title="Share this program" onClose={onClose}>
      <Loaded from={useResource(api.createShare, share)}>
        {({ code }) => (
          <div class="stack">
            <p>Anybody with this link can read the program as it is now, and its switches.</p>
            <Copyable label="Link" text={`${location.origin}/playground?share=${code}`} />
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

function Program({ origin }: { origin: Origin }) {
  const user = useUser();
  const job = useJob();
  const { device } = useDevice();
  const draft = useDraft(`play/${origin.name}`, origin.source);
  const source = draft.text;
  const { text: line, edit: setLine } = useDraft(
    `arguments/${origin.name}`,
    joinArguments(origin.options?.arguments),
  );
  const [fastMath, setFastMath] = useSwitch(`fast-math/${origin.name}`, origin.options?.fast_math);
  const [debug, setDebug] = useSwitch(`debug/${origin.name}`, origin.options?.debug);
  const [shared, setShared] = useState<Share>();
  const options: Options = { arguments: splitArguments(line), fast_math: fastMath, debug };
  const run = () => job.start({ kind: "play", source, device, ...options });
  const isExample = EXAMPLES.some(({ name }) => name === origin.name);

  const settings = (
    <div class="toolbar">
      <Select
        label="Example"
        value={origin.name}
        options={[...(isExample ? [] : [origin]), ...EXAMPLES].map((o) => [o.name, o.title])}
        onChange={(name) => navigate(`/playground?example=${name}`)}
      />
      <input
        class="mono"
        aria-label="Arguments"
        placeholder="Arguments"
        value={line}
        onInput={(event) => setLine(event.currentTarget.value)}
      />
      <Check label="Fast math" on={fastMath} onChange={setFastMath} />
      <Check label="Debug (-G)" on={debug} onChange={setDebug} />
      <DeviceChoice />
    </div>
  );
  const actions = (
    <>
      <button onClick={() => (user ? setShared({ source, options }) : navigate(paths.signIn()))}>
        <Icon name="link" />
        Share
      </button>
      <button class="primary" aria-disabled={job.busy} title={`${MODIFIER}+Enter`} onClick={run}>
        <Icon name="play" />
        Run
      </button>
      {shared && <ShareDialog share={shared} onClose={() => setShared(undefined)} />}
    </>
  );

  return (
    <Workbench
      fileName={`${isExample ? origin.name : "main"}.cu`}
      draft={draft}
      job={job}
      onRun={run}
      actions={actions}
      banner={settings}
      direction="row"
    >
      <Empty icon="play" title="Output will appear here">
        <p>
          Write a whole program, with a <code>main</code>. <kbd>{MODIFIER}+Enter</kbd> runs it.
        </p>
      </Empty>
    </Workbench>
  );
}

async function loadOrigin(example: string, code: string, submission: string): Promise<Origin> {
  if (code) {
    const share = await api.share(code);
    return { ...share, name: `share/${code}`, title: `Shared by ${share.user}` };
  }
  if (submission) {
    const { id, source = "", options } = await api.submission(submission);
    return { source, options, name: `run/${id}`, title: `From run #${id}` };
  }
  return EXAMPLES.find(({ name }) => name === example) ?? EXAMPLES[0];
}

export function PlaygroundPage() {
  const [example] = useQuery("example");
  const [code] = useQuery("share");
  const [submission] = useQuery("from");
  useTitle("Playground");
  return (
    <div class="workspace">
      <h1 class="hidden">Playground</h1>
      <Loaded from={useResource(loadOrigin, example, code, submission)}>
        {(origin) => <Program key={origin.name} origin={origin} />}
      </Loaded>
    </div>
  );
}
