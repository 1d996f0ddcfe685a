// A real server and judge, or one with a scripted GPU judge, on a port and a data folder of their own.
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rename, rm, symlink, writeFile } from "node:fs/promises";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const ROOT = resolve(__dirname, "../..");
export const PROGRAM = process.env.WARPJUDGE ?? join(ROOT, "build/bin/warpjudge");

export interface Server {
  /** The link that makes the first admin. */
  setUpLink: string;
  /** The folder of the operator's own problems, which is read at each start. */
  problems: string;
  /** Starts again at the same address, with the same data, and with any more options. */
  restart: (more?: string[]) => Promise<void>;
  stop: () => Promise<void>;
}

function readLink(server: ChildProcess, pattern: RegExp): Promise<string> {
  return new Promise((found, failed) => {
    let printed = "";
    const read = (piece: Buffer) => {
      printed += piece.toString();
      const link = pattern.exec(printed);
      if (link) found(link[0]);
    };
    server.stdout?.on("data", read);
    server.stderr?.on("data", read);
    server.on("error", failed);
    server.on("exit", () => failed(new Error(`The server ended, having printed:\n${printed}`)));
  });
}

/** Where the scripted site's clock stands, until a test moves it. */
export const SCRIPTED_EPOCH_MS = 1_800_000_000_000;

export interface ScriptedServer {
  setUpLink: string;
  setClock: (aheadMs: number) => Promise<void>;
  stop: () => Promise<void>;
}

/** Its judge says that it is a GPU, and does what each source tells it: tests/server/scripted.h. */
export async function startScriptedServer(flags: string[] = []): Promise<ScriptedServer> {
  const folder = await mkdtemp(join(tmpdir(), "warpjudge-browser-"));
  const build = dirname(dirname(PROGRAM));
  await symlink(join(build, "share/warpjudge/web"), join(folder, "web"));
  for (const flag of flags) await writeFile(join(folder, flag), "");
  const server = spawn(join(build, "tests/scripted_site"), [folder]);
  return {
    setUpLink: await readLink(server, /http:\/\/\S+#invite=\S+(?=\s)/),
    async setClock(aheadMs) {
      await writeFile(join(folder, "next"), String(aheadMs));
      await rename(join(folder, "next"), join(folder, "clock"));
    },
    async stop() {
      server.stdin.end();
      await once(server, "exit");
      await rm(folder, { recursive: true });
    },
  };
}

/** For a server whose address others must know before it starts. */
export async function freeAddress(): Promise<string> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return `127.0.0.1:${port}`;
}

export async function startServer(at = "127.0.0.1:0", first: string[] = []): Promise<Server> {
  const folder = await mkdtemp(join(tmpdir(), "warpjudge-browser-"));
  const problems = join(folder, "problems");
  await mkdir(problems);
  const options = ["--data", join(folder, "data"), "--problems", problems, "--device", "emulator"];
  const serve = (address: string, more: string[] = []) =>
    spawn(PROGRAM, ["serve", "--listen", address, ...options, ...more], {
      stdio: ["ignore", "pipe", "pipe"],
    });

  let server = serve(at, first);
  const halt = async () => server.kill() && (await once(server, "exit"));
  async function stop() {
    await halt();
    await rm(folder, { recursive: true });
  }
  try {
    const setUpLink = await readLink(server, /http:\/\/\S+#invite=\S+(?=\s)/);
    async function restart(more?: string[]) {
      await halt();
      server = serve(new URL(setUpLink).host, more);
      await readLink(server, /http:\/\/\S+(?=\s)/);
    }
    return { setUpLink, problems, restart, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
