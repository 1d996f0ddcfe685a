// A candidate's drafts. Each keystroke goes into a journal in the browser's storage, and leaves it
// only when the server has acknowledged it, so neither a lost connection nor a reload loses any.
import { ApiError, isPassing } from "../../api";
import { sittingApi } from "../../api/screens";
import type { Draft, Edit, Language } from "../../api/types";
import { asError } from "../../lib/async";
import { applyEdit, editBetween } from "../../lib/edits";
import { LANGUAGES, draftName } from "../../lib/language";
import { keep, stored, storedKeys } from "../../lib/storage";
import { Store } from "../../lib/store";

const BATCH_EDITS = 1000;
const BATCH_BYTES = 200_000;
// Tabs share the journals. One leaves them to the tab that is typing, lest it write back old text.
const OTHER_TAB_MS = 3000;
const THIS_TAB = Math.random();

export interface Journal {
  /** The server's revision, and its text. */
  revision: number;
  base: string;
  /** They lead from `base` to `text`. */
  edits: Edit[];
  text: string;
  /** So many of the edits may have arrived unacknowledged. The same are sent until one knows. */
  sent: number;
  /** What a file, or another device's draft, pushed aside. */
  replaced?: string;
  /** How that was typed, if the server never heard it. */
  unheard?: { base: string; edits: Edit[] };
}

/** One problem in one language. Its journal is under draftName(). */
export interface Sheet {
  name: string;
  starter: string;
}

/** Undoes draftName(). No slug has a dot. */
function parse(name: string): { slug: string; language: Language } {
  const [slug = ""] = name.split(".");
  const languages = Object.keys(LANGUAGES) as Language[];
  return { slug, language: languages.find((each) => draftName(slug, each) === name) ?? "cuda" };
}

export function fileName(name: string, remark = ""): string {
  const { slug, language } = parse(name);
  return slug + remark + LANGUAGES[language].suffix;
}

interface Shelf {
  journals: Record<string, Journal>;
  typist?: { tab: number; at_ms: number };
}

const synced = (revision: number, text: string): Journal => ({
  revision,
  base: text,
  edits: [],
  text,
  sent: 0,
});

const sentText = ({ base, edits, sent }: Journal) => edits.slice(0, sent).reduce(applyEdit, base);

function acknowledged(journal: Journal, revision: number): Journal {
  const edits = journal.edits.slice(journal.sent);
  return { ...journal, revision, base: sentText(journal), edits, sent: 0 };
}

/** Whether neither waiting nor the next look at the sitting will settle this refusal. */
export function isLasting(error: unknown): boolean {
  return error instanceof ApiError && !isPassing(error) && ![401, 409, 429].includes(error.status);
}

export class Drafts {
  /** Changes whenever any journal does. */
  readonly store: Store<string | null>;
  /** Why the last save failed. */
  readonly failure = new Store<Error | undefined>(undefined);
  private readonly key: string;
  private readonly refused = new Map<string, { text: string; error: Error }>();
  private parsed?: { json: string; shelf: Shelf };
  private saving?: Promise<void>;

  /** The start tells this sitting from any other in the same browser. */
  constructor(
    startedMs: number,
    private readonly serverNow: () => number,
  ) {
    const prefix = `sitting:${startedMs}:`;
    this.key = storedKeys().find((key) => key.startsWith(prefix)) ?? prefix;
    this.store = stored(this.key);
  }

  private get shelf(): Shelf {
    const json = this.store.value ?? '{"journals":{}}';
    if (this.parsed?.json !== json) this.parsed = { json, shelf: JSON.parse(json) as Shelf };
    return this.parsed.shelf;
  }

  private get otherTabIsTyping(): boolean {
    const { typist } = this.shelf;
    return (
      !!typist && typist.tab !== THIS_TAB && Math.abs(Date.now() - typist.at_ms) < OTHER_TAB_MS
    );
  }

  private put(name: string, journal: Journal, typist = this.shelf.typist): void {
    const shelf = { journals: { ...this.shelf.journals, [name]: journal }, typist };
    this.parsed = { json: JSON.stringify(shelf), shelf };
    keep(this.key, this.parsed.json);
  }

  /** Pairs of name and journal, where the server lacks something. */
  get unsaved(): [string, Journal][] {
    return Object.entries(this.shelf.journals).filter(([, { edits }]) => edits.length > 0);
  }

  /** The same, where text that the server never heard has been set aside. */
  get setAside(): [string, Journal][] {
    return Object.entries(this.shelf.journals).filter(([, { unheard }]) => unheard);
  }

  of({ name, starter }: Sheet): Journal {
    return this.shelf.journals[name] ?? synced(0, starter);
  }

