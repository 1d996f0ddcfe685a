// A draft is kept on every keystroke, for each person apart, so that a shared computer shows nobody
// another's code. What a visitor types becomes theirs when they sign in.
import { useLayoutEffect } from "preact/hooks";
import { useLapsedName, useUser } from "./session";
import { spliceBetween } from "./splice";
import { keep, stored, storedKeys, useStored } from "./storage";

// All of a site's drafts share the browser's few megabytes.
const HISTORY_DRAFTS = 20;
const HISTORY_CHARACTERS = 300_000;
const ALL_HISTORIES_CHARACTERS = 1_500_000;
// An edit that removes this much, and most of the draft, counts as replacing it.
const SWEEPING_CHARACTERS = 80;

export interface EarlierDraft {
  text: string;
  replaced_ms: number;
  /** It was opened from the site, and never edited. */
  copy?: boolean;
}

export interface Draft {
  text: string;
  starter: string;
  edit: (text: string, pasted?: boolean) => void;
  /** Puts other text in the draft's place. `copy` says that the site has that text too. */
  replace: (text: string, copy?: boolean) => void;
  /** The work that was last replaced. An unedited copy never takes its place. */
  replaced: string | null;
  forgetReplaced: () => void;
  /** Newest first. */
  history?: () => EarlierDraft[];
}

function readHistory(key: string): EarlierDraft[] {
  try {
    return JSON.parse(stored(key).value ?? "[]") as EarlierDraft[];
  } catch {
    return [];
  }
}

// Histories must leave room for the drafts themselves, so those longest unused give way.
function pruneHistories(): void {
  const usedMs = (key: string) => readHistory(key)[0]?.replaced_ms ?? 0;
  const keys = storedKeys().filter((key) => key.startsWith("drafts:"));
  let room = ALL_HISTORIES_CHARACTERS;
  for (const key of keys.sort((a, b) => usedMs(b) - usedMs(a))) {
    room -= stored(key).value?.length ?? 0;
    if (room < 0) keep(key, null);
  }
}

// Past the limits, copies go first, and then the oldest work. The newest work always stays.
function addToHistory(key: string, text: string, copy: boolean): void {
  const earlier = readHistory(key);
  if (copy && earlier.some((draft) => draft.text === text)) return;
  const all: EarlierDraft[] = [
    { text, replaced_ms: Date.now(), copy },
    ...earlier.filter((draft) => draft.text !== text),
  ];
  let room = HISTORY_CHARACTERS;
  const kept = [...all]
    .sort((a, b) => Number(a.copy) - Number(b.copy))
    .filter(({ text }, at) => ((room -= text.length) >= 0 && at < HISTORY_DRAFTS) || at === 0);
  keep(key, JSON.stringify(all.filter((draft) => kept.includes(draft))));
  pruneHistories();
}

export function useDraft(name: string, starter: string): Draft {
  const user = useUser();
  const lapsed = useLapsedName();
  const owned = `${user?.name ?? lapsed}:${name}`;
  const [visitors, keepVisitors] = useStored(`draft::${name}`);
  const [own, keepOwn] = useStored(`draft:${owned}`);
  const [replaced, keepReplaced] = useStored(`replaced:${owned}`);
  const [isCopy, keepIsCopy] = useStored(`copy:${owned}`);
  const historyKey = `drafts:${owned}`;

  function put(text: string, copy = false) {
    keepOwn(text === starter ? null : text);
    if (copy || isCopy) keepIsCopy(copy ? "1" : null);
  }

  function edit(text: string) {
    if (own !== null) {
      const { from, to } = spliceBetween(own, text);
      const sweeping = to - from > Math.max(SWEEPING_CHARACTERS, own.length / 2);
      if (sweeping) addToHistory(historyKey, own, !!isCopy);
    }
    put(text);
  }

  function replace(text: string, copy = false) {
    if (text === own) return;
    if (own !== null) addToHistory(historyKey, own, !!isCopy);
    if (own !== null && !isCopy) keepReplaced(own);
    else if (text === replaced) keepReplaced(null);
    put(text, copy && text !== replaced);
  }

  useLayoutEffect(() => {
    if (!user) return;
    const visitorsKey = `drafts::${name}`;
    if (stored(visitorsKey).value) {
      for (const { text, copy } of readHistory(visitorsKey).reverse()) {
        addToHistory(historyKey, text, !!copy);
      }
      for (const key of [visitorsKey, `replaced::${name}`]) keep(key, null);
    }
    if (visitors === null) return;
    replace(visitors);
    keepVisitors(null);
    keep(`copy::${name}`, null);
  });

  return {
    text: (user && visitors) ?? own ?? starter,
    starter,
    edit,
    replace,
    replaced,
    forgetReplaced: () => keepReplaced(null),
    history: () => readHistory(historyKey),
  };
}
