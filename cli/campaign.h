// What the commands that go through problems share: the problems that are named, or --all, and
// --jobs threads that each have a judge.
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "catalogue/catalogue.h"
#include "cli/command.h"
#include "judge/judge.h"

struct campaign {
    const struct invocation *invocation;
    struct catalogue catalogue;
    uint64_t seed;
    int jobs;
    void (*work)(struct campaign *campaign, struct judge *judge);
    void *context;
    atomic_size_t next;   // the first problem that no thread has taken
    pthread_mutex_t lock; // for printing, the context and what follows
    struct error trouble;
};

// The problems that the operands name, or with --all every one. `verb` is for messages.
MUST_USE bool campaign_load_problems(const struct invocation *invocation, const char *verb,
                                     struct catalogue *catalogue, struct error *err);
// Reads --all, --problems, --jobs and --seed into a zeroed campaign. `verb` is for messages.
MUST_USE bool campaign_open(const struct invocation *invocation, const char *verb,
                            struct campaign *campaign, struct error *err);
// Calls `work` once on each thread. Fails if a judge could not be opened, or `work` left trouble.
MUST_USE bool campaign_run(struct campaign *campaign,
                           void (*work)(struct campaign *campaign, struct judge *judge),
                           void *context, struct error *err);
void campaign_free(struct campaign *campaign);
#define AUTO_CAMPAIGN CLEANUP(campaign_free)
