// Server-sent events about submissions and contests. A submission's stream remembers what it has
// said, and says what differs.
#pragma once

#include "server/site/request.h"

// For an account, or for the visitors at one address. Once half of the site's streams are open,
// only those with few get another, so that a crowd has room however the rest were taken.
#define STREAMS_MAX_EACH 128
#define STREAMS_MAX_EACH_WHEN_SCARCE 8

// Responds with the events of a submission, of which the client may see all. Fails with
// ERROR_TOO_MANY.
MUST_USE bool stream_open(struct request *request, int64_t id, bool until_examined,
                          struct error *err);
// Tells of one submission; with an id of 0, of all that wait.
void streams_update(struct site *site, int64_t id);
// A contest's stream says only that something has changed, and so can leak nothing.
MUST_USE bool stream_open_contest(struct request *request, int64_t contest_id, struct error *err);
void streams_announce(struct site *site, int64_t contest_id);
// Where it is due, sends a comment: that keeps proxies from hanging up, and finds who has gone.
void streams_beat(struct site *site);
