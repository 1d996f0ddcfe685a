// The language that one writes in, among those that a site or an event takes.
import { useEffect, useState } from "preact/hooks";
import type { Language, Problem } from "../api/types";
import { useDraft, type Draft } from "./draft";
import { useStored } from "./storage";

export const LANGUAGES: Record<Language, { title: string; suffix: string }> = {
  cuda: { title: "CUDA", suffix: ".cu" },
  triton: { title: "Triton", suffix: ".py" },
};

export const languageOptions = (languages: Language[]) =>
  languages.map((language) => [language, LANGUAGES[language].title] as const);

/** The name under which a problem's draft in this language is kept. */
export const draftName = (name: string, language: Language) =>
  language === "cuda" ? name : name + LANGUAGES[language].suffix;

export function checkLanguage(language: Language, languages: Language[]): void {
  if (!languages.includes(language)) {
    throw new Error(`${LANGUAGES[language].title} cannot be submitted here.`);
  }
}

export interface LanguageChoice {
  language: Language;
  languages: Language[];
  choose: (language: string) => void;
}

export function useLanguage(languages: Language[]): LanguageChoice {
  const [kept, choose] = useStored("language");
  const language = languages.find((name) => name === kept) ?? languages[0] ?? "cuda";
  return { language, languages, choose };
}

export interface Solution extends Draft, LanguageChoice {
  /** Turns to the language, and replaces its draft. Throws if it is not one of the languages. */
  open: (text: string, language: Language, copy?: boolean) => void;
}

/** `draft` is that of the chosen language. */
export function useSolution(choice: LanguageChoice, draft: Draft): Solution {
  const [opened, setOpened] = useState<Parameters<Solution["open"]>>();
  useEffect(() => {
    if (opened?.[1] !== choice.language) return;
    draft.replace(opened[0], opened[2]);
    setOpened(undefined);
  }, [opened, choice.language, draft]);

  function open(text: string, language: Language, copy?: boolean) {
    checkLanguage(language, choice.languages);
    choice.choose(language);
    setOpened([text, language, copy]);
  }
  return { ...draft, ...choice, open };
}

/** A problem's drafts in this browser. */
export function useKeptSolution(name: string, { starters }: Problem, languages: Language[]) {
  const choice = useLanguage(languages);
  return useSolution(choice, useDraft(draftName(name, choice.language), starters[choice.language]));
}
