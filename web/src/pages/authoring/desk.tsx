// The page on which a problem is written: its files, beside what becomes of them.
import { useRef, useState } from "preact/hooks";
import { authoringApi } from "../../api/authoring";
import type { OwnProblem } from "../../api/types";
import { ConfirmButton, Select } from "../../components/form";
import { Split } from "../../components/split";
import { ErrorNotice, Loaded, Notice } from "../../components/states";
import { Tabs, chooseTab } from "../../components/tabs";
import { useAction, useInterval, useResource } from "../../lib/async";
import { useQuery, useTitle } from "../../lib/router";
import { useUser } from "../../lib/session";
import { useStore } from "../../lib/store";
import { adoptStyles } from "../../lib/styles";
import { OrganisersOnly } from "../contests/organisers";
import { Statement } from "../problem/statement";
import styles from "./desk.lazy.css";
import { openDraft, type Draft } from "./draft";
import { Files } from "./files";
import { Standing } from "./standing";
import { Manage, Revisions } from "./manage";
import { VerificationView, isUnderWay } from "./verification";

adoptStyles(styles);

const FOLLOW_MS = 700;
const REFRESH_MS = 15_000;
const TABS = {
  preview: "Preview",
  verification: "Verification",
  revisions: "Revisions",
  manage: "Manage",
};
const MUTANTS: [string, string][] = [
  ["0", "with no mutants"],
  ["3", "with 3 mutants"],
  ["10", "with 10 mutants"],
  ["40", "with 40 mutants"],
];

/** While the draft does not load, the last preview that did stays under the reason. */
function Preview({ problem: { preview, error } }: { problem: OwnProblem }) {
  const shown = useRef(preview);
  shown.current = preview ?? shown.current;
  return (
    <div class="stack">
      {error && <Notice tone="bad">{error}</Notice>}
      {shown.current && <Statement problem={shown.current} />}
    </div>
  );
}

function Publish({ draft, onPublished }: { draft: Draft; onPublished: () => void }) {
  const { problem, edits } = useStore(draft.state);
  const { verification, revisions, preview, slug, digest } = problem;
  const passed = verification?.current && verification.verdict === "accepted";
  if (!passed || !problem.unpublished || edits.size > 0) {
    return (
      <button disabled title={problem.unpublished ? "Verify it first" : "Nothing has changed"}>
        Publish
      </button>
    );
  }
  const [last] = revisions;
  return (
    <ConfirmButton
      action="Publish"
      title={`Publish revision ${(last?.number ?? 0) + 1}?`}
      primary
      onSubmit={() => draft.perform(() => authoringApi.publish(slug, digest)).then(onPublished)}
    >
      <p>
        {!last
          ? "You can then use it in contests and screens. It stays private."
          : last.version === preview?.version
            ? "Nothing that decides a verdict has changed, so all results stand."
            : "This is a new version. A contest or a screen that has begun, or has entries, keeps its own until a rejudge is applied, and each person's best in practice is judged again."}
      </p>
    </ConfirmButton>
  );
}

function Follower({ draft }: { draft: Draft }) {
  useInterval(draft.follow, FOLLOW_MS);
  return null;
}

function Desk({ draft }: { draft: Draft }) {
  const { problem, edits, error: unsaved } = useStore(draft.state);
  const [wanted, setTab] = useQuery("tab");
  const [mutants, setMutants] = useState("10");
  const { busy, error, run } = useAction();
  const tab = chooseTab(TABS, wanted);
  const underWay = isUnderWay(problem.verification);
  useTitle(problem.title || problem.slug);
  useInterval(draft.refresh, REFRESH_MS);

  const verify = () =>
    draft
      .perform(async (saved) => ({
        ...saved,
        ...(await authoringApi.verify(saved.slug, saved.digest, Number(mutants))),
      }))
      .then(() => setTab("verification"));

  return (
    <div class="workspace desk">
      <div class="toolbar">
        <a href="/authoring">Your problems</a>
        <h1 class="mono">{problem.slug}</h1>
        <Standing of={problem} />
        <span class="muted saving" role="status">
          {edits.size > 0 ? "Not saved yet" : "Saved"}
        </span>
        {!problem.in_folder && (
          <>
            <button disabled={busy || underWay} onClick={() => run(verify)}>
              Verify
            </button>
            <Select label="Mutants" value={mutants} options={MUTANTS} onChange={setMutants} />
            <Publish draft={draft} onPublished={() => setTab("revisions")} />
          </>
        )}
      </div>
      {problem.in_folder && (
        <Notice>
          This comes from the server's folder of problems. Change it there, or copy it.
        </Notice>
      )}
      <ErrorNotice error={unsaved ?? error} />
      {underWay && <Follower draft={draft} />}
      <Split name="files" direction="row" initialPercent={52}>
        <Files draft={draft} />
        <Tabs label="The problem" tabs={TABS} selected={tab} onSelect={setTab}>
          {tab !== "preview" && problem.error && <Notice tone="bad">{problem.error}</Notice>}
          {tab === "preview" && <Preview problem={problem} />}
          {tab === "verification" && <VerificationView draft={draft} />}
          {tab === "revisions" && <Revisions draft={draft} />}
          {tab === "manage" && <Manage draft={draft} />}
        </Tabs>
      </Split>
    </div>
  );
}

function OpenDesk({ slug }: { slug: string }) {
  const draft = useResource(openDraft, useUser()?.name ?? "", slug);
  return <Loaded from={draft}>{(opened) => <Desk key={slug} draft={opened} />}</Loaded>;
}

export function DeskPage({ slug }: { slug: string }) {
  return (
    <OrganisersOnly>
      <OpenDesk slug={slug} />
    </OrganisersOnly>
  );
}
