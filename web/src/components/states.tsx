// What a page shows in place of content: nothing yet, not yet loaded, or failed.
import type { ComponentChildren } from "preact";
import { ApiError } from "../api";
import type { Resource } from "../lib/async";
import { Icon, type IconName } from "./icon";

export type Tone = "good" | "bad" | "warn" | "plain";

export function Empty(props: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={props.icon} />
      <strong>{props.title}</strong>
      {props.children}
    </div>
  );
}

export function Loading() {
  return (
    <div class="skeleton" role="status" aria-label="Loading">
      <i />
      <i />
      <i />
      <i />
    </div>
  );
}

export function Failed({ error, retry }: { error: Error; retry: () => void }) {
  const missing = error instanceof ApiError && error.status === 404;
  return (
    <div role="alert">
      <Empty
        icon={missing ? "search" : "warning"}
        title={missing ? "Not found" : "This could not be loaded"}
      >
        <p>{error.message}</p>
        {missing ? (
          <a class="button" href="/">
            See the problems
          </a>
        ) : (
          <button onClick={retry}>Try again</button>
        )}
      </Empty>
    </div>
  );
}

export function Loaded<T>(props: { from: Resource<T>; children: (data: T) => ComponentChildren }) {
  const { data, error, reload } = props.from;
  if (data !== undefined) return <>{props.children(data)}</>;
  return error ? <Failed error={error} retry={reload} /> : <Loading />;
}

const TONE_ICONS = { good: "check", bad: "warning", warn: "warning", plain: "info" } as const;

export function Notice({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }) {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon name={TONE_ICONS[tone]} />
      <div>{children}</div>
    </div>
  );
}

export function ErrorNotice({ error }: { error?: Error }) {
  return error ? <Notice tone="bad">{error.message}</Notice> : null;
}
