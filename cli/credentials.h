// Which site the person uses, and as whom.
#pragma once

#include "cli/remote.h"

// The file that login writes, which the caller frees.
MUST_USE char *credentials_path(void);
// `made_by_login` is false for a token that the person brought, and may use elsewhere.
MUST_USE bool credentials_save(const struct remote *remote, bool made_by_login, struct error *err);
// What login stored. Fails with ERROR_NOT_FOUND where there is nothing.
MUST_USE bool credentials_load(struct remote *remote, bool *made_by_login, struct error *err);

enum credentials_need {
    AS_ANYONE,
    AS_MEMBER
};
// $WARPJUDGE_URL and $WARPJUDGE_TOKEN, and what login stored in place of either. A stored token is
// used only with the site that it came from.
MUST_USE bool credentials_choose(enum credentials_need need, struct remote *remote,
                                 struct error *err);
