// The calls about the site's own problems.
import { call, get, query, url } from ".";
import type * as T from "./types";

const of = (slug: string) => url`/organiser/problems/${slug}`;
type Verification = T.Replies["GET /organiser/problems/{slug}/verification"];

export const authoringApi = {
  list: () => get<T.Replies["GET /organiser/own-problems"]>(url`/organiser/own-problems`),
  create: (slug: string, copy?: string) => call<T.OwnProblem>("PUT", of(slug), { copy }),
  read: (slug: string) => get<T.OwnProblem>(of(slug)),
  remove: (slug: string) => call("DELETE", of(slug)),
  change: (slug: string, files: T.FileChange[]) =>
    call<T.OwnProblem>("PATCH", `${of(slug)}/draft`, { files }),
  restore: (slug: string, revision: number, base: string) =>
    call<T.OwnProblem>("PUT", `${of(slug)}/draft`, { revision, base }),
  upload: (slug: string, archive: Blob, base?: string) =>
    call<T.OwnProblem>("PUT", `${of(slug)}/archive${query({ base })}`, archive),
  archiveAddress: (slug: string, revision?: number) => `${of(slug)}/archive${query({ revision })}`,
  setAuthors: (slug: string, authors: string[]) => call("PUT", `${of(slug)}/authors`, { authors }),
  verify: (slug: string, digest: string, mutants: number) =>
    call<Verification>("POST", `${of(slug)}/verification`, { digest, mutants }),
  verification: (slug: string) => get<Verification>(`${of(slug)}/verification`),
  stopVerifying: (slug: string) => call("DELETE", `${of(slug)}/verification`),
  publish: (slug: string, digest: string) =>
    call<T.OwnProblem>("POST", `${of(slug)}/revisions`, { digest }),
};
