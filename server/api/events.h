// Finding and showing a contest or a screen, for the handlers of both.
#pragma once

#include "server/accounts/rules.h"
#include "server/events/standings.h"
#include "server/site/request.h"

#define NAME_MAX_BYTES 200
#define PLAIN_TEXT_MAX_BYTES 4000
#define REASON_MAX_BYTES 500
#define EXTRA_MAX_MS (7 * DAY_MS)

// The kind that the request's path names.
enum event_kind request_event_kind(const struct request *request);
enum power request_power(const struct request *request, const struct event *event);
// Fails with ERROR_NOT_FOUND where the caller may not see it, and with ERROR_FORBIDDEN where they
// have less power than `least`. The request's audit entry goes to this event.
MUST_USE bool request_event_by_id(struct request *request, enum event_kind kind, int64_t id,
                                  enum power least, struct event *event, struct error *err);
// The same, for the one in the path.
MUST_USE bool request_event(struct request *request, enum power least, struct event *event,
                            struct error *err);
// The contest in the path, for its organisers. Fails with ERROR_CONFLICT while anybody has time
// left.
MUST_USE bool request_ended_contest(struct request *request, struct event *contest,
                                    struct error *err);
// The event in the path and its true standings, for its staff.
MUST_USE bool request_standings(struct request *request, struct event *event,
                                struct standings *standings, struct error *err);
// Whether the caller is to see numbers for names.
bool request_is_blind(const struct request *request, const struct event *event);
// The event's problem that the query names, or its first.
MUST_USE bool request_event_problem(const struct request *request, const struct event *event,
                                    size_t *position, struct error *err);

// Reads it anew, and adds the members of a Contest or a Screen that the caller may see.
MUST_USE bool event_describe(struct request *request, const struct event *event, cJSON *into,
                             struct error *err);
// Yields all of the event's settings: the body's, checked, over those that it has or the defaults.
// Its id is 0 where it is new.
MUST_USE bool event_read_settings(struct request *request, const struct event *event,
                                  cJSON **settings, struct error *err);
// Fails with ERROR_CONFLICT if the problem has changed since the event's entries were judged. For
// NULL, if any has.
MUST_USE bool event_check_unchanged(const struct event *event, const char *slug, struct error *err);
// Fails with ERROR_CONFLICT once its results are revealed. `what` is what cannot change then.
MUST_USE bool event_check_unrevealed(const struct event *event, const char *what,
                                     struct error *err);
// Reads `extra_ms` or `more_ms` from the body, and leaves alone what is not there.
MUST_USE bool request_extra_time(const struct request *request, int64_t *extra_ms, int64_t *more_ms,
                                 struct error *err);
// Adds the members of an Audit, as the query filters it. An id of 0 is for the whole site.
MUST_USE bool request_audit(struct request *request, int64_t event_id, struct error *err);
// Adds `group_percents`, unless the screen is scored by the first failure.
void screen_add_group_percents(const struct event *screen, cJSON *into);
// Fails with ERROR_CONFLICT if no judge has the event's device, nor can one join.
MUST_USE bool event_check_device(const struct request *request, const struct event *event,
                                 struct error *err);
// Fails with ERROR_FORBIDDEN unless the event allows it.
MUST_USE bool event_check_language(const struct event *event, enum language language,
                                   struct error *err);
