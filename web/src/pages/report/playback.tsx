import { useEffect, useRef, useState } from "preact/hooks";
import { screensApi } from "../../api/screens";
import { clockText } from "../../components/countdown";
import { Select } from "../../components/form";
import { Icon } from "../../components/icon";
import { Listing, linesOf } from "../../components/listing";
import { Notice } from "../../components/states";
import { Table } from "../../components/table";
import { count, percent, plural } from "../../lib/format";
import { Replay, type Step } from "./replay";

const FRAME_MS = 100;
const ORIGINS = { outside: "From outside", own: "From their editor", unrecorded: "Not recorded" };

interface Position {
  replay: Replay;
  startedMs: number;
  at: number;
  seek: (to: number | ((from: number) => number)) => void;
}

function Controls({ replay: { steps }, startedMs, at, seek }: Position) {
  const [wanted, setPlaying] = useState(false);
  const [pace, setPace] = useState("1");
  const playing = wanted && at < steps.length;
  useEffect(() => {
    setPlaying(playing);
    if (!playing) return;
    const step = () => seek((from) => Math.min(steps.length, from + Number(pace)));
    const timer = setInterval(step, FRAME_MS);
    return () => clearInterval(timer);
  }, [playing, pace, seek, steps]);
  function toggle() {
    if (at === steps.length) seek(0);
    setPlaying(!playing);
  }
  const clock = clockText((steps[at - 1]?.at_ms ?? startedMs) - startedMs);
  return (
    <div class="row">
      <button onClick={toggle}>
        <Icon name={playing ? "stop" : "play"} />
        {playing ? "Pause" : "Play"}
      </button>
      <span class="scrubber">
        <span aria-hidden="true">
          {steps.map(
            ({ origin }, index) =>
              origin &&
              origin !== "own" && (
                <i key={index} style={{ left: `${(100 * (index + 1)) / steps.length}%` }} />
              ),
          )}
        </span>
        <input
          type="range"
          aria-label="Edit"
          aria-valuetext={`${at} of ${steps.length}, at ${clock}`}
          max={steps.length}
          value={at}
          onInput={({ currentTarget }) => seek(currentTarget.valueAsNumber)}
        />
      </span>
      <span class="mono">{clock}</span>
      <Select
        label="Pace"
        value={pace}
        options={[1, 4, 16].map((n) => [String(n), `${(n * 1000) / FRAME_MS} edits/s`])}
        onChange={setPace}
      />
    </div>
  );
}

function Player(position: Position) {
  const { replay, at } = position;
  const box = useRef<HTMLDivElement>(null);
  const { text, pasted } = replay.after(at);
  const lines = linesOf(text, replay.language, pasted, "P");
  const edited = text.slice(0, replay.steps[at - 1]?.from ?? 0).split("\n").length - 1;
  useEffect(() => {
    const listing = box.current?.querySelector(".listing");
    const line = listing?.children[edited];
    if (!listing || !(line instanceof HTMLElement)) return;
    const offset = line.offsetTop - listing.scrollTop;
    if (offset < 0 || offset > listing.clientHeight - 40) listing.scrollTop = line.offsetTop - 100;
  }, [edited]);
  return (
    <div ref={box} class="stack player unprinted">
      <Controls {...position} />
      <Listing
        label="Playback"
        lines={lines.map((line, index) => (index === edited ? { ...line, tone: "plain" } : line))}
      />
    </div>
  );
}

function Pastes({ replay: { steps }, startedMs, at, seek }: Position) {
  const rows = steps.filter(({ origin }) => origin);
  if (rows.length === 0) return null;
  const time = (step: Step) => (
    <button class="link" onClick={() => seek(steps.indexOf(step) + 1)}>
      {clockText(step.at_ms - startedMs)}
    </button>
  );
  return (
    <Table
      label="Pastes"
      rows={rows}
      highlight={(step) => step === steps[at - 1]}
      columns={[
        { title: "Pasted at", class: "tight", cell: time },
        { title: "Origin", class: "tight", cell: ({ origin }) => origin && ORIGINS[origin] },
        { title: "Characters", class: "number", cell: ({ text }) => count(text.length) },
        {
          title: "Begins",
          class: "mono name optional",
          cell: ({ text }) => text.trim().slice(0, 64),
        },
      ]}
    />
  );
}

/** For each problem, one for each language that was typed in. */
export async function loadReplays(id: number, slugs: string[], blind: boolean) {
  async function load(slug: string) {
    const last = await screensApi.recording(id, slug, blind);
    const others = last.languages.filter((language) => language !== last.language);
    const earlier = others.map((language) => screensApi.recording(id, slug, blind, language));
    return [last, ...(await Promise.all(earlier))];
  }
  const replays = Replay.ofAll((await Promise.all(slugs.map(load))).flat());
  return slugs.map((slug) => replays.filter(({ problem }) => problem === slug));
}

export function Playback({ replay, startedMs }: { replay: Replay; startedMs: number }) {
  const total = replay.steps.length;
  const [at, seek] = useState(total);
  if (total === 0) return <p class="muted">No editing was recorded.</p>;
  const { text, pasted } = replay.after(total);
  const share = pasted.reduce((sum, { from, to }) => sum + to - from, 0) / (text.length || 1);
  const jumps = replay.steps.some(({ origin }) => origin === "unrecorded");
  const position = { replay, startedMs, at, seek };
  return (
    <>
      <p class="muted">
        {plural(total, "edit")}, as the candidate's browser reported them. {percent(share)} of the
        last draft was pasted from outside the editor{jumps && " or arrived without its edits"}
        <span class="unprinted">{share > 0 && ", and is marked P"}</span>.
      </p>
      {replay.truncated && (
        <Notice tone="warn">The record reached its limit, and ends early.</Notice>
      )}
      <Player {...position} />
      <Pastes {...position} />
    </>
  );
}
