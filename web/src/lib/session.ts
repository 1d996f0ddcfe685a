import { session } from "../api";
import type { Session, User } from "../api/types";
import { useStore } from "./store";

/** Pages are drawn only once there is a session. */
export function useSession(): Session {
  const current = useStore(session);
  if (!current) throw new Error("a page was drawn before the session loaded");
  return current;
}

export function useUser(): User | undefined {
  return useSession().user;
}
