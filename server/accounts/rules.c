#include "server/accounts/rules.h"

#define BIT(role) (1U << (role))
#define ORGANISERS (BIT(ROLE_ORGANISER) | BIT(ROLE_ADMIN))
#define REVIEWERS (BIT(ROLE_REVIEWER) | ORGANISERS)
#define MEMBERS (BIT(ROLE_MEMBER) | REVIEWERS)

static const struct {
    const char *name;
    unsigned roles;
} accesses[ACCESS_COUNT] = {
    [ACCESS_ANYONE] = {"anyone", 0},
    [ACCESS_ENTRANT] = {"entrant", MEMBERS | BIT(ROLE_CANDIDATE)},
    [ACCESS_CANDIDATE] = {"candidate", BIT(ROLE_CANDIDATE)},
    [ACCESS_MEMBER] = {"member", MEMBERS},
    [ACCESS_REVIEWER] = {"reviewer", REVIEWERS},
    [ACCESS_ORGANISER] = {"organiser", ORGANISERS},
    [ACCESS_ADMIN] = {"admin", BIT(ROLE_ADMIN)},
};

const char *access_name(enum access access)
{
    return accesses[access].name;
}

bool access_allows(enum access access, const struct user *user)
{
    return access == ACCESS_ANYONE || (user->id && (accesses[access].roles & BIT(user->role)));
}

enum power event_power(const struct user *user, bool on_staff)
{
    if (access_allows(on_staff ? ACCESS_ORGANISER : ACCESS_ADMIN, user)) {
        return POWER_MANAGE;
    }
    return on_staff && access_allows(ACCESS_REVIEWER, user) ? POWER_REVIEW : POWER_NONE;
}

bool event_is_visible(const struct event *event, const struct user *user)
{
    return event_power(user, event->on_staff) != POWER_NONE ||
           (event->kind == EVENT_CONTEST && (!event->by_roster || event->entrant_id));
}

bool problem_is_usable(const struct problem_facts *facts, const struct user *user)
{
    enum access outside_its_events = facts->withheld ? ACCESS_ADMIN : ACCESS_ORGANISER;
    return facts->open ||
           access_allows(facts->staffed ? ACCESS_REVIEWER : outside_its_events, user);
}

bool problem_is_visible(const struct problem_facts *facts, const struct user *user)
{
    return facts->in_contest || facts->in_sitting || problem_is_usable(facts, user);
}

enum phase contest_phase(const struct event *contest, int64_t extra_ms, int64_t now_ms)
{
    if (now_ms < contest->starts_ms) {
        return PHASE_UPCOMING;
    }
    return now_ms < contest->ends_ms + extra_ms ? PHASE_RUNNING : PHASE_ENDED;
}

bool contest_is_frozen(const struct event *contest, int64_t now_ms)
{
    return contest->freeze_ms && now_ms >= contest->freeze_ms && !contest->revealed;
}

enum sitting_state sitting_state(const struct sitting *sitting, int64_t now_ms)
{
    if (sitting->finished_ms || (sitting->started_ms && now_ms >= sitting->ends_ms)) {
        return SITTING_FINISHED;
    }
    if (sitting->revoked) {
        return SITTING_REVOKED;
    }
    if (sitting->started_ms) {
        return SITTING_RUNNING;
    }
    if (now_ms >= sitting->expires_ms) {
        return SITTING_EXPIRED;
    }
    return sitting->opened_ms ? SITTING_OPENED : SITTING_INVITED;
}

const char *sitting_state_name(enum sitting_state state)
{
    const char *const names[] = {
        [SITTING_INVITED] = "invited", [SITTING_OPENED] = "opened",
        [SITTING_RUNNING] = "running", [SITTING_FINISHED] = "finished",
        [SITTING_EXPIRED] = "expired", [SITTING_REVOKED] = "revoked",
    };
    return names[state];
}
