// Who may do what, and when. Pure functions. A visitor is a user with an id of 0.
#pragma once

#include "db/candidates.h"

// What a route asks of its caller.
enum access {
    ACCESS_ANYONE,
    ACCESS_ENTRANT, // a member or a candidate
    ACCESS_CANDIDATE,
    ACCESS_MEMBER, // from here on, each includes the roles above it
    ACCESS_REVIEWER,
    ACCESS_ORGANISER,
    ACCESS_ADMIN,
    ACCESS_COUNT,
};

const char *access_name(enum access access);
bool access_allows(enum access access, const struct user *user);

// Over one event, in rising order.
enum power {
    POWER_NONE,
    POWER_REVIEW,
    POWER_MANAGE,
};

enum power event_power(const struct user *user, bool on_staff);
bool event_is_visible(const struct event *event, const struct user *user);
// Whether they may see it other than by taking part in an event.
bool problem_is_usable(const struct problem_facts *facts, const struct user *user);
// This alone decides who may see a problem.
bool problem_is_visible(const struct problem_facts *facts, const struct user *user);

enum phase {
    PHASE_UPCOMING,
    PHASE_RUNNING,
    PHASE_ENDED,
};

// For one who has that much extra time. The start is inside the contest, and the end outside.
enum phase contest_phase(const struct event *contest, int64_t extra_ms, int64_t now_ms);
bool contest_is_frozen(const struct event *contest, int64_t now_ms);

enum sitting_state {
    SITTING_INVITED,
    SITTING_OPENED,
    SITTING_RUNNING,
    SITTING_FINISHED,
    SITTING_EXPIRED,
    SITTING_REVOKED,
};

enum sitting_state sitting_state(const struct sitting *sitting, int64_t now_ms);
const char *sitting_state_name(enum sitting_state state);
