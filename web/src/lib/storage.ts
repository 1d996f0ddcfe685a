// What the browser keeps between visits. A change in one tab reaches the others. The key
// of something that belongs to one person is `KIND:PERSON:REST`.
import { Store, useStore } from "./store";

const PREFIX = "warpjudge:";
const stores = new Map<string, Store<string | null>>();

/** False while the browser refuses to keep what it is given: storage is full or turned off. */
export const storageWorks = new Store(true);

function attempt<T>(operation: () => T): T | null {
  try {
    return operation();
  } catch {
    storageWorks.set(false);
    return null;
  }
}

export function stored(key: string): Store<string | null> {
  const store = stores.get(key) ?? new Store(attempt(() => localStorage.getItem(PREFIX + key)));
  stores.set(key, store);
  return store;
}

export const storedKeys = () =>
  (attempt(() => Object.keys(localStorage)) ?? []).map((key) => key.replace(PREFIX, ""));

export function keep(key: string, value: string | null): void {
  stored(key).set(value);
  attempt(() => {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, value);
    storageWorks.set(true);
  });
}

export function useStored(key: string): [string | null, (value: string | null) => void] {
  return [useStore(stored(key)), (value) => keep(key, value)];
}

addEventListener("storage", ({ key, newValue }) => {
  if (key?.startsWith(PREFIX)) stores.get(key.slice(PREFIX.length))?.set(newValue);
});
