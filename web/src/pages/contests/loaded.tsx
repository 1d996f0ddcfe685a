import type { ComponentChildren } from "preact";
import { ApiError } from "../../api";
import { Page } from "../../components/page";
import { Empty, Loaded } from "../../components/states";
import { paths } from "../../lib/router";
import { useUser } from "../../lib/session";
import { useLiveContest, type LiveContest } from "./live";

/** Draws its children from the live contest, or says why there is none. */
export function LoadedContest(props: {
  id: string;
  children: (live: LiveContest) => ComponentChildren;
}) {
  const live = useLiveContest(props.id);
  const user = useUser();
  if (!(live.error instanceof ApiError && live.error.status === 404)) {
    return <Loaded from={live}>{props.children}</Loaded>;
  }
  return (
    <Page title="Contest not found">
      <Empty icon="lock" title="There is no such contest, or it is by roster">
        <p>
          {user
            ? `If you should be in it, ask its organiser to add ${user.name} to the roster.`
            : "If you are on its roster, sign in to see it."}
        </p>
        <a class="button" href={user ? "/contests" : paths.signIn()}>
          {user ? "See the contests" : "Sign in"}
        </a>
      </Empty>
    </Page>
  );
}
