// What every kind of job needs on its way: seeds, progress, its turn on the GPU, and its code.
#include <sodium.h>

#include "base/clock.h"
#include "base/file.h"
#include "judge/pipeline/jobs.h"

struct trial trial_new(struct judge *judge, const struct job *job,
                       const struct job_observer *observer)
{
    static const struct job_observer nobody = {.cancel_fd = -1};
    return (struct trial){.judge = judge,
                          .job = job,
                          .observer = observer ? observer : &nobody,
                          .executor = &judge->executor,
                          .result = result_begin()};
}

// A submission sees its inputs and so could work out a round's seed. Each is therefore drawn on its
// own, and tells nothing about the next.
uint64_t trial_next_seed(struct trial *trial)
{
    uint64_t seed = 0;
    trial->seeds_drawn++;
    // An analysis is never ranked, and should come out the same each time.
    if (trial->job->seed || trial->analysed) {
        const uint64_t key[randombytes_SEEDBYTES / 8] = {trial->job->seed, trial->seeds_drawn};
        randombytes_buf_deterministic(&seed, sizeof seed, (const unsigned char *)key);
    } else {
        randombytes_buf(&seed, sizeof seed);
    }
    return seed;
}

void trial_report(const struct trial *trial, const char *stage, int done, int total)
{
    if (trial->observer->progress) {
        trial->observer->progress(trial->observer->context, stage, done, total);
    }
}

int64_t trial_end_stage(struct trial *trial, const char *stage, int64_t start_ms)
{
    int64_t now_ms = clock_monotonic_ms();
    cJSON_AddNumberToObject(result_object(&trial->result, "stages_ms"), stage,
                            (double)(now_ms - start_ms));
    return now_ms;
}

bool trial_take_turn(struct trial *trial, struct error *err)
{
    struct judge *judge = trial->judge;
    if (judge->device.emulated || result_is_decided(&trial->result)) {
        return true;
    }
    if (!gpu_take_turn(&judge->device, trial->observer->cancel_fd, &judge->turn_fd, err)) {
        return false;
    }
    if (judge->turn_fd < 0) {
        result_decide(&trial->result, VERDICT_CANCELLED, "Cancelled.");
    }
    return true;
}

void trial_end_turn(struct trial *trial)
{
    fd_close(&trial->judge->turn_fd);
}

bool job_load_submission(struct trial *trial, const struct compilation *compilation,
                         const char *const *arguments, struct error *err)
{
    struct station *executor = trial->executor;
    struct control_reply reply;
    if (!station_start_runner(executor, &compilation->library, arguments, err) ||
        !station_ask_with(executor, &(struct control_request){.call = CONTROL_LOAD},
                          compilation->device_code.data, compilation->device_code.bytes, &reply,
                          err)) {
        return false;
    }
    if (reply.outcome == CONTROL_VERDICT) {
        result_decide(&trial->result, reply.verdict, "%s", reply.message);
    }
    return true;
}