  edit(sheet: Sheet, typed: string, pasted = false): void {
    const journal = this.of(sheet);
    // The server takes only well-formed text, and the editor knows one kind of line end.
    const text = typed.replace(/\r\n?/g, "\n").replace(/[\0\p{Surrogate}]/gu, "\ufffd");
    if (text === journal.text) return;
    const edits = [...journal.edits, editBetween(journal.text, text, this.serverNow(), pasted)];
    this.put(sheet.name, { ...journal, edits, text }, { tab: THIS_TAB, at_ms: Date.now() });
  }

  /** Puts a file, or an earlier text, in the draft's place, and sets the draft aside. */
  replace(sheet: Sheet, next: string): void {
    const { text, replaced, unheard } = this.of(sheet);
    if (next === text) return;
    // Its own keystrokes are recorded, lest what was typed offline should look pasted.
    const retyped = next === replaced ? unheard : undefined;
    this.edit(sheet, retyped?.base ?? next, true);
    const journal = this.of(sheet);
    const typed = retyped && { text: next, edits: [...journal.edits, ...retyped.edits] };
    const aside = text === sheet.starter ? {} : { replaced: text, unheard: undefined };
    this.put(sheet.name, { ...journal, ...typed, ...aside });
  }

  forgetReplaced(sheet: Sheet): void {
    this.put(sheet.name, { ...this.of(sheet), replaced: undefined, unheard: undefined });
  }

  /** Once the sitting is over. */
  discardSetAside(name: string): void {
    const journal = this.shelf.journals[name];
    if (journal) this.put(name, { ...journal, replaced: undefined, unheard: undefined });
    this.forgetIfSaved();
  }

  /** Takes in what another device saved. Anything unsaved here is set aside, not dropped. */
  receive({ problem, language, source, revision }: Draft): void {
    const name = draftName(problem, language);
    const journal = this.shelf.journals[name] ?? synced(0, source);
    if (revision <= journal.revision || this.otherTabIsTyping) return;
    if (journal.sent > 0 && sentText(journal) === source) {
      this.put(name, acknowledged(journal, revision));
    } else {
      const { text, base, edits } = journal;
      const aside = edits.length > 0 ? { replaced: text, unheard: { base, edits } } : {};
      this.put(name, { ...journal, ...synced(revision, source), ...aside });
    }
  }

  private async sendBatch(name: string, pending: Journal): Promise<void> {
    const journal = {
      ...pending,
      sent: pending.sent || Math.min(pending.edits.length, BATCH_EDITS),
    };
    this.put(name, journal);
    const { revision, sent } = journal;
    const edits = journal.edits.slice(0, sent);
    const fits = new Blob([JSON.stringify(edits)]).size <= BATCH_BYTES;
    const draft = { source: sentText(journal), revision, edits: fits ? edits : undefined };
    const { slug, language } = parse(name);
    const saved = await sittingApi.saveDraft(slug, { ...draft, language });
    const now = this.shelf.journals[name];
    if (now?.revision === revision && now.sent === sent) {
      this.put(name, acknowledged(now, saved.revision));
    }
  }

  // A text that is refused, say for its size, must not hold up what is typed after it.
  private skipRefused(name: string, error: Error): void {
    const now = this.shelf.journals[name];
    if (!now) return;
    this.refused.set(name, { text: sentText(now), error });
    const whole = editBetween(now.base, now.text, this.serverNow());
    whole.paste = now.edits.some((edit) => edit.paste && whole.text.includes(edit.text));
    this.put(name, { ...now, edits: [whole], sent: 0 });
  }

  private async saveOne(name: string): Promise<void> {
    const journal = this.shelf.journals[name];
    if (!journal?.edits.length) return;
    const refused = this.refused.get(name);
    if (refused?.text === journal.text) throw refused.error;
    try {
      await this.sendBatch(name, journal);
    } catch (thrown) {
      if (isLasting(thrown)) this.skipRefused(name, asError(thrown));
      throw thrown;
    }
  }

  /** Sends one batch of each draft. Never rejects: see `failure`. */
  save(): Promise<void> {
    if (this.otherTabIsTyping) return Promise.resolve();
    const batches = () => Promise.allSettled(this.unsaved.map(([name]) => this.saveOne(name)));
    return (this.saving ??= batches().then((outcomes) => {
      const failed = outcomes.find((outcome) => outcome.status === "rejected");
      this.failure.set(failed && asError(failed.reason));
      this.saving = undefined;
    }));
  }

  /** Resolves once the server has everything. */
  async saveAll(): Promise<void> {
    while (this.unsaved.length > 0) {
      if (this.otherTabIsTyping) throw new Error("Another tab is still saving. Try again.");
      await this.save();
      if (this.failure.value) throw this.failure.value;
    }
  }

  /** Leaves no code on what may be a borrowed computer, unless this is its only copy. */
  forgetIfSaved(): void {
    if (this.unsaved.length + this.setAside.length === 0) keep(this.key, null);
  }
}
