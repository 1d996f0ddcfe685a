// Chooses where each job goes. An opening is one of the server's own judges, or a model's queue at
// the broker, which has as much room as the judges that pull from it.
#pragma once

#include "db/queue.h"
#include "server/dispatch/registry.h"

struct opening {
    struct model *model;
    struct registered_judge *judge; // NULL for the queue
    int64_t room;
    int64_t judges;
    int64_t jobs;
};

struct placing {
    struct opening openings[REGISTRY_MAX_MODELS + HOST_MAX_JUDGES];
    size_t count;
    bool has_gpu; // then the emulator gets only the jobs that ask for it, or run anywhere
};

// The registry must be tallied.
void placing_begin(struct placing *placing, struct registry *registry);
// Adds the jobs that there is room for to `pins`. False where there is none.
bool placing_room(const struct placing *placing, cJSON *pins, struct queue_room *room);
// The least loaded opening that suits a job which was taken for that room. Among equals, it is a
// judge that has compiled the source. It counts the job.
const struct opening *placing_choose(struct placing *placing, const struct lease *lease,
                                     uint32_t source_hash);
