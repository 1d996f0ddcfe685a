// Keeps the screens' clocks: credits the time when no judge of their device was up, which includes
// the time when the server itself was not; ends the sittings that run out; erases candidates after
// retention.
#pragma once

#include "server/site/site.h"

// The longest that the event loop may leave between turns.
#define PROCTOR_TURN_MS 1000

MUST_USE bool proctor_start(struct site *site, struct error *err);
// Cheap to call often. What fails is logged, and tried again at the next turn.
void proctor_turn(struct site *site, int64_t now_ms);
// For the event loop, once a turn: ends more of the sittings that proctor_turn had no time for.
void proctor_catch_up(struct site *site);
// Monotonic.
int64_t proctor_deadline_ms(const struct site *site);
