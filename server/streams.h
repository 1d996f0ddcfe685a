// Server-sent events about submissions and contests. A submission's stream remembers what it has
// said, and says what differs.
#pragma once

#include "server/http.h"
#include "server/site.h"

// Responds with the events of a submission, of which the client may see all. Fails with
// ERROR_TOO_MANY.
MUST_USE bool stream_open(struct site *site, struct http_exchange *exchange, int64_t id,
                          struct error *err);
// Tells of one submission; with an id of 0, of all that wait.
void streams_update(struct site *site, int64_t id);
// A contest's stream says only that something has changed, and so can leak nothing.
MUST_USE bool stream_open_contest(struct site *site, struct http_exchange *exchange,
                                  int64_t contest_id, struct error *err);
void streams_announce(struct site *site, int64_t contest_id);
// Where it is due, sends a comment: that keeps proxies from hanging up, and finds who has gone.
void streams_beat(struct site *site);
