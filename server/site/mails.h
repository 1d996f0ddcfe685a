// The mails that the site writes. Each goes into the outbox, in the caller's transaction if there
// is one. Links start with the setting `url`, never with a request's Host, and every subject is a
// constant.
#pragma once

#include "db/users.h"

struct site;

// Fails with ERROR_CONFLICT where the site has no mail server.
MUST_USE bool mails_check_possible(const struct site *site, struct error *err);
// Fails with ERROR_INVALID.
MUST_USE bool mails_check_address(const char *address, struct error *err);

// `link` is a Link. The last two take the account's `id`, `name` and `email`.
MUST_USE bool mails_add_invitation(struct site *site, const char *to, const cJSON *link,
                                   struct error *err);
MUST_USE bool mails_add_reset(struct site *site, const cJSON *account, const cJSON *link,
                              struct error *err);
MUST_USE bool mails_add_confirmation(struct site *site, const cJSON *account, const cJSON *link,
                                     struct error *err);
// To a candidate who has an address. They are reminded a day before the link expires, unless they
// have started by then.
MUST_USE bool mails_add_candidate_link(struct site *site, int64_t candidate_id, const char *secret,
                                       struct error *err);
// Writes the mail for one notice that is due, if there is one.
MUST_USE bool mails_add_notice(struct site *site, int64_t now_ms, struct error *err);
