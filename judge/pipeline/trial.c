// What every kind of job needs on its way: seeds, progress, its turn on the GPU, and its code.
#include <sodium.h>

#include "base/clock.h"
#include "judge/pipeline/jobs.h"

struct trial trial_new(struct judge *judge, const struct job *job,
                       const struct job_observer *observer)
{
    static const struct job_observer nobody = {.cancel_fd = -1};
    struct job_time time = judge->job_time;
    time.limit_ms *= 1 + job->extra_passes;
    time.host_limit_ms *= 1 + job->extra_passes;
    return (struct trial){.judge = judge,
                          .job = job,
                          .observer = observer ? observer : &nobody,
                          .executor = &judge->executor,
                          .result = result_begin(),
                          .time = time};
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

void trial_add_times(struct trial *trial, int64_t start_ms)
{
    json_add_integer(result_object(&trial->result, "stages_ms"), "wait", trial->waited_ms);
    trial_end_stage(trial, "total", start_ms);
    cJSON *own = result_object(&trial->result, "own_ms");
    json_add_integer(own, "calls", trial->time.used_ms);
    json_add_integer(own, "host_code", trial->time.host_used_ms);
}

bool trial_take_turn(struct trial *trial, struct error *err)
{
    struct judge *judge = trial->judge;
    if (judge->turn.held || result_is_decided(&trial->result)) {
        return true;
    }
    int64_t start_ms = clock_monotonic_ms();
    if (!turn_take(&judge->crew->turns, trial->job->arrival, trial->observer, &judge->turn, err)) {
        return false;
    }
    trial->waited_ms += clock_monotonic_ms() - start_ms;
    if (!judge->turn.held) {
        result_decide(&trial->result, VERDICT_CANCELLED, "Cancelled.");
    }
    return true;
}

static void move_to(struct trial *trial, const cpu_set_t *cpus)
{
    sched_setaffinity(0, sizeof *cpus, cpus);
    station_move(&trial->judge->referee, cpus);
    station_move(trial->executor, cpus);
}

void trial_occupy_cores(struct trial *trial)
{
    const struct cores *cores = &trial->judge->crew->cores;
    if (cores->divided && trial->judge->turn.held &&
        (!trial->judge->on_turn_cores || trial->executor->cpus != &cores->turn)) {
        trial->judge->on_turn_cores = true;
        move_to(trial, &cores->turn);
    }
}

void trial_end_turn(struct trial *trial)
{
    struct judge *judge = trial->judge;
    turn_end(&judge->crew->turns, &judge->turn);
    if (judge->on_turn_cores) {
        judge->on_turn_cores = false;
        move_to(trial, &judge->crew->cores.rest);
    }
}

bool trial_give_way(struct trial *trial, struct error *err)
{
    if (turns_count_waiting(&trial->judge->crew->turns, trial->job->arrival)) {
        trial_end_turn(trial);
    }
    return trial_take_turn(trial, err);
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
