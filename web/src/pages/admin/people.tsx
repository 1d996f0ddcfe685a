import { useState } from "preact/hooks";
import { api, refreshSession } from "../../api";
import type { Account, Role } from "../../api/types";
import { Check, ConfirmButton, Dialog, Field, Form, Search, Select } from "../../components/form";
import { Person, When } from "../../components/labels";
import { Pager } from "../../components/page";
import { Empty, ErrorNotice, Loaded } from "../../components/states";
import { Table, type Column } from "../../components/table";
import { Choice } from "../../components/textarea";
import { useAction, useResource } from "../../lib/async";
import { describeContact } from "../../lib/contact";
import { capitalised, count, plural, size } from "../../lib/format";
import { useUser } from "../../lib/session";
import { LinkButton } from "./link";

type Change = Parameters<typeof api.changeAccount>[1];

interface RowProps {
  account: Account;
  onChanged: () => void;
}

function Quota({ account: { name, quota_mib, limit_factor }, onChanged }: RowProps) {
  return (
    <ConfirmButton
      action="Set limits"
      title={`Limits of ${name}`}
      onSubmit={(field) =>
        api
          .changeAccount(name, {
            quota_mib: Number(field("quota")),
            limit_factor: Number(field("factor")),
          })
          .then(onChanged)
      }
    >
      <Field
        label="Quota in MiB"
        name="quota"
        type="number"
        min={1}
        required={false}
        defaultValue={String(quota_mib ?? "")}
        hint="Leave it empty for the site's."
      />
      <Field
        label="Submissions, times the usual"
        name="factor"
        type="number"
        min={1}
        max={10}
        defaultValue={String(limit_factor)}
        hint="At 1, an account can have 100 unfinished, and send 600 a minute."
      />
    </ConfirmButton>
  );
}

const ROLES = ["member", "reviewer", "organiser", "admin"] as const;

// In a dialog, since a menu in the table would save each role that the arrow keys pass.
function RoleChange({ account: { name, role }, onChanged }: RowProps) {
  const [chosen, choose] = useState<Role>();
  const close = () => choose(undefined);
  // One's own role may be the one that changes.
  const save = () =>
    api.changeAccount(name, { role: chosen }).then(refreshSession).then(onChanged).then(close);
  return (
    <>
      <button
        aria-label={`${capitalised(role)}: change the role of ${name}`}
        aria-haspopup="dialog"
        onClick={() => choose(role)}
      >
        {capitalised(role)}
      </button>
      {chosen && (
        <Dialog title={`Role of ${name}`} onClose={close}>
          <Form action="Change the role" onSubmit={save} onCancel={close}>
            <Choice
              label="Role"
              value={chosen}
              onChange={({ currentTarget }) => choose(currentTarget.value as Role)}
              options={ROLES.map((key) => [key, capitalised(key)])}
            />
          </Form>
        </Dialog>
      )}
    </>
  );
}

function Removal({ account: { name, submissions }, onChanged }: RowProps) {
  return useUser()?.name === name ? null : (
    <ConfirmButton
      danger
      action="Delete"
      title={`Delete ${name}?`}
      onSubmit={() => api.removeAccount(name).then(onChanged)}
    >
      <p>
        Their {plural(submissions, "submission")}, places on practice boards, and share links go
        too. Their results in contests stay, without their name or code. This cannot be undone.
      </p>
    </ConfirmButton>
  );
}

function columns(
  change: (name: string, to: Change) => void,
  reload: () => void,
): Column<Account>[] {
  return [
    {
      title: "Name",
      cell: ({ name, ...contact }) => (
        <>
          <Person name={name} />
          <div class="muted small">{describeContact(contact)}</div>
        </>
      ),
    },
    { title: "Joined", class: "tight muted optional", cell: (a) => <When ms={a.created_ms} /> },
    {
      title: "Submissions",
      class: "number optional",
      cell: ({ name, submissions }) => (
        <a class="mono" href={`/submissions?user=${encodeURIComponent(name)}`}>
          {count(submissions)}
        </a>
      ),
    },
    {
      title: "Stored",
      class: "number tight mono",
      cell: ({ stored_bytes, quota_mib }) =>
        size(stored_bytes) + (quota_mib ? ` of ${size(quota_mib * 2 ** 20)}` : ""),
    },
    {
      title: "Role",
      class: "tight",
      cell: (account) => <RoleChange account={account} onChanged={reload} />,
    },
    {
      title: "Access",
      class: "tight",
      cell: ({ name, disabled }) => (
        <Check label="Disabled" on={disabled} onChange={(on) => change(name, { disabled: on })} />
      ),
    },
    {
      title: "Sign-in",
      class: "tight",
      cell: ({ name }) => (
        <LinkButton
          action="Reset link"
          title={`Reset link for ${name}`}
          create={() => api.createResetLink(name)}
        />
      ),
    },
    {
      title: "Quota",
      class: "tight untitled",
      cell: (account) => <Quota account={account} onChanged={reload} />,
    },
    {
      title: "Deletion",
      class: "tight untitled",
      cell: (account) => <Removal account={account} onChanged={reload} />,
    },
  ];
}

export function People() {
  const [{ search, order, offset }, setView] = useState({ search: "", order: "name", offset: 0 });
  const people = useResource(api.accounts, search.trim(), order, offset);
  const { error, run } = useAction();
  // One's own account may be the one that changed.
  const change = (name: string, to: Change) =>
    run(() => api.changeAccount(name, to).then(refreshSession).then(people.reload));
  return (
    <div class="stack">
      <div class="row">
        <Search
          label="Search people"
          value={search}
          onChange={(text) => setView({ search: text, order, offset: 0 })}
        />
        <Select
          label="Order"
          value={order}
          options={[
            ["name", "By name"],
            ["stored", "Most stored first"],
          ]}
          onChange={(to) => setView({ search, order: to, offset: 0 })}
        />
      </div>
      <p class="muted small">
        An organiser writes problems, and runs contests and screens. A reviewer can look at those
        that name them as staff. An admin can do everything. Disabling an account ends its sessions
        and revokes its tokens.
      </p>
      <ErrorNotice error={error} />
      <Loaded from={people}>
        {({ users, total }) =>
          total === 0 ? (
            <Empty icon="search" title="Nobody has such a name" />
          ) : (
            <>
              <Table
                label="People"
                rows={users}
                rowKey={(a) => a.name}
                columns={columns(change, people.reload)}
              />
              <Pager
                offset={offset}
                shown={users.length}
                total={total}
                onChange={(to) => setView({ search, order, offset: to })}
              />
            </>
          )
        }
      </Loaded>
    </div>
  );
}
