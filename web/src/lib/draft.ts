// A draft is kept on every keystroke, for each person apart, so that a shared computer shows nobody
// another's code. What a visitor types becomes theirs when they sign in.
import { useLayoutEffect } from "preact/hooks";
import { useUser } from "./session";
import { useStored } from "./storage";

export interface Draft {
  text: string;
  starter: string;
  edit: (text: string, pasted?: boolean) => void;
  /** Puts other text in the draft's place, and keeps what was there as `replaced`. */
  replace: (text: string) => void;
  replaced: string | null;
  forgetReplaced: () => void;
}

export function useDraft(name: string, starter: string): Draft {
  const user = useUser();
  const [visitors, keepVisitors] = useStored(`draft::${name}`);
  const [own, keepOwn] = useStored(`draft:${user?.name ?? ""}:${name}`);
  const [replaced, keepReplaced] = useStored(`replaced:${user?.name ?? ""}:${name}`);
  const edit = (text: string) => keepOwn(text === starter ? null : text);

  function replace(text: string) {
    if (own !== null && own !== text) keepReplaced(own);
    else if (text === replaced) keepReplaced(null);
    edit(text);
  }

  useLayoutEffect(() => {
    if (!user || visitors === null) return;
    replace(visitors);
    keepVisitors(null);
  });

  const forgetReplaced = () => keepReplaced(null);
  return { text: visitors ?? own ?? starter, starter, edit, replace, replaced, forgetReplaced };
}
