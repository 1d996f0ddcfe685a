// Signing in through the site's OpenID Connect provider, which sends the browser back to /sign-in.
import { useEffect } from "preact/hooks";
import { session } from "../api";
import { peopleApi } from "../api/people";
import { useAction } from "../lib/async";
import { navigate } from "../lib/router";
import { useSession } from "../lib/session";
import { Page } from "./page";
import { ErrorNotice } from "./states";

/** What this tab keeps while it is away. `link` is the code of an invitation or a reset link. */
interface Errand {
  next: string;
  link?: string;
}

const KEY = "sign-in-errand";

function recallErrand(): Errand {
  return JSON.parse(sessionStorage.getItem(KEY) ?? '{"next":"/"}') as Errand;
}

export async function leaveForProvider(errand: Errand): Promise<void> {
  const { url } = await peopleApi.beginSso();
  sessionStorage.setItem(KEY, JSON.stringify(errand));
  location.assign(url);
}

export function SsoButton({ action = "Sign in with", ...errand }: Errand & { action?: string }) {
  const { site } = useSession();
  const { busy, error, run } = useAction();
  if (!site.sso) return null;
  return (
    <div class="stack">
      <button class="primary" aria-busy={busy} onClick={() => run(() => leaveForProvider(errand))}>
        {action} {site.sso}
      </button>
      <ErrorNotice error={error} />
    </div>
  );
}

async function finish(): Promise<void> {
  const { code, state, iss, error } = Object.fromEntries(new URLSearchParams(location.search));
  // Anybody can write this address, so only a bare code from it is shown.
  if (!code) {
    const reason = /^[a-z_]{1,40}$/.exec(error ?? "")?.[0] ?? "no reason";
    throw new Error(`The provider did not sign you in (${reason}).`);
  }
  const { next, link } = recallErrand();
  const signedIn = await peopleApi.finishSso({ code, state, iss, link });
  sessionStorage.removeItem(KEY);
  navigate(next, { replace: true });
  session.set(signedIn);
}

export function SsoReturn() {
  const { error, run } = useAction();
  useEffect(() => run(finish), [run]);
  return (
    <Page title={error ? "You are not signed in" : "Signing you in"} width="narrow">
      <ErrorNotice error={error} />
      {error && (
        <>
          <SsoButton action="Try again with" {...recallErrand()} />
          <a href="/sign-in">Start over</a>
        </>
      )}
    </Page>
  );
}
