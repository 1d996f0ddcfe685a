import { useState } from "preact/hooks";
import { api, refreshSession } from "../../api";
import type { Account, Role } from "../../api/types";
import { Check, Search, Select } from "../../components/form";
import { Person, When } from "../../components/labels";
import { Pager } from "../../components/page";
import { Empty, ErrorNotice, Loaded } from "../../components/states";
import { Table, type Column } from "../../components/table";
import { useAction, useResource } from "../../lib/async";
import { count } from "../../lib/format";
import { LinkButton } from "./link";

type Change = Parameters<typeof api.changeAccount>[1];

function columns(change: (name: string, to: Change) => void): Column<Account>[] {
  return [
    { title: "Name", cell: ({ name }) => <Person name={name} /> },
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
      title: "Role",
      class: "tight",
      cell: ({ name, role }) => (
        <Select
          label={`Role of ${name}`}
          value={role}
          options={[
            ["member", "Member"],
            ["reviewer", "Reviewer"],
            ["organiser", "Organiser"],
            ["admin", "Admin"],
          ]}
          onChange={(to) => change(name, { role: to as Role })}
        />
      ),
    },
    {
      title: "Access",
      class: "tight",
      cell: ({ name, disabled }) => (
        <Check label="Disabled" on={disabled} onChange={(on) => change(name, { disabled: on })} />
      ),
    },
    {
      title: "Password",
      class: "tight",
      cell: ({ name }) => (
        <LinkButton
          action="Reset link"
          title={`Reset link for ${name}`}
          create={() => api.createResetLink(name)}
        />
      ),
    },
  ];
}

export function People() {
  const [{ search, offset }, setView] = useState({ search: "", offset: 0 });
  const people = useResource(api.accounts, search.trim(), offset);
  const { error, run } = useAction();
  // One's own role may be the one that changed.
  const change = (name: string, to: Change) =>
    run(() => api.changeAccount(name, to).then(refreshSession).then(people.reload));
  return (
    <div class="stack">
      <Search
        label="Search people"
        value={search}
        onChange={(text) => setView({ search: text, offset: 0 })}
      />
      <p class="muted small">
        An organiser runs contests and screens, and sees private problems. A reviewer can look at
        those that name them as staff. An admin can do everything.
      </p>
      <ErrorNotice error={error} />
      <Loaded from={people}>
        {({ users, total }) =>
          total === 0 ? (
            <Empty icon="search" title="Nobody has such a name" />
          ) : (
            <>
              <Table label="People" rows={users} rowKey={(a) => a.name} columns={columns(change)} />
              <Pager
                offset={offset}
                shown={users.length}
                total={total}
                onChange={(to) => setView({ search, offset: to })}
              />
            </>
          )
        }
      </Loaded>
    </div>
  );
}
