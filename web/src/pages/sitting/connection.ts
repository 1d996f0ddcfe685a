// A candidate's line to the server: what it last said of the sitting, its clock, and the drafts.
import { ApiError, candidateSecret } from "../../api";
import { sittingApi } from "../../api/screens";
import type { Sitting } from "../../api/types";
import { asError } from "../../lib/async";
import { Store } from "../../lib/store";
import { Drafts } from "./drafts";

const POLL_MS = 3000;
const SAVE_MS = 1000;

export interface Heard {
  sitting?: Sitting;
  /** From the start on. */
  drafts?: Drafts;
  /** Why the last look failed. */
  error?: Error;
}

export const isRefused = (error?: Error) => error instanceof ApiError && error.status === 401;

export class Connection {
  readonly heard = new Store<Heard>({});
  private aheadMs = 0;

  readonly serverNow = () => Date.now() + this.aheadMs;

  private readonly hear = (sitting: Sitting) => {
    let { drafts } = this.heard.value;
    const { started_ms, state, now_ms } = sitting;
    this.aheadMs = now_ms - Date.now();
    // Not known by the link or the name, so that what is unsaved outlasts a change of either.
    if (started_ms) drafts ??= new Drafts(started_ms, this.serverNow);
    for (const saved of sitting.drafts ?? []) drafts?.receive(saved);
    if (state === "finished") drafts?.forgetIfSaved();
    this.heard.set({ sitting, drafts });
  };

  readonly look = async () => {
    const before = this.heard.value;
    try {
      const sitting = await sittingApi.sitting();
      // An answer that crossed with a start or a finish is out of date.
      if (this.heard.value.sitting === before.sitting) this.hear(sitting);
    } catch (thrown) {
      this.heard.set({ ...this.heard.value, error: asError(thrown) });
    }
  };

  readonly start = () => sittingApi.start().then(this.hear);

  readonly finish = async () => {
    await this.heard.value.drafts?.saveAll();
    this.hear(await sittingApi.finish());
  };

  /** Returns a function that closes it. */
  open(secret: string): () => void {
    candidateSecret.set(secret);
    let looking: Promise<unknown> | undefined;
    const poll = () => {
      if (isRefused(this.heard.value.error)) return;
      looking ??= this.look().then(() => (looking = undefined));
    };
    const save = () => {
      const { sitting, drafts, error } = this.heard.value;
      if (sitting?.state === "running" && !isRefused(error)) void drafts?.save();
    };
    poll();
    const timers = [setInterval(poll, POLL_MS), setInterval(save, SAVE_MS)];
    return () => {
      timers.forEach(clearInterval);
      candidateSecret.set("");
    };
  }
}
