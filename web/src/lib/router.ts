// Pages link with plain <a href>; a click on one of ours changes the address without a reload.
import { useEffect } from "preact/hooks";
import { Store, useStore } from "./store";

export const address = new Store(new URL(location.href));

export function navigate(to: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", to);
  if (!replace) scrollTo(0, 0);
  address.set(new URL(location.href));
}

/** The parameters of `path` under a pattern such as "/problems/:slug", or null. */
export function matchPath(pattern: string, path: string): Record<string, string> | null {
  const match = new RegExp(`^${pattern.replace(/:(\w+)/g, "(?<$1>[^/]+)")}/?$`).exec(path);
  if (!match) return null;
  const groups = Object.entries(match.groups ?? {});
  try {
    return Object.fromEntries(groups.map(([name, value]) => [name, decodeURIComponent(value)]));
  } catch {
    return null;
  }
}

/** State that lives in the query string, so that a link or a reload restores it. */
export function useQuery(name: string): [string, (value: string) => void] {
  const value = useStore(address).searchParams.get(name) ?? "";
  const set = (next: string) => {
    const url = new URL(location.href);
    if (next) url.searchParams.set(name, next);
    else url.searchParams.delete(name);
    navigate(url.href, { replace: true });
  };
  return [value, set];
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · warpjudge`;
  }, [title]);
}

const segment = encodeURIComponent;

export const paths = {
  problem: (slug: string, contest?: number) =>
    `${contest ? `/contests/${contest}` : ""}/problems/${segment(slug)}`,
  submission: (id: number | string) => `/submissions/${segment(id)}`,
  diff: (from: number, to: number) => `/submissions/${to}/diff/${from}`,
  track: (slug: string) => `/tracks/${segment(slug)}`,
  profile: (name: string) => `/users/${segment(name)}`,
  signIn: () => `/sign-in?next=${segment(location.pathname + location.search)}`,
};

addEventListener("popstate", () => address.set(new URL(location.href)));

addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link || modified || event.defaultPrevented || link.origin !== location.origin) return;
  if (link.target || link.hasAttribute("download") || link.hash) return;
  event.preventDefault();
  navigate(link.href);
});
