// The ways into an account: signing in, signing up, and a reset link.
import { useEffect } from "preact/hooks";
import { api } from "../api";
import { Field, Form, NewPasswordField } from "../components/form";
import { Page } from "../components/page";
import { Notice } from "../components/states";
import { address, navigate } from "../lib/router";
import { useSession, useUser } from "../lib/session";
import { useStore } from "../lib/store";

// Links carry their codes in the fragment, which no server or proxy logs.
function useLinkCode(name: string): string | undefined {
  return new URLSearchParams(useStore(address).hash.slice(1)).get(name) ?? undefined;
}

// Only a page of this site will do.
function destination(): string {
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
  const user = useUser();
  useEffect(() => user && navigate(destination(), { replace: true }), [user]);
  return (
    <Page title="Sign in" width="narrow">
      <section class="card">
        <Form
          action="Sign in"
          onSubmit={(field) => signIn(field("name").trim(), field("password"))}
        >
          <NameField />
          <Field label="Password" name="password" type="password" autocomplete="current-password" />
        </Form>
      </section>
      <p class="muted">
        New here? <a href={`/sign-up${location.search}`}>Create an account</a>.
        <br />
        If you lost your password, ask an admin for a reset link.
      </p>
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
      {site.sign_up === "invite" && !invite ? (
        <Notice tone="warn">Sign-up is by invitation. Ask an admin for a link.</Notice>
      ) : (
        <section class="card">
          <Form
            action="Create account"
            onSubmit={(field) => signUp(field("name").trim(), field("password"))}
          >
            <NameField hint="Shown on boards. 2 to 32 letters, digits, dots, dashes or underscores." />
            <NewPasswordField label="Password" />
          </Form>
        </section>
      )}
      <p class="muted">
        Have an account? <a href={`/sign-in${location.search}`}>Sign in</a>.
      </p>
    </Page>
  );
}

export function ResetPage() {
  const code = useLinkCode("code");

  async function reset(code: string, password: string) {
    const user = await api.resetPassword(code, password);
    await signIn(user.name, password);
  }

  return (
    <Page
      title="Choose a new password"
      lead="Your sessions and API tokens will end."
      width="narrow"
    >
      {code ? (
        <section class="card">
          <Form action="Set password" onSubmit={(field) => reset(code, field("password"))}>
            <NewPasswordField label="New password" />
          </Form>
        </section>
      ) : (
        <Notice tone="warn">
          This link lacks its code. Copy the whole of it, or ask for another.
        </Notice>
      )}
    </Page>
  );
}
