// The parts of the account page that say who one is, and how one signs in.
import { useEffect, useState } from "preact/hooks";
import { peopleApi } from "../api/people";
import type { OwnContact } from "../api/types";
import { useAction } from "../lib/async";
import { address, navigate } from "../lib/router";
import { useSession } from "../lib/session";
import { useStore } from "../lib/store";
import { ConfirmButton, Field } from "./form";
import { Status } from "./labels";
import { Section } from "./page";
import { leaveForProvider } from "./sso";
import { ErrorNotice, Notice } from "./states";

export function CurrentPassword() {
  return (
    <Field
      label="Current password"
      name="current"
      type="password"
      autocomplete="current-password"
    />
  );
}

export function ContactSection({
  contact,
  onChanged,
}: {
  contact: OwnContact;
  onChanged: () => void;
}) {
  const { full_name, email, email_confirmed, has_password, sso } = contact;
  const { site } = useSession();
  const { error, run } = useAction();
  const [mailed, setMailed] = useState(false);
  const code = new URLSearchParams(useStore(address).hash.slice(1)).get("confirm");

  useEffect(() => {
    if (!code) return;
    navigate("/account", { replace: true });
    run(() => peopleApi.confirmAddress(code).then(onChanged));
  }, [code, run, onChanged]);

  async function changeAddress(to?: string, password?: string) {
    await peopleApi.changeContact({ email: to, password });
    setMailed(site.mail);
    onChanged();
  }

  return (
    <Section
      title="Name and address"
      lead={`Optional. Only admins and the staff of your contests see them.${sso ? " What the provider says replaces them at each sign-in." : ""}`}
    >
      <div class="row">
        <span class={full_name ? undefined : "muted"}>{full_name ?? "No full name"}</span>
        <ConfirmButton
          action="Set full name"
          title="Your full name"
          onSubmit={(field) =>
            peopleApi.changeContact({ full_name: field("full_name").trim() }).then(onChanged)
          }
        >
          <Field
            label="Full name"
            name="full_name"
            autocomplete="name"
            required={false}
            defaultValue={full_name}
          />
        </ConfirmButton>
      </div>
      <div class="row">
        <span class={email ? undefined : "muted"}>{email ?? "No address"}</span>
        {email_confirmed && <Status icon="check" tone="good" children="Confirmed" />}
        <ConfirmButton
          action="Set address"
          title="Your address"
          onSubmit={(field) => changeAddress(field("email"), field("current"))}
        >
          <Field
            label="Address"
            name="email"
            type="email"
            autocomplete="email"
            required={false}
            defaultValue={email}
          />
          {has_password && <CurrentPassword />}
        </ConfirmButton>
        {email && !email_confirmed && site.mail && (
          <button onClick={() => run(() => changeAddress(email))}>Mail a link to confirm it</button>
        )}
      </div>
      {mailed && email && !email_confirmed && (
        <Notice>To confirm the address, open the link that is on its way to it.</Notice>
      )}
      <ErrorNotice error={error} />
    </Section>
  );
}

export function SsoSection({ contact }: { contact: OwnContact }) {
  const { site } = useSession();
  if (!site.sso || contact.sso || !contact.has_password) return null;
  async function move(password: string) {
    await leaveForProvider({
      next: "/account",
      link: (await peopleApi.ownResetLink(password)).code,
    });
  }
  return (
    <Section
      title="Company sign-in"
      lead={`Keep this account, and sign in to it with ${site.sso}.`}
    >
      <div class="row">
        <ConfirmButton
          action="Connect"
          title={`Sign in with ${site.sso} from now on?`}
          onSubmit={(field) => move(field("current"))}
        >
          <p>Your password, other sessions and API tokens will end.</p>
          <CurrentPassword />
        </ConfirmButton>
      </div>
    </Section>
  );
}
