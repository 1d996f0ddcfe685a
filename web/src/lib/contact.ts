import type { Contact } from "../api/types";

/** Anybody can claim an address, so one that is unconfirmed says so. */
export const describeContact = ({ full_name, email, email_confirmed }: Contact) =>
  [full_name, email && (email_confirmed ? email : `${email} (unconfirmed)`)]
    .filter(Boolean)
    .join(", ");
