// A draft is kept on every keystroke, for each person apart, so that a shared computer shows nobody
// another's code. What a visitor types becomes theirs when they sign in.
import { useUser } from "./session";
import { useStored } from "./storage";

export function useDraft(name: string, starter: string): [string, (text: string) => void] {
  const user = useUser();
  const [visitors, keepVisitors] = useStored(`draft::${name}`);
  const [own, keepOwn] = useStored(`draft:${user?.name ?? ""}:${name}`);
  const save = (text: string) => {
    if (user && visitors !== null) keepVisitors(null);
    keepOwn(text === starter ? null : text);
  };
  return [visitors ?? own ?? starter, save];
}
