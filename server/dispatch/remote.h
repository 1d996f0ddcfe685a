// The server's side of the broker: keeps a queue there for each model, offers jobs in them, and
// hears the hosts that claim them. docs/internals/protocol.md gives the messages.
//
// The broker is only a way to reach a worker. A job is its holder's for as long as that keeps
// speaking of it; then the broker delivers it to another. An offer that nobody claims goes back to
// the database, and an old ticket is worth nothing.
#pragma once

#include "server/dispatch/dispatch.h"

MUST_USE bool remote_open(struct dispatch *dispatch, struct remote **remote, struct error *err);
void remote_close(struct remote **remote);

int remote_fd(const struct remote *remote);
// Fails only if the broker refuses the server at the start.
MUST_USE bool remote_turn(struct remote *remote, struct error *err);
int64_t remote_deadline_ms(const struct remote *remote);

void remote_offer(struct remote *remote, struct dispatched_job *dispatched, struct model *model);
// Which judges are drained, without waiting for their next beat.
void remote_tell_hosts(struct remote *remote);
// The job must be held by another host.
void remote_cancel(struct remote *remote, const struct dispatched_job *dispatched);

// Whether the first attempt to connect has ended.
bool remote_has_started(const struct remote *remote);
bool remote_is_up(const struct remote *remote);
// Adds `up`, and any `message`.
void remote_describe(const struct remote *remote, cJSON *into);
