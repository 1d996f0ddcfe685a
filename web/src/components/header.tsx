import { api } from "../api";
import type { Judge, User } from "../api/types";
import { useAction } from "../lib/async";
import { darkTheme, toggleTheme } from "../lib/media";
import { address, paths } from "../lib/router";
import { useSession } from "../lib/session";
import { useStore } from "../lib/store";
import { Icon } from "./icon";
import { Device, Status } from "./labels";
import { ErrorNotice } from "./states";

const SECTIONS = [
  ["Problems", "/", /^\/(problems|$)/],
  ["Tracks", "/tracks", /^\/tracks/],
  ["Contests", "/contests", /^\/contests/],
  ["Playground", "/playground", /^\/playground/],
  ["Ranking", "/ranking", /^\/ranking/],
] as const;

function Judges({ judges }: { judges: Judge[] }) {
  const up = judges.filter(({ state }) => state === "idle" || state === "busy");
  const models = new Set(up.map(({ device }) => device));
  if (models.size)
    return <Device name={models.size > 1 ? `${models.size} models` : up[0]?.device} />;
  const starting = judges.some(({ state }) => state === "starting");
  return (
    <Status icon={starting ? "clock" : "warning"} tone={starting ? "plain" : "warn"}>
      {starting ? "Judge starting" : "No judge is up"}
    </Status>
  );
}

function UserMenu({ user }: { user: User }) {
  const { error, run } = useAction();
  return (
    <>
      <button class="quiet user" popovertarget="user-menu">
        <span>{user.name}</span>
        <Icon name="down" />
      </button>
      <div
        id="user-menu"
        class="menu"
        popover="auto"
        onClick={({ target, currentTarget }) => {
          if (target instanceof HTMLAnchorElement) currentTarget.hidePopover();
        }}
      >
        <a href={paths.profile(user.name)}>Profile</a>
        <a href="/submissions">Submissions</a>
        <a href="/account">Account</a>
        {user.role !== "member" && <a href="/screens">Screens</a>}
        {/admin|organiser/.test(user.role) && <a href="/authoring">Your problems</a>}
        {user.role === "admin" && <a href="/admin">Admin</a>}
        <button onClick={() => run(api.signOut)}>Sign out</button>
        <ErrorNotice error={error} />
      </div>
    </>
  );
}

export function ThemeButton() {
  const dark = useStore(darkTheme);
  return (
    <button class="quiet" onClick={toggleTheme}>
      <Icon name={dark ? "sun" : "moon"} label={dark ? "Light theme" : "Dark theme"} />
    </button>
  );
}

export function Header() {
  const { user, site } = useSession();
  const { pathname } = useStore(address);
  return (
    <header class="top">
      <a class="brand" href="/">
        <Icon name="lanes" />
        warpjudge
      </a>
      <nav aria-label="Site">
        {SECTIONS.map(([name, href, pattern]) => (
          <a key={name} href={href} aria-current={pattern.test(pathname) ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <span class="judges">
        <Judges judges={site.judges} />
      </span>
      <ThemeButton />
      {user ? (
        <UserMenu user={user} />
      ) : (
        <a class="button" href={/^\/(sign-|reset)/.test(pathname) ? "/sign-in" : paths.signIn()}>
          Sign in
        </a>
      )}
    </header>
  );
}
