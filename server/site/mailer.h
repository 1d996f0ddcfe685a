// Sends what the outbox holds, one mail at a time, on a thread of its own. A mail leaves at least
// once: after a crash it may leave twice, with the same Message-ID.
#pragma once

#include "base/error.h"
#include "db/outbox.h"

struct site;
struct mailer;

// Where the site has no mail server, site->mailer stays NULL, and the rest of these do nothing.
MUST_USE bool mailer_start(struct site *site, struct error *err);
void mailer_stop(struct site *site);
// Call mailer_turn when this is readable, or at the deadline, which is monotonic. It may be -1.
int mailer_fd(const struct site *site);
int64_t mailer_deadline_ms(const struct site *site);
void mailer_turn(struct site *site, bool readable);
// Has the next turn look at the outbox.
void mailer_wake(struct site *site);
