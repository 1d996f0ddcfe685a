import { useEffect } from "preact/hooks";
import { api } from "../../api";
import { useResource } from "../../lib/async";
import type { Draft } from "../../lib/draft";
import { useQuery } from "../../lib/router";

/** Puts the source named by ?from=SUBMISSION or ?track=SLUG&step=N into the editor, once. */
export function useOpenedSource(replace: Draft["replace"]): Error | undefined {
  const [from, setFrom] = useQuery("from");
  const [track, setTrack] = useQuery("track");
  const [step, setStep] = useQuery("step");
  const { data, error } = useResource(loadSource, from, track, Number(step));
  useEffect(() => {
    if (data === undefined) return;
    replace(data, true);
    for (const clear of [setFrom, setTrack, setStep]) clear("");
  });
  return error;
}

async function loadSource(from: string, track: string, step: number): Promise<string | undefined> {
  if (from) return (await api.submission(from)).source;
  return track ? (await api.track(track)).steps[step - 1]?.source : undefined;
}
