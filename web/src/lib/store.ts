import { useEffect, useState } from "preact/hooks";

/** A value that components anywhere in the tree can follow. */
export class Store<T> {
  private readonly listeners = new Set<() => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    for (const listener of this.listeners) listener();
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

export function useStore<T>(store: Store<T>): T {
  const [, redrawWith] = useState(() => ({ value: store.value }));
  useEffect(() => {
    const follow = () =>
      redrawWith((seen) => (seen.value === store.value ? seen : { value: store.value }));
    follow();
    return store.subscribe(follow);
  }, [store]);
  return store.value;
}
