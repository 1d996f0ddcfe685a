import { useState } from "preact/hooks";
import { api } from "../api";
import { peopleApi } from "../api/people";
import type { OwnContact, Token } from "../api/types";
import { ConfirmButton, Copyable, Field, Form, NewPasswordField } from "../components/form";
import { ContactSection, CurrentPassword, SsoSection } from "../components/contact";
import { Icon } from "../components/icon";
import { When } from "../components/labels";
import { OwnStorage } from "../components/own-storage";
import { MembersOnly, Page, Section } from "../components/page";
import { Loaded, Notice } from "../components/states";
import { Table } from "../components/table";
import { useResource } from "../lib/async";
import { navigate } from "../lib/router";
import { useUser } from "../lib/session";
import { keep, storedKeys } from "../lib/storage";

function TokenTable({ tokens, onChanged }: { tokens: Token[]; onChanged: () => void }) {
  const revoke = ({ id, label }: Token) => (
    <ConfirmButton
      danger
      action="Revoke"
      title={`Revoke ${label || "this token"}?`}
      onSubmit={() => api.revokeToken(id).then(onChanged)}
    >
      <p>Whatever uses it will be signed out at once.</p>
    </ConfirmButton>
  );
  return (
    <Table
      label="Tokens"
      rows={tokens}
      rowKey={({ id }) => id}
      columns={[
        { title: "Label", class: "name", cell: ({ label }) => label },
        { title: "Made", class: "tight muted optional", cell: (t) => <When ms={t.created_ms} /> },
        {
          title: "Used",
          class: "tight muted",
          cell: (t) => (t.used_ms ? <When ms={t.used_ms} /> : "never"),
        },
        tokens.some((t) => t.expires_ms) && {
          title: "Expires",
          class: "tight muted",
          cell: (t) => t.expires_ms && new Date(t.expires_ms).toLocaleDateString(),
        },
        { title: "Actions", class: "number untitled", cell: revoke },
      ]}
    />
  );
}

function Tokens() {
  const list = useResource(api.tokens);
  const [fresh, setFresh] = useState("");

  async function create(label: string) {
    setFresh((await api.createToken(label)).token);
    list.reload();
  }

  return (
    <Section
      title="API tokens"
      lead={
        <>
          For <code>warpjudge login --token</code>, and for scripts as{" "}
          <code>Authorization: Bearer</code>. A token can do all that you can.
        </>
      }
    >
      <Loaded from={list}>
        {({ tokens }) =>
          tokens.length > 0 && <TokenTable tokens={tokens} onChanged={list.reload} />
        }
      </Loaded>
      {fresh && (
        <Notice tone="good">
          <div class="stack">
            Copy it now. It is not shown again.
            <Copyable label="New token" text={fresh} />
          </div>
        </Notice>
      )}
      <Form action="Create token" onSubmit={(field) => create(field("label"))}>
        <Field label="Label" name="label" placeholder="Where it will be used" autocomplete="off" />
      </Form>
    </Section>
  );
}

function Settings({ contact, reload }: { contact: OwnContact; reload: () => void }) {
  const user = useUser();
  const [changes, setChanges] = useState(0);

  async function changePassword(current: string, next: string) {
    await api.changePassword(current, next);
    setChanges(changes + 1);
  }

  // Whoever takes the name next must not find this person's drafts.
  async function deleteAccount(password: string) {
    await api.deleteAccount(password);
    for (const key of storedKeys()) if (key.split(":")[1] === user?.name) keep(key, null);
    navigate("/");
  }

  return (
    <>
      <ContactSection contact={contact} onChanged={reload} />
      <SsoSection contact={contact} />
      {contact.has_password && (
        <Section
          title="Password"
          lead="Changing it ends your other sessions and revokes your tokens."
        >
          <Form
            action="Change password"
            onSubmit={(field) => changePassword(field("current"), field("password"))}
          >
            <input hidden readOnly autocomplete="username" value={user?.name} />
            <CurrentPassword />
            <NewPasswordField label="New password" />
          </Form>
          {changes > 0 && <Notice tone="good">Your password is changed.</Notice>}
        </Section>
      )}
      <Tokens key={changes} />
      <OwnStorage />
      <Section
        title="Your data"
        lead="Your submissions, with source and results, and your shared programs."
      >
        <div class="row">
          <a class="button" href={api.exportAddress} download="warpjudge-export.json">
            <Icon name="download" />
            Export as JSON
          </a>
          <ConfirmButton
            danger
            action="Delete account"
            title="Delete your account?"
            onSubmit={(field) => deleteAccount(field("current"))}
          >
            <p>
              Your submissions, places on practice boards, share links and the drafts in this
              browser go with it. Your results in contests stay, without your name or code. This
              cannot be undone.
            </p>
            {contact.has_password && <CurrentPassword />}
          </ConfirmButton>
        </div>
      </Section>
    </>
  );
}

function OwnSettings() {
  const contact = useResource(peopleApi.contact);
  return (
    <Loaded from={contact}>{(own) => <Settings contact={own} reload={contact.reload} />}</Loaded>
  );
}

export function AccountPage() {
  const user = useUser();
  return (
    <Page title="Account" lead={user && `Signed in as ${user.name}.`}>
      <MembersOnly to="see your account">
        <OwnSettings />
      </MembersOnly>
    </Page>
  );
}
