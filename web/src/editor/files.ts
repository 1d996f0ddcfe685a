import type { Language } from "../api/types";
import type { Draft } from "../lib/draft";
import { count } from "../lib/format";
import { LANGUAGES, type Solution } from "../lib/language";

/** A dropped or chosen file's text. Throws an error that is fit to show. */
export async function readSource(file: File, maxBytes: number): Promise<string> {
  if (file.size > maxBytes) {
    throw new Error(`${file.name} has ${count(file.size)} bytes; the limit is ${count(maxBytes)}.`);
  }
  // FileReader, unlike File.text(), honours the UTF-16 byte-order mark that Windows tools write.
  const text = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsText(file);
  });
  if (text.includes("\0")) throw new Error(`${file.name} is not a text file.`);
  return text.replace(/\r\n?/g, "\n");
}

/** Into the draft of the language that its suffix names, or else into the present one. */
export async function openFile(draft: Draft & Partial<Solution>, file: File, maxBytes: number) {
  const text = await readSource(file, maxBytes);
  const language = (Object.keys(LANGUAGES) as Language[]).find((name) =>
    file.name.toLowerCase().endsWith(LANGUAGES[name].suffix),
  );
  if (language && draft.open) draft.open(text, language);
  else draft.replace(text);
}

export function download(name: string, content: string | Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
