import { useCallback, useEffect, useState } from "preact/hooks";

export interface Resource<T> {
  data?: T;
  error?: Error;
  /** Loads again, and keeps the present data until an answer replaces it. */
  reload: () => void;
}

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

/**
 * The answer of `load(...inputs)`, asked again whenever an input changes. `load` must not be made
 * anew on each render, and the inputs must be JSON values.
 */
export function useResource<Inputs extends unknown[], T>(
  load: (...inputs: Inputs) => Promise<T>,
  ...inputs: Inputs
): Resource<T> {
  const key = JSON.stringify(inputs);
  const [attempt, setAttempt] = useState(0);
  const [state, setState] = useState<{ key?: string; load?: unknown; data?: T; error?: Error }>({});
  useEffect(() => {
    let wanted = true;
    load(...inputs).then(
      (data) => wanted && setState({ key, load, data }),
      (thrown: unknown) =>
        wanted &&
        setState((last) => ({
          key,
          load,
          error: asError(thrown),
          data: last.key === key ? last.data : undefined,
        })),
    );
    return () => (wanted = false);
    // eslint-disable-next-line react-hooks/exhaustive-deps -- the key stands for the inputs
  }, [load, key, attempt]);
  const reload = useCallback(() => setAttempt((count) => count + 1), []);
  const current = state.key === key && state.load === load;
  return current ? { data: state.data, error: state.error, reload } : { reload };
}

export interface Action {
  busy: boolean;
  error?: Error;
  run: (work: () => Promise<unknown>) => void;
}

/** The state of something that a person sets off: under way, or why it failed. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const run = useCallback((work: () => Promise<unknown>) => {
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (thrown: unknown) => setState({ busy: false, error: asError(thrown) }),
    );
  }, []);
  return { ...state, run };
}

export function useInterval(callback: () => void, periodMs: number): void {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || callback(), periodMs);
    return () => clearInterval(timer);
  }, [callback, periodMs]);
}
