import { useState } from "preact/hooks";
import { peopleApi } from "../../api/people";
import type { Invitation } from "../../api/types";
import { ConfirmButton, Copyable, Field, type Fields } from "../../components/form";
import { Pager } from "../../components/page";
import { Empty, Loaded, Notice } from "../../components/states";
import { Table, type Column } from "../../components/table";
import { useResource } from "../../lib/async";
import { count } from "../../lib/format";
import { useSession } from "../../lib/session";

function columns(reload: () => void): Column<Invitation>[] {
  return [
    {
      title: "For",
      class: "name",
      cell: ({ label, email }) => label ?? email ?? "Anybody with the link",
    },
    { title: "Uses left", class: "number", cell: ({ uses_left }) => count(uses_left) },
    {
      title: "Expires",
      class: "tight muted",
      cell: ({ expires_ms }) => new Date(expires_ms).toLocaleDateString(),
    },
    {
      title: "Actions",
      class: "number untitled",
      cell: ({ key }) => (
        <ConfirmButton
          danger
          action="Revoke"
          title="Revoke this invitation?"
          onSubmit={() => peopleApi.revokeInvitation(key).then(reload)}
        >
          <p>Its link stops working. The accounts that were made with it stay.</p>
        </ConfirmButton>
      ),
    },
  ];
}

export function Invitations() {
  const { site } = useSession();
  const [offset, setOffset] = useState(0);
  const [fresh, setFresh] = useState("");
  const list = useResource(peopleApi.invitations, offset);
  const days = <Field label="Days" name="days" type="number" min={1} max={365} defaultValue="7" />;

  async function create(field: Fields) {
    const terms = {
      label: field("label"),
      uses: Number(field("uses")),
      days: Number(field("days")),
    };
    setFresh(location.origin + (await peopleApi.invite(terms)).path);
    list.reload();
  }
  const mail = (field: Fields) =>
    peopleApi.invite({ email: field("email"), days: Number(field("days")) }).then(list.reload);

  return (
    <div class="stack">
      <div class="row">
        <ConfirmButton
          primary
          action="Make a link"
          title="A link for one person or a group"
          onSubmit={create}
        >
          <Field
            label="Who it is for"
            name="label"
            required={false}
            maxLength={100}
            hint="Only admins see this."
          />
          <Field label="People" name="uses" type="number" min={1} max={10000} defaultValue="1" />
          {days}
        </ConfirmButton>
        {site.mail && (
          <ConfirmButton action="Invite by mail" title="Invite somebody by mail" onSubmit={mail}>
            <Field label="Address" name="email" type="email" autocomplete="off" />
            {days}
          </ConfirmButton>
        )}
      </div>
      {fresh && (
        <Notice tone="good">
          <div class="stack">
            Copy it now. It is not shown again.
            <Copyable label="Link" text={fresh} />
          </div>
        </Notice>
      )}
      <Loaded from={list}>
        {({ invitations, total }) =>
          total === 0 ? (
            <Empty icon="search" title="No invitation is open" />
          ) : (
            <>
              <Table
                label="Invitations"
                rows={invitations}
                rowKey={({ key }) => key}
                columns={columns(list.reload)}
              />
              <Pager
                offset={offset}
                shown={invitations.length}
                total={total}
                onChange={setOffset}
              />
            </>
          )
        }
      </Loaded>
    </div>
  );
}
