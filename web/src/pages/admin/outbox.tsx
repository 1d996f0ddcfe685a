import { useState } from "preact/hooks";
import { peopleApi } from "../../api/people";
import type { Mail } from "../../api/types";
import { Status, When } from "../../components/labels";
import { Pager } from "../../components/page";
import { Empty, ErrorNotice, Loaded, Notice } from "../../components/states";
import { Table, type Column } from "../../components/table";
import { useAction, useInterval, useResource } from "../../lib/async";
import { capitalised, count, plural } from "../../lib/format";
import { useSession } from "../../lib/session";

const LOOKS = {
  waiting: { icon: "clock", tone: "warn" },
  sent: { icon: "check", tone: "good" },
  failed: { icon: "cross", tone: "bad" },
  cancelled: { icon: "cross", tone: "plain" },
} as const;

const COLUMNS: Column<Mail>[] = [
  { title: "To", cell: ({ recipient }) => recipient },
  { title: "Subject", class: "optional", cell: ({ subject }) => subject },
  {
    title: "Written",
    class: "tight muted optional",
    cell: (mail) => <When ms={mail.created_ms} />,
  },
  { title: "Tries", class: "number optional", cell: ({ attempts }) => count(attempts) },
  {
    title: "State",
    cell: ({ state, failure }) => (
      <>
        <Status {...LOOKS[state]} children={capitalised(state)} />
        {failure && <div class="muted small">{capitalised(failure)}</div>}
      </>
    ),
  },
];

export function Outbox() {
  const { site } = useSession();
  const [offset, setOffset] = useState(0);
  const list = useResource(peopleApi.outbox, offset);
  const { error, run } = useAction();
  useInterval(list.reload, 3000);
  return (
    <div class="stack">
      {!site.mail && (
        <Notice>
          This site has no mail server, so you pass on links yourself. The setting <code>smtp</code>{" "}
          names one.
        </Notice>
      )}
      <ErrorNotice error={error} />
      <Loaded from={list}>
        {({ mails, total, waiting }) =>
          total === 0 ? (
            <Empty icon="search" title="No mail in the last 30 days" />
          ) : (
            <>
              {waiting > 0 && site.mail && (
                <div class="row">
                  <span>{plural(waiting, "mail")} waiting. Each is tried for three days.</span>
                  <button onClick={() => run(() => peopleApi.retryMail().then(list.reload))}>
                    Try now
                  </button>
                </div>
              )}
              <Table label="Mail" rows={mails} rowKey={({ id }) => id} columns={COLUMNS} />
              <Pager offset={offset} shown={mails.length} total={total} onChange={setOffset} />
            </>
          )
        }
      </Loaded>
    </div>
  );
}
