import type { ComponentChildren } from "preact";
import { PAGE_ROWS } from "../api";
import { count } from "../lib/format";
import { paths, useTitle } from "../lib/router";
import { useUser } from "../lib/session";
import { Empty } from "./states";

interface Props {
  title: string;
  lead?: ComponentChildren;
  actions?: ComponentChildren;
  width?: "narrow" | "medium" | "wide";
  children: ComponentChildren;
}

export function Page({ title, lead, actions, width, children }: Props) {
  useTitle(title);
  return (
    <div class={`page ${width ?? ""}`}>
      <header>
        <div>
          <h1>{title}</h1>
          {lead && <p class="muted">{lead}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

/** Shows its children only to somebody who is signed in. */
export function MembersOnly({ to, children }: { to: string; children: ComponentChildren }) {
  if (useUser()) return <>{children}</>;
  return (
    <Empty icon="lock" title={`Sign in to ${to}`}>
      <a class="button" href={paths.signIn()}>
        Sign in
      </a>
    </Empty>
  );
}

interface PagerProps {
  offset: number;
  shown: number;
  /** Where it is unknown, a full page is taken to have a next. */
  total?: number;
  onChange: (offset: number) => void;
}

export function Pager({ offset, shown, total, onChange }: PagerProps) {
  const more = total === undefined ? shown === PAGE_ROWS : offset + shown < total;
  if (offset === 0 && !more) return null;
  return (
    <nav class="row pager" aria-label="Pages">
      <span class="muted">
        {shown > 0 && `${count(offset + 1)}–${count(offset + shown)}`}
        {total !== undefined && ` of ${count(total)}`}
      </span>
      <button disabled={offset === 0} onClick={() => onChange(Math.max(0, offset - PAGE_ROWS))}>
        Previous
      </button>
      <button disabled={!more} onClick={() => onChange(offset + PAGE_ROWS)}>
        Next
      </button>
    </nav>
  );
}

/** A titled card on a page of settings. */
export function Section(props: {
  title: string;
  lead: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="card section" aria-label={props.title}>
      <div>
        <h2>{props.title}</h2>
        <p class="muted">{props.lead}</p>
      </div>
      <div class="stack">{props.children}</div>
    </section>
  );
}
