import { render } from "preact";
import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { refreshSession, session } from "./api";
import { Header } from "./components/header";
import { Failed, Loaded } from "./components/states";
import { asError, useInterval, useResource } from "./lib/async";
import { address } from "./lib/router";
import { useSession } from "./lib/session";
import { useStore } from "./lib/store";
import { CurrentPage } from "./routes";
import "./styles/index.css";

// If it fails the last session stands, and whatever the person does next says why.
const refreshQuietly = () => void refreshSession().catch(() => undefined);

function Guarded({ path }: { path: string }) {
  const [thrown] = useErrorBoundary((error) => reportError(error)) as [unknown, unknown];
  if (thrown) return <Failed error={asError(thrown)} retry={() => location.reload()} />;
  return <CurrentPage path={path} />;
}

// What a visitor may open on a private site. Any other address asks them to sign in.
const OPEN_PAGES = /^\/(sign-up|reset|screen)$/;

function Site() {
  const { user, site } = useSession();
  const { pathname } = useStore(address);
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(pathname);
  const shut = site.private && !user;
  const judgeIsUp = site.judges.some(({ state }) => state === "idle" || state === "busy");
  useInterval(refreshQuietly, judgeIsUp || shut ? 120_000 : 3000);

  // As after a real navigation, the keyboard and a screen reader start again at the new page.
  useEffect(() => {
    if (shownPath.current !== pathname && !main.current?.contains(document.activeElement)) {
      main.current?.focus({ preventScroll: true });
    }
    shownPath.current = pathname;
  }, [pathname]);

  return (
    <>
      {/* A candidate has no account and nowhere else to go, and their address ends in a secret. */}
      {pathname !== "/screen" && !shut && (
        <>
          <a class="button skip" href="#main">
            Skip to content
          </a>
          <Header />
        </>
      )}
      <main id="main" ref={main} tabIndex={-1}>
        <Guarded
          key={`${user?.name ?? ""} ${pathname}`}
          path={shut && !OPEN_PAGES.test(pathname) ? "/sign-in" : pathname}
        />
      </main>
    </>
  );
}

function App() {
  const first = useResource(refreshSession);
  return useStore(session) ? <Site /> : <Loaded from={first}>{() => null}</Loaded>;
}

// Another tab may have signed in or out meanwhile.
document.addEventListener("visibilitychange", () => document.hidden || refreshQuietly());
render(<App />, document.getElementById("app") ?? document.body);
