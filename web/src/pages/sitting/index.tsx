// What a candidate's link opens.
import { useLayoutEffect, useState } from "preact/hooks";
import { Page } from "../../components/page";
import { Empty, Failed, Loading } from "../../components/states";
import { address, useQuery } from "../../lib/router";
import { useStore } from "../../lib/store";
import { Bar } from "./bar";
import { Connection, isRefused } from "./connection";
import { Finished, Welcome } from "./welcome";
import { Problems, WarmUp } from "./work";

function Closed({ title, children }: { title: string; children: string }) {
  return (
    <>
      <Bar />
      <Page title={title} width="medium">
        <Empty icon="lock" title="Ask whoever invited you for a new link">
          <p>{children}</p>
        </Empty>
      </Page>
    </>
  );
}

function Stage({ secret }: { secret: string }) {
  const [connection] = useState(() => new Connection());
  useLayoutEffect(() => (secret ? connection.open(secret) : undefined), [connection, secret]);
  const { sitting, drafts, error } = useStore(connection.heard);
  const [warming] = useQuery("warm-up");

  if (!secret || isRefused(error) || sitting?.state === "revoked") {
    return (
      <Closed title="This link does not work">
        It has been withdrawn or replaced, or only a part of it was copied. If you had started, a
        new link takes you back to your work.
      </Closed>
    );
  }
  if (!sitting) {
    return error ? <Failed error={error} retry={() => void connection.look()} /> : <Loading />;
  }
  if (sitting.state === "expired") {
    return <Closed title="This link has expired">The last day to start has passed.</Closed>;
  }
  if (drafts && sitting.state === "running") {
    return <Problems connection={connection} sitting={sitting} drafts={drafts} offline={!!error} />;
  }
  if (drafts) return <Finished sitting={sitting} drafts={drafts} />;
  if (warming && sitting.warm_up) return <WarmUp sitting={sitting} slug={sitting.warm_up} />;
  return <Welcome sitting={sitting} onStart={connection.start} />;
}

export function SittingPage() {
  const secret = useStore(address).hash.slice(1);
  return <Stage key={secret} secret={secret} />;
}
