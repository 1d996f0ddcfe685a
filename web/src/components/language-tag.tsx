import type { Language } from "../api/types";
import { LANGUAGES } from "../lib/language";

/** Nothing for CUDA, which goes without saying. */
export function LanguageTag({ of: { language } }: { of: { language: Language } }) {
  return language === "cuda" ? null : <span class="tag">{LANGUAGES[language].title}</span>;
}
