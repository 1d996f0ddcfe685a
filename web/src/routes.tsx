import type { ComponentType } from "preact";
import { lazy } from "./components/lazy";
import { Page } from "./components/page";
import { Empty } from "./components/states";
import { matchPath } from "./lib/router";

const ProblemsPage = lazy(async () => (await import("./pages/problems")).ProblemsPage);

// Each page takes its pattern's parameters as properties.
const ROUTES: Record<string, ComponentType<never>> = {
  "": ProblemsPage,
  "/problems": ProblemsPage,
  "/problems/:slug": lazy(async () => (await import("./pages/problem")).ProblemPage),
  "/sign-in": lazy(async () => (await import("./pages/entry")).SignInPage),
  "/sign-up": lazy(async () => (await import("./pages/entry")).SignUpPage),
  "/reset": lazy(async () => (await import("./pages/entry")).ResetPage),
  "/submissions": lazy(async () => (await import("./pages/submissions")).SubmissionsPage),
  "/submissions/:id": lazy(async () => (await import("./pages/submission")).SubmissionPage),
  "/submissions/:id/diff/:from": lazy(async () => (await import("./pages/diff")).DiffPage),
  "/playground": lazy(async () => (await import("./pages/playground")).PlaygroundPage),
  "/tracks": lazy(async () => (await import("./pages/tracks")).TracksPage),
  "/tracks/:slug": lazy(async () => (await import("./pages/track")).TrackPage),
  "/contests": lazy(async () => (await import("./pages/contests/list")).ContestsPage),
  "/contests/new": lazy(async () => (await import("./pages/contests/settings")).NewContestPage),
  "/contests/:id": lazy(async () => (await import("./pages/contests")).ContestPage),
  "/contests/:id/settings": lazy(
    async () => (await import("./pages/contests/settings")).EditContestPage,
  ),
  "/contests/:id/problems/:slug": lazy(
    async () => (await import("./pages/contests/problem")).ContestProblemPage,
  ),
  "/private-problems": lazy(
    async () => (await import("./pages/contests/private")).PrivateProblemsPage,
  ),
  "/authoring": lazy(async () => (await import("./pages/authoring")).AuthoringPage),
  "/authoring/:slug": lazy(async () => (await import("./pages/authoring/desk")).DeskPage),
  "/ranking": lazy(async () => (await import("./pages/ranking")).RankingPage),
  "/users/:name": lazy(async () => (await import("./pages/profile")).ProfilePage),
  "/screens": lazy(async () => (await import("./pages/screens")).ScreensPage),
  "/screens/new": lazy(async () => (await import("./pages/screens")).NewScreenPage),
  "/screens/:id": lazy(async () => (await import("./pages/screens/screen")).ScreenPage),
  "/candidates/:id": lazy(async () => (await import("./pages/report")).ReportPage),
  "/screen": lazy(async () => (await import("./pages/sitting")).SittingPage),
  "/account": lazy(async () => (await import("./pages/account")).AccountPage),
  "/admin": lazy(async () => (await import("./pages/admin")).AdminPage),
};

export function CurrentPage({ path }: { path: string }) {
  for (const [pattern, page] of Object.entries(ROUTES)) {
    const parameters = matchPath(pattern, path);
    const Matched = page as ComponentType;
    if (parameters) return <Matched {...parameters} />;
  }
  return (
    <Page title="Not found">
      <Empty icon="search" title="There is no page at this address">
        <a class="button" href="/">
          See the problems
        </a>
      </Empty>
    </Page>
  );
}
