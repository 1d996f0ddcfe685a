// A real server and judge, on a port and a data folder of their own.
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const ROOT = resolve(__dirname, "../..");
const PROGRAM = process.env.WARPJUDGE ?? join(ROOT, "build/bin/warpjudge");

export interface Server {
  /** The link that makes the first admin. */
  setUpLink: string;
  stop: () => Promise<void>;
}

function readSetUpLink(server: ChildProcess): Promise<string> {
  return new Promise((found, failed) => {
    let printed = "";
    const read = (piece: Buffer) => {
      printed += piece.toString();
      const link = /http:\/\/\S+#invite=\S+(?=\s)/.exec(printed);
      if (link) found(link[0]);
    };
    server.stdout?.on("data", read);
    server.stderr?.on("data", read);
    server.on("error", failed);
    server.on("exit", () => failed(new Error(`The server ended, having printed:\n${printed}`)));
  });
}

export async function startServer(): Promise<Server> {
  const data = await mkdtemp(join(tmpdir(), "warpjudge-browser-"));
  const options = ["--data", data, "--listen", "127.0.0.1:0", "--device", "emulator"];
  const server = spawn(PROGRAM, ["serve", ...options], { stdio: ["ignore", "pipe", "pipe"] });
  async function stop() {
    if (server.kill()) await once(server, "exit");
    await rm(data, { recursive: true });
  }
  try {
    return { setUpLink: await readSetUpLink(server), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
