// The judges that the server knows, its own and those of other hosts, and their device models.
#pragma once

#include <stddef.h>

#include "fleet/report.h"

#define REGISTRY_MAX_REMOTE_JUDGES 4096
#define REGISTRY_MAX_MODELS 64
#define JUDGE_SOURCES_NOTED 32

// A device model, once for each set of languages that its judges have.
struct model {
    char device[sizeof((struct judge_report){0}.device)];
    bool emulated;
    unsigned languages;
    int64_t judges;  // that have this device, up or not, with any languages
    int64_t up;      // those that are judging
    int64_t offered; // jobs in its queue at the broker
    bool has_queue;
};

// One judge.
struct registered_judge {
    char name[80]; // HOST/INDEX
    struct judge_report report;
    struct model *model; // NULL until it has been ready
    struct host *host;   // NULL for one of the server's own
    size_t index;        // on its host
    int64_t held;        // jobs
    uint64_t finished;
    uint32_t sources[JUDGE_SOURCES_NOTED]; // hashes of the last that its idle jobs compiled
    bool drained;                          // by an admin
    bool leaving;                          // its host is stopping
};

struct registry {
    struct registered_judge **judges;
    size_t count;
    struct model models[REGISTRY_MAX_MODELS];
    size_t model_count;
    cJSON *drains; // a member for each name that is drained, present or not; "" is the site
    bool stopping;
    bool drained; // as a whole
    bool changed; // since registry_tally
    int64_t tallies;
};

// The judges are kept in the order of their names.
struct registered_judge *registry_add(struct registry *registry, const char *host_name,
                                      size_t index);
void registry_remove(struct registry *registry, struct registered_judge *judge);
void registry_update(struct registry *registry, struct registered_judge *judge,
                     const struct judge_report *report);
void registry_free(struct registry *registry);
// Takes the new `drains`.
void registry_set_drains(struct registry *registry, cJSON *drains);
// Counts each model's `judges` and `up`.
void registry_tally(struct registry *registry);

// The first with this device, or NULL where no judge has ever had it.
const struct model *registry_model(const struct registry *registry, const char *device);
// A judge of the commonest model, where any GPU goes before the emulator; or NULL.
const struct registered_judge *registry_typical(const struct registry *registry);

// Whether a job for this device may go to the model. NULL and "" are as in the queue: any GPU, and
// any judge.
bool registry_suits(const struct registry *registry, const struct model *model, const char *device);

void judge_note_source(struct registered_judge *judge, uint32_t hash);
bool judge_has_source(const struct registered_judge *judge, uint32_t hash);
bool judge_is_draining(const struct registry *registry, const struct registered_judge *judge);
// Up, and not draining.
bool judge_is_judging(const struct registry *registry, const struct registered_judge *judge);
// How many more jobs it can take now.
int64_t judge_room(const struct registry *registry, const struct registered_judge *judge);
