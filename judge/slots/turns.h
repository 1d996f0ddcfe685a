// Whose turn it is on a device. Among a worker's jobs that are ready, the first to have arrived
// goes first; and workers that share a GPU alternate.
#pragma once

#include <pthread.h>
#include <stdint.h>

#include "base/error.h"
#include "judge/slots/observer.h"

struct turns {
    char lock_stem[80]; // of the files that judges on this host lock; empty where none shares
    pthread_mutex_t lock;
    bool taken;
    struct turn_waiter *waiting; // in order of arrival
};

struct turn {
    bool held;
    int lock_fd;
};

// Safe from any thread. Leaves the turn not held where the observer cancelled the job.
MUST_USE bool turn_take(struct turns *turns, uint64_t arrival, const struct job_observer *observer,
                        struct turn *turn, struct error *err);
// Harmless where it is not held.
void turn_end(struct turns *turns, struct turn *turn);
// How many of those that wait arrived before this.
int turns_count_waiting(struct turns *turns, uint64_t before);
