// Has a draft compiled when typing pauses, so that errors show unasked and Submit finds it done.
import { useEffect, useRef, useState } from "preact/hooks";
import { call, url } from "../api";
import type { Compilation, CompilationRequest } from "../api/types";

const PAUSE_MS = 700;
// The site takes 30 a minute.
const APART_MS = 2000;
// While no judge is idle.
const TRIES = 3;

/** The answer for the latest request that got one. Without a request, nothing is sent. */
export function useCompilation(request?: CompilationRequest): Compilation | undefined {
  const [compilation, setCompilation] = useState<Compilation>();
  const sentMs = useRef(0);
  const body = JSON.stringify(request) as string | undefined;
  useEffect(() => {
    if (!body) return;
    let wanted = true;
    let tries = 0;
    function hear(answer: Compilation) {
      if (wanted && answer.done) setCompilation(answer);
      else if (wanted && ++tries < TRIES) timer = setTimeout(send, APART_MS);
    }
    function send() {
      sentMs.current = Date.now();
      // Nobody asked for this, so a failure is not shown.
      call<Compilation>("POST", url`/compilations`, request).then(hear, () => undefined);
    }
    let timer = setTimeout(send, Math.max(PAUSE_MS, sentMs.current + APART_MS - Date.now()));
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
    // eslint-disable-next-line react-hooks/exhaustive-deps -- the body stands for the request
  }, [body]);
  return compilation;
}
