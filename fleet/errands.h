// The jobs that a worker host has pulled: each is claimed from the server, judged, reported, and
// only then acknowledged to the broker.
#pragma once

#include "fleet/crew.h"
#include "fleet/parcel.h"
#include "fleet/post.h"

struct errands {
    struct post *post;
    struct crew *crew;
    struct parcel_shelf shelf;
    LIST_HEAD(, errand) list;
};

// False where the letter needs no judge: it is nonsense, or a job that the host has already.
MUST_USE bool errands_is_new(struct errands *errands, const struct letter *job);
void errands_claim(struct errands *errands, const struct letter *job, size_t judge);
// How many more jobs the judge's slots can take.
int64_t errands_room(const struct errands *errands, size_t judge);

void errands_hear_server(struct errands *errands, const cJSON *message);
// For crew_settings, with the errands as its context.
void errands_hear_crew(void *errands, void *errand, const cJSON *message);
// Marks each job's progress at the broker, and reminds the server of it.
void errands_beat(struct errands *errands);
// Gives every job back to the server, as far as it can be reached. Call after crew_stop.
void errands_close(struct errands *errands);
