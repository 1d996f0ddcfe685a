import { keep, stored } from "./storage";
import { Store } from "./store";

function mediaStore(query: string): Store<boolean> {
  const media = matchMedia(query);
  const store = new Store(media.matches);
  media.addEventListener("change", () => store.set(media.matches));
  return store;
}

/** The style sheets use the same width. */
export const narrowScreen = mediaStore("(max-width: 820px)");

const systemIsDark = mediaStore("(prefers-color-scheme: dark)");
const chosenTheme = stored("theme");
export const darkTheme = new Store(false);

function applyTheme(): void {
  const dark = chosenTheme.value ? chosenTheme.value === "dark" : systemIsDark.value;
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  darkTheme.set(dark);
}

/** Switching back to the system's theme follows the system again. */
export function toggleTheme(): void {
  const other = darkTheme.value ? "light" : "dark";
  keep("theme", darkTheme.value === systemIsDark.value ? other : null);
}

systemIsDark.subscribe(applyTheme);
chosenTheme.subscribe(applyTheme);
applyTheme();
