#include "cli/campaign.h"

#include "base/memory.h"
#include "cli/local.h"

#define MAX_JOBS 64

bool campaign_load_problems(const struct invocation *invocation, const char *verb,
                            struct catalogue *catalogue, struct error *err)
{
    const char *own_folder = invocation_value(invocation, "problems", NULL);
    if (invocation_has(invocation, "all") == (invocation->operand_count > 0)) {
        return error_set(err, ERROR_INVALID, "name the problems to %s, or give --all", verb);
    }
    if (invocation_has(invocation, "all")) {
        return catalogue_load(own_folder, catalogue, err);
    }
    catalogue->problems = memory_new(invocation->operand_count, sizeof(struct problem *));
    for (; catalogue->count < (size_t)invocation->operand_count; catalogue->count++) {
        if (!catalogue_load_one(own_folder, invocation->operands[catalogue->count],
                                &catalogue->problems[catalogue->count], err)) {
            return false;
        }
    }
    return true;
}

bool campaign_open(const struct invocation *invocation, const char *verb, struct campaign *campaign,
                   struct error *err)
{
    long jobs = 1;
    long seed = 1;
    if (!invocation_number(invocation, "jobs", 1, MAX_JOBS, &jobs, err) ||
        !invocation_number(invocation, "seed", 1, INT32_MAX, &seed, err)) {
        return false;
    }
    *campaign = (struct campaign){.invocation = invocation,
                                  .seed = (uint64_t)seed,
                                  .jobs = (int)jobs,
                                  .lock = PTHREAD_MUTEX_INITIALIZER};
    return campaign_load_problems(invocation, verb, &campaign->catalogue, err);
}

static void *run_thread(void *argument)
{
    struct campaign *campaign = argument;
    AUTO_JUDGE struct judge *judge = NULL;
    struct error err;
    if (local_open_judge(campaign->invocation, &judge, &err)) {
        campaign->work(campaign, judge);
    } else {
        pthread_mutex_lock(&campaign->lock);
        campaign->trouble = err;
        pthread_mutex_unlock(&campaign->lock);
    }
    return NULL;
}

bool campaign_run(struct campaign *campaign,
                  void (*work)(struct campaign *campaign, struct judge *judge), void *context,
                  struct error *err)
{
    campaign->work = work;
    campaign->context = context;
    pthread_t threads[MAX_JOBS];
    int jobs = campaign->jobs;
    for (int i = 0; i < jobs; i++) {
        BUG_UNLESS(pthread_create(&threads[i], NULL, run_thread, campaign) == 0);
    }
    for (int i = 0; i < jobs; i++) {
        pthread_join(threads[i], NULL);
    }
    *err = campaign->trouble;
    return err->kind == ERROR_NONE;
}

void campaign_free(struct campaign *campaign)
{
    catalogue_free(&campaign->catalogue);
}
