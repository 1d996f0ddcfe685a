// What a company has, on loopback: a real OpenID Connect provider, and a real SMTP server that
// insists on TLS and a login.
import { execFileSync, spawn } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import type * as Oidc from "oidc-provider";
import { ROOT } from "./server";

const SECRET = "a secret: 100% of it";

export interface Service {
  /** For `warpjudge serve`. */
  options: string[];
  stop: () => Promise<void>;
}

/** Anybody who gives it a name is that person, and is in the groups listed for them. */
export async function startProvider(
  site: string,
  groups: Record<string, string[]>,
): Promise<Service> {
  const library = pathToFileURL(join(ROOT, "web/node_modules/oidc-provider/lib/index.js"));
  const { default: Provider } = (await import(library.href)) as typeof Oidc;
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const provider = new Provider(issuer, {
    clients: [{ client_id: "judge", client_secret: SECRET, redirect_uris: [`${site}/sign-in`] }],
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    cookies: { keys: [SECRET] },
    pkce: { required: () => true },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    claims: {
      profile: ["name", "preferred_username", "groups"],
      email: ["email", "email_verified"],
    },
    // Its own pages for development load a font from the internet.
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({
        sub,
        preferred_username: sub,
        name: `Dr ${sub}`,
        email: `${sub}@example.org`,
        email_verified: true,
        groups: groups[sub] ?? [],
      }),
    }),
  });
  const serve = provider.callback();
  server.on("request", (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", issuer);
    const accountId = searchParams.get("name");
    if (!pathname.startsWith("/interaction/")) return void serve(request, response);
    if (!accountId) {
      response.setHeader("Content-Type", "text/html");
      return void response.end(
        '<link rel=icon href="data:,"><form><input name=name aria-label=Employee></form>',
      );
    }
    const grant = new provider.Grant({ accountId, clientId: "judge" });
    grant.addOIDCScope("openid profile email");
    void grant.save().then((grantId) =>
      provider.interactionFinished(request, response, {
        login: { accountId },
        consent: { grantId },
      }),
    );
  });
  return {
    options: ["--oidc-issuer", issuer, "--oidc-client-id", "judge", "--oidc-client-secret", SECRET],
    async stop() {
      server.closeAllConnections();
      await new Promise((closed) => server.close(closed));
    },
  };
}

export interface MailServer extends Service {
  /** As Python's parser reads them. */
  received: { to: string[]; subject: string; text: string }[];
  /** While it is down, it drops every connection. */
  toggle: () => void;
}

export async function startMailServer(): Promise<MailServer> {
  const folder = await mkdtemp(join(tmpdir(), "warpjudge-mail-"));
  const [certificate, key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mail -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-out", certificate, "-keyout", key], {
    stdio: "ignore",
  });
  // Debian's aiosmtpd is installed for Debian's Python.
  const server = spawn(
    "/usr/bin/python3",
    [join(__dirname, "mail_server.py"), certificate, key, SECRET],
    { stdio: ["pipe", "pipe", "inherit"] },
  );
  const lines = createInterface(server.stdout);
  const [port] = (await once(lines, "line")) as [string];
  const received: MailServer["received"] = [];
  lines.on("line", (line) => received.push(JSON.parse(line) as (typeof received)[number]));
  const settings = {
    smtp: `smtp://127.0.0.1:${port}`,
    "smtp-ca": certificate,
    "smtp-user": "judge",
    "smtp-password": SECRET,
    "mail-from": "judge@example.org",
  };
  return {
    options: Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]),
    received,
    toggle: () => void server.stdin.write("\n"),
    async stop() {
      server.stdin.end();
      await once(server, "exit");
      await rm(folder, { recursive: true });
    },
  };
}
