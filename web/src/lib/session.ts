import { SIGNED_IN, session } from "../api";
import type { Session, User } from "../api/types";
import { keep, useStored } from "./storage";
import { useStore } from "./store";

let lastName = "";

session.subscribe(() => {
  const name = session.value?.user?.name;
  if (name) keep(SIGNED_IN, (lastName = name));
});

/** Pages are drawn only once there is a session. */
export function useSession(): Session {
  const current = useStore(session);
  if (!current) throw new Error("a page was drawn before the session loaded");
  return current;
}

export function useUser(): User | undefined {
  return useSession().user;
}

/** Whose sign-in ended while this tab was open, without their signing out. Otherwise "". */
export function useLapsedName(): string {
  const [signedIn] = useStored(SIGNED_IN);
  return !useUser() && signedIn === lastName ? lastName : "";
}
