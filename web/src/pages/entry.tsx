// The ways into an account: signing in, signing up, and a reset link.
import { useEffect, useState } from "preact/hooks";
import { api } from "../api";
import { peopleApi } from "../api/people";
import { Field, Form, NewPasswordField } from "../components/form";
import { Page } from "../components/page";
import { SsoButton, SsoReturn } from "../components/sso";
import { Notice } from "../components/states";
import { address, navigate } from "../lib/router";
import { useSession } from "../lib/session";
import { useStore } from "../lib/store";

// Links carry their codes in the fragment, which no server or proxy logs.
function useLinkCode(name: string): string | undefined {
  return new URLSearchParams(useStore(address).hash.slice(1)).get(name) ?? undefined;
}

// Only a page of this site will do.
function destination(): string {
  // A private site asks for the sign-in at the address that was wanted.
  if (!/^\/(sign-in|sign-up|reset)\/?$/.test(location.pathname)) return location.href;
  const next = new URLSearchParams(location.search).get("next") ?? "/";
  return location.origin + (next.startsWith("/") ? next : "/");
}

async function signIn(name: string, password: string): Promise<void> {
  const next = destination();
  await api.signIn(name, password);
  navigate(next, { replace: true });
}

function NameField({ hint }: { hint?: string }) {
  return (
    <Field
      label="Name"
      name="name"
      hint={hint}
      autocomplete="username"
      autocapitalize="none"
      spellcheck={false}
    />
  );
}

export function SignInPage() {
  const { searchParams } = useStore(address);
  return searchParams.has("state") ? <SsoReturn /> : <SignInChoices />;
}

function SignInChoices() {
  const { user, site } = useSession();
  useEffect(() => user && navigate(destination(), { replace: true }), [user]);
  return (
    <Page title="Sign in" lead={site.private && "This warpjudge site is private."} width="narrow">
      <SsoButton next={destination()} />
      {site.passwords && (
        <>
          <section class="card">
            <Form
              action="Sign in"
              onSubmit={(field) => signIn(field("name").trim(), field("password"))}
            >
              <NameField />
              <Field
                label="Password"
                name="password"
                type="password"
                autocomplete="current-password"
              />
            </Form>
          </section>
          <p class="muted">
            New here? <a href={`/sign-up${location.search}`}>Create an account</a>.
            <br />
            If you lost your password,{" "}
            {site.mail ? (
              <a href="/reset">get a reset link by mail</a>
            ) : (
              "ask an admin for a reset link"
            )}
            .
          </p>
        </>
      )}
    </Page>
  );
}

export function SignUpPage() {
  const { site } = useSession();
  const invite = useLinkCode("invite");
  const settingUp = site.needs_admin && invite !== undefined;

  async function signUp(name: string, password: string) {
    await api.signUp(name, password, invite);
    await signIn(name, password);
  }

  return (
    <Page
      title={settingUp ? "Set up this site" : "Create an account"}
      lead={settingUp && "This account will be its first admin."}
      width="narrow"
    >
      {site.needs_admin && !invite && (
        <Notice>
          This site has no admin yet. If it is yours, open the set-up link that{" "}
          <code>warpjudge serve</code> printed.
        </Notice>
      )}
      <SsoButton next={destination()} link={invite} />
      {site.sign_up === "invite" && !invite ? (
        <Notice tone="warn">Sign-up is by invitation. Ask an admin for a link.</Notice>
      ) : (
        site.passwords && (
          <section class="card">
            <Form
              action="Create account"
              onSubmit={(field) => signUp(field("name").trim(), field("password"))}
            >
              <NameField hint="Shown on boards. 2 to 32 letters, digits, dots, dashes or underscores." />
              <NewPasswordField label="Password" />
            </Form>
          </section>
        )
      )}
      <p class="muted">
        Have an account? <a href={`/sign-in${location.search}`}>Sign in</a>.
      </p>
    </Page>
  );
}

function LostPassword() {
  const [sentTo, setSentTo] = useState("");
  const ask = (email: string) => peopleApi.mailResetLink(email).then(() => setSentTo(email));
  return (
    <Page title="Reset your password" width="narrow">
      <section class="card">
        <Form action="Mail me a link" onSubmit={(field) => ask(field("email"))}>
          <Field label="Address" name="email" type="email" autocomplete="email" />
        </Form>
      </section>
      {sentTo && (
        <Notice tone="good">
          If an account has confirmed {sentTo}, a link is on its way there.
        </Notice>
      )}
    </Page>
  );
}

export function ResetPage() {
  const { site } = useSession();
  const code = useLinkCode("code");
  if (!code && site.mail && site.passwords) return <LostPassword />;

  async function reset(code: string, password: string) {
    const user = await api.resetPassword(code, password);
    await signIn(user.name, password);
  }

  return (
    <Page
      title={site.passwords ? "Choose a new password" : "Get back into your account"}
      lead="Your sessions and API tokens will end."
      width="narrow"
    >
      {code && <SsoButton action="Use this account through" next={destination()} link={code} />}
      {code ? (
        site.passwords && (
          <section class="card">
            <Form action="Set password" onSubmit={(field) => reset(code, field("password"))}>
              <NewPasswordField label="New password" />
            </Form>
          </section>
        )
      ) : (
        <Notice tone="warn">
          This link lacks its code. Copy the whole of it, or ask for another.
        </Notice>
      )}
    </Page>
  );
}
