// The jobs that a worker host has pulled: each is claimed from the server, judged, reported, and
// only then acknowledged to the broker.
#pragma once

#include "catalogue/transfer.h"
#include "fleet/channel.h"
#include "fleet/supervisor.h"

struct claimed_jobs {
    struct channel *channel;
    struct supervisor *supervisor;
    struct package_cache packages;
    LIST_HEAD(, claimed_job) list;
};

// False where the delivery needs no judge: it is nonsense, or a job that the host has already.
MUST_USE bool claimed_jobs_is_new(struct claimed_jobs *claims, const struct delivery *job);
void claimed_jobs_claim(struct claimed_jobs *claims, const struct delivery *job, size_t judge);
// How many more jobs the judge's slots can take.
int64_t claimed_jobs_room(const struct claimed_jobs *claims, size_t judge);

void claimed_jobs_hear_server(struct claimed_jobs *claims, const cJSON *message);
// For supervisor_settings, with the claimed jobs as its context.
void errands_hear_supervisor(void *claims, void *claimed, const cJSON *message);
// Marks each job's progress at the broker, and reminds the server of it.
void claimed_jobs_beat(struct claimed_jobs *claims);
// Gives every job back to the server, as far as it can be reached. Call after crew_stop.
void claimed_jobs_close(struct claimed_jobs *claims);
