import { useEffect } from "preact/hooks";
import { api } from "../../api";
import type { Language } from "../../api/types";
import { useResource } from "../../lib/async";
import { checkLanguage, type Solution } from "../../lib/language";
import { useQuery } from "../../lib/router";

/** Puts the source named by ?from=SUBMISSION or ?track=SLUG&step=N into the editor, once. */
export function useOpenedSource({ open, languages }: Solution): Error | undefined {
  const [from, setFrom] = useQuery("from");
  const [track, setTrack] = useQuery("track");
  const [step, setStep] = useQuery("step");
  const { data, error } = useResource(loadSource, from, track, Number(step), languages);
  useEffect(() => {
    if (data?.source === undefined) return;
    open(data.source, data.language ?? "cuda", true);
    for (const clear of [setFrom, setTrack, setStep]) clear("");
  });
  return error;
}

async function loadSource(from: string, track: string, step: number, languages: Language[]) {
  let found: { source?: string; language?: Language } | undefined;
  if (from) found = await api.submission(from);
  else if (track) found = (await api.track(track)).steps[step - 1];
  if (found) checkLanguage(found.language ?? "cuda", languages);
  return found;
}
