// A traced round: a lane for each stream, and a bar for each launch, copy and fill.
import { useState } from "preact/hooks";
import type { InspectedKernel, Interval, Span, Timeline } from "../api/types";
import { count, duration, figure, percent, plural, size } from "../lib/format";
import { Panel, hue } from "./parts";

const NAMES: Record<Span["kind"], string> = {
  launch: "Launch",
  fill: "Fill",
  copy: "Copy",
  upload: "Copy from the host",
  download: "Copy to the host",
};
const WAIT = "Waiting for the host";
const TICKS = 4;
// Fewer can all be told apart without it.
const SPANS_TO_ZOOM = 8;

interface Props {
  timeline: Timeline;
  kernels: InspectedKernel[];
  onKernel: (index: number) => void;
}

/** Round numbers, with room for a label after the last. */
function ticks(totalUs: number, wanted: number): number[] {
  const decade = 10 ** Math.floor(Math.log10(totalUs / wanted));
  const step =
    decade * ([1, 2, 5].find((times) => totalUs / (times * decade) <= 1.5 * wanted) ?? 10);
  return Array.from({ length: Math.ceil(totalUs / step - 0.6) }, (_, index) => index * step);
}

function tickLabel(us: number, totalUs: number): string {
  return totalUs < 2000 ? `${count(us)} µs` : `${count(us / 1000)} ms`;
}

function amount({ blocks = 0, bytes, duration_us }: Span): string {
  if (bytes === undefined) return plural(blocks, "block");
  return duration_us > 0
    ? `${size(bytes)} at ${figure(bytes / duration_us / 1e3)} GB/s`
    : size(bytes);
}

/** The part of the round that has bars. */
function shownUs({ total_us, spans, left_out }: Timeline): number {
  return left_out ? Math.max(...spans.map((span) => span.start_us + span.duration_us)) : total_us;
}

function lead(timeline: Timeline): string {
  const { total_us, waits, left_out } = timeline;
  const waited = waits.reduce((sum, wait) => sum + wait.duration_us, 0) / shownUs(timeline);
  return [
    left_out ? `The first ${duration(shownUs(timeline))} of a round` : "One round",
    `of ${duration(total_us)}, with about 2 µs added to each bar by its timing.`,
    waited > 0 ? `The GPU waits for the host for ${percent(waited)} of it.` : "",
  ].join(" ");
}

export function TimelinePlot({ timeline, kernels, onKernel }: Props) {
  const { spans, waits } = timeline;
  const widthUs = shownUs(timeline);
  const [zoom, setZoom] = useState(0);
  const [pointed, setPointed] = useState("");
  const streams = [...new Set(spans.map(({ stream }) => stream))].sort((a, b) => a - b);
  const share = (us: number) => `${(100 * us) / widthUs}%`;
  const nameOf = (span: Span) => kernels[span.kernel ?? -1]?.name ?? NAMES[span.kind];
  const classOf = (span: Span) => (span.kernel === undefined ? span.kind : hue(span.kernel));
  const legend = new Map(spans.map((span) => [nameOf(span) + classOf(span), span]));

  function bar({ start_us, duration_us }: Interval, what: string) {
    const text = `${what}: ${duration(duration_us)}, from ${duration(start_us)}`;
    return {
      style: { left: share(start_us), width: share(duration_us) },
      title: text,
      onPointerEnter: () => setPointed(text),
    };
  }

  const controls = spans.length > SPANS_TO_ZOOM && (
    <label class="row muted small">
      Zoom
      <input
        type="range"
        min={0}
        max={6}
        value={zoom}
        onInput={(event) => setZoom(event.currentTarget.valueAsNumber)}
      />
    </label>
  );
  return (
    <Panel title="Timeline" lead={lead(timeline)} controls={controls}>
      <div class="timeline">
        <div class="streams">
          {streams.map((stream) => (
            <span key={stream}>{stream ? `Stream ${stream}` : "Default"}</span>
          ))}
        </div>
        <div
          class="scroller"
          role="group"
          aria-label="Streams"
          tabIndex={0}
          onPointerLeave={() => setPointed("")}
        >
          <div style={{ width: `${100 * 2 ** zoom}%` }}>
            {ticks(widthUs, TICKS * 2 ** zoom).map((us) => (
              <span key={us} class="tick" style={{ left: share(us) }}>
                {tickLabel(us, widthUs)}
              </span>
            ))}
            {waits.map((wait, index) => (
              <i key={index} class="wait" {...bar(wait, WAIT)} />
            ))}
            {streams.map((stream) => (
              <ol key={stream} aria-label={stream ? `Stream ${stream}` : "Default stream"}>
                {spans
                  .filter((span) => span.stream === stream)
                  .map((span, index) => (
                    <li
                      key={index}
                      class={classOf(span)}
                      {...bar(span, `${nameOf(span)}, ${amount(span)}`)}
                      onClick={() => span.kernel !== undefined && onKernel(span.kernel)}
                    >
                      <span>
                        {nameOf(span)} <small>{duration(span.duration_us)}</small>
                      </span>
                    </li>
                  ))}
              </ol>
            ))}
          </div>
        </div>
      </div>
      <p class="legend">
        {[...legend].map(([key, span]) => (
          <span key={key}>
            <i class={`swatch ${classOf(span)}`} />
            {nameOf(span)}
          </span>
        ))}
        {waits.length > 0 && (
          <span>
            <i class="swatch wait" />
            {WAIT}
          </span>
        )}
        <span class="pointed">{pointed}</span>
      </p>
    </Panel>
  );
}
