// A problem's draft while it is edited. Edits are saved as they are typed, each against the file
// that it began from, so that no author overwrites another unseen.
import { ApiError, isPassing } from "../../api";
import { authoringApi } from "../../api/authoring";
import type { DraftVerification, OwnProblem } from "../../api/types";
import { asError } from "../../lib/async";
import { Store } from "../../lib/store";

const PAUSE_MS = 500;
const RETRY_MS = 3000;

interface Edit {
  text: string;
  /** The digest of the file that it began from, if there was one. */
  base?: string;
}

interface State {
  problem: OwnProblem;
  /** By file, those that are not saved. */
  edits: ReadonlyMap<string, Edit>;
  error?: Error;
}

export const fileOf = ({ files }: OwnProblem, name: string) =>
  files.find((file) => file.name === name);

/** The files that somebody else has changed under an edit. */
export const conflictsOf = ({ problem, edits }: State) =>
  [...edits].filter(([name, { base }]) => base !== fileOf(problem, name)?.digest).map(([n]) => n);

export class Draft {
  readonly state: Store<State>;
  private timer?: ReturnType<typeof setTimeout>;
  private last: Promise<unknown> = Promise.resolve();

  constructor(problem: OwnProblem) {
    this.state = new Store<State>({ problem, edits: new Map() });
  }

  private update(change: Partial<State>) {
    this.state.set({ ...this.state.value, ...change });
  }

  /** Requests take turns, so that no answer replaces a later one. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.last.then(work);
    this.last = done.catch(() => undefined);
    return done;
  }

  private saveAfter(pauseMs: number) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.inTurn(() => this.save()), pauseMs);
  }

  private setEdit(name: string, edit?: Edit) {
    const edits = new Map(this.state.value.edits);
    if (edit) edits.set(name, edit);
    else edits.delete(name);
    this.update({ edits });
    this.saveAfter(PAUSE_MS);
  }

  /** An edit that the server has is done with, and one that has gone on since starts from there. */
  private take(problem: OwnProblem, sent = new Map<string, Edit>()) {
    const edits = new Map(this.state.value.edits);
    for (const [name, { text }] of edits) {
      const file = fileOf(problem, name);
      if (text === file?.text || text === sent.get(name)?.text) edits.delete(name);
      else if (sent.has(name)) edits.set(name, { text, base: file?.digest });
    }
    this.update({ problem, edits, error: undefined });
  }

  private async save(): Promise<void> {
    const { problem, edits } = this.state.value;
    const conflicts = conflictsOf(this.state.value);
    const sent = new Map([...edits].filter(([name]) => !conflicts.includes(name)));
    if (sent.size === 0) return;
    const changes = [...sent].map(([name, edit]) => ({ name, ...edit }));
    try {
      const saved = await authoringApi.change(problem.slug, changes).catch((thrown: unknown) => {
        if (thrown instanceof ApiError && thrown.status === 409) return undefined;
        throw thrown;
      });
      if (saved) {
        this.take(saved, sent);
        return;
      }
      const fresh = await authoringApi.read(problem.slug);
      if (fresh.digest === problem.digest)
        throw new Error("This problem can no longer be changed.");
      this.take(fresh);
      await this.save();
    } catch (thrown) {
      this.update({ error: asError(thrown) });
      if (isPassing(thrown)) this.saveAfter(RETRY_MS);
    }
  }

  text(name: string): string | undefined {
    const { problem, edits } = this.state.value;
    return (edits.get(name) ?? fileOf(problem, name))?.text;
  }

  edit(name: string, text: string): void {
    const { problem, edits } = this.state.value;
    const { base } = edits.get(name) ?? { base: fileOf(problem, name)?.digest };
    this.setEdit(name, { text, base });
  }

  resolve(name: string, keepOwn: boolean): void {
    const base = fileOf(this.state.value.problem, name)?.digest;
    this.setEdit(name, keepOwn ? { text: this.text(name) ?? "", base } : undefined);
  }

  /** Saves every edit, and then does the work, which yields the problem as it leaves it. */
  perform(work: (problem: OwnProblem) => Promise<OwnProblem>): Promise<void> {
    return this.inTurn(async () => {
      await this.save();
      const { problem, error } = this.state.value;
      if (error) throw error;
      const [conflict] = conflictsOf(this.state.value);
      if (conflict) throw new Error(`First choose which ${conflict} to keep.`);
      try {
        this.take(await work(problem));
      } catch (thrown) {
        if (thrown instanceof ApiError && thrown.status === 409) {
          this.take(await authoringApi.read(problem.slug));
        }
        throw thrown;
      }
    });
  }

  private setVerification(verification?: DraftVerification) {
    this.update({ problem: { ...this.state.value.problem, verification } });
  }

  /** Neither of these fails, since each is soon done again. */
  readonly follow = (): void => {
    const { slug } = this.state.value.problem;
    this.inTurn(async () =>
      this.setVerification((await authoringApi.verification(slug)).verification),
    ).catch(() => undefined);
  };

  readonly refresh = (): void => {
    const { slug } = this.state.value.problem;
    this.inTurn(async () => {
      this.take(await authoringApi.read(slug));
      await this.save();
    }).catch(() => undefined);
  };
}

const opened = new Map<string, Draft>();
const isUnsaved = (draft?: Draft) => !!draft?.state.value.edits.size;

addEventListener("beforeunload", (event) => {
  if ([...opened.values()].some(isUnsaved)) event.preventDefault();
});

/** What is unsaved is still there when its author comes back from another page. */
export async function openDraft(author: string, slug: string): Promise<Draft> {
  const key = `${author}/${slug}`;
  const earlier = opened.get(key);
  const draft = earlier && isUnsaved(earlier) ? earlier : new Draft(await authoringApi.read(slug));
  opened.set(key, draft);
  return draft;
}
