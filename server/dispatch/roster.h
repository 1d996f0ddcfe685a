// The judges that the server knows, its own and those of other hosts, and their device models.
#pragma once

#include <stddef.h>

#include "fleet/report.h"

#define ROSTER_MAX_REMOTE_SEATS 4096
#define ROSTER_MAX_MODELS 64

struct model {
    char device[sizeof((struct judge_report){0}.device)];
    bool emulated;
    int64_t seats;   // that are of this model, up or not
    int64_t up;      // those that are judging
    int64_t offered; // jobs in its queue at the broker
    bool has_queue;
};

// One judge.
struct seat {
    char name[80]; // HOST/INDEX
    struct judge_report report;
    struct model *model; // NULL until it has been ready
    struct host *host;   // NULL for one of the server's own
    size_t index;        // on its host
    int64_t held;        // jobs
    uint64_t finished;
    bool drained; // by an admin
    bool leaving; // its host is stopping
};

struct roster {
    struct seat **seats;
    size_t count;
    struct model models[ROSTER_MAX_MODELS];
    size_t model_count;
    cJSON *drains; // a member for each name that is drained, present or not; "" is the site
    bool stopping;
    bool drained; // as a whole
    bool changed; // since roster_tally
    int64_t tallies;
};

// The seats are kept in the order of their names.
struct seat *roster_seat(struct roster *roster, const char *host_name, size_t index);
void roster_remove(struct roster *roster, struct seat *seat);
void roster_update(struct roster *roster, struct seat *seat, const struct judge_report *report);
void roster_free(struct roster *roster);
// Takes the new `drains`.
void roster_set_drains(struct roster *roster, cJSON *drains);
// Counts each model's `seats` and `up`.
void roster_tally(struct roster *roster);

// NULL where no judge has ever had it.
const struct model *roster_model(const struct roster *roster, const char *device);
// A judge of the commonest model, where any GPU goes before the emulator; or NULL.
const struct seat *roster_typical(const struct roster *roster);

bool seat_is_draining(const struct roster *roster, const struct seat *seat);
// Up, and not draining.
bool seat_is_judging(const struct roster *roster, const struct seat *seat);
// How many more jobs it can take now.
int64_t seat_room(const struct roster *roster, const struct seat *seat);
