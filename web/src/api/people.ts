// The calls of company sign-in, names and addresses, invitations and mail.
import { PAGE_ROWS, call, get, url } from ".";
import type * as T from "./types";

export const peopleApi = {
  beginSso: () => call<T.Redirection>("POST", url`/sso`, {}),
  finishSso: (answer: { code?: string; state?: string; iss?: string; link?: string }) =>
    call<T.Session>("POST", url`/sso/session`, answer),
  ownResetLink: (password: string) => call<T.Link>("POST", url`/account/reset-link`, { password }),
  mailResetLink: (email: string) => call("POST", url`/password-resets/mail`, { email }),

  contact: () => get<T.OwnContact>(url`/account/contact`),
  changeContact: (change: { full_name?: string; email?: string; password?: string }) =>
    call<T.OwnContact>("PATCH", url`/account/contact`, change),
  confirmAddress: (code: string) => call("POST", url`/account/contact/confirmation`, { code }),

  invitations: (offset: number) =>
    get<T.Invitations>(url`/admin/invitations?offset=${offset}&limit=${PAGE_ROWS}`),
  invite: (terms: { label?: string; uses?: number; days?: number; email?: string }) =>
    call<T.Link>("POST", url`/admin/invitations`, terms),
  revokeInvitation: (key: string) => call("DELETE", url`/admin/invitations/${key}`),
  outbox: (offset: number) => get<T.Outbox>(url`/admin/outbox?offset=${offset}&limit=${PAGE_ROWS}`),
  retryMail: () => call("POST", url`/admin/outbox/retry`),

  reservations: (contest: number) => get<T.Reservations>(url`/contests/${contest}/reservations`),
  removeReservation: (contest: number, email: string) =>
    call("DELETE", url`/contests/${contest}/reservations`, { email }),
};
