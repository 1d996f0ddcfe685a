#include "judge/slots/judging.h"

#include <sodium.h>

#include "base/clock.h"
#include "judge/languages/triton/orders.h"

struct judging judging_new(struct slot *slot, const struct job *job,
                           const struct job_observer *observer)
{
    static const struct job_observer nobody = {.cancel_fd = -1};
    struct job_time time = slot->judge->job_time;
    time.limit_ms *= 1 + job->extra_passes;
    time.host_limit_ms *= 1 + job->extra_passes;
    uint64_t secret = 0;
    randombytes_buf(&secret, sizeof secret);
    return (struct judging){.slot = slot,
                            .seed = job->seed ?: 1 + secret % JOB_MAX_SEED,
                            .judge = slot->judge,
                            .job = job,
                            .observer = observer ? observer : &nobody,
                            .executor = &slot->executor,
                            .result.stages_ms = memory_new(1, sizeof(struct result_stages)),
                            .time = time};
}

struct judging judging_apart(const struct judging *judging)
{
    struct judging apart = *judging;
    apart.result = (struct result){0};
    apart.analysed = apart.traced = false;
    judging_forget_result(&apart);
    return apart;
}

void judging_forget_result(struct judging *judging)
{
    result_free(&judging->result);
    judging->result = (struct result){.stages_ms = memory_new(1, sizeof(struct result_stages))};
}

void judging_free(struct judging *judging)
{
    result_free(&judging->result);
}

// A submission sees its inputs and so could work out a round's seed. Each therefore comes from a
// stream cipher, and tells nothing about the job's seed or the next round's.
uint64_t judging_next_seed(struct judging *judging)
{
    const uint64_t key[randombytes_SEEDBYTES / 8] = {judging->seed, ++judging->seeds_drawn};
    uint64_t seed = 0;
    randombytes_buf_deterministic(&seed, sizeof seed, (const unsigned char *)key);
    return seed;
}

void judging_report(const struct judging *judging, const char *stage, int done, int total)
{
    if (judging->observer->progress) {
        judging->observer->progress(judging->observer->context, stage, done, total);
    }
}

void judging_add_times(struct judging *judging, int64_t start_ms)
{
    SET(judging->result.stages_ms, wait, judging->waited_ms);
    JUDGING_END_STAGE(judging, total, start_ms);
    *ENSURE(judging->result.own_ms) =
        (struct result_own_time){judging->time.used_ms, judging->time.host_used_ms};
}

bool judging_take_turn(struct judging *judging, struct error *err)
{
    struct judge *judge = judging->judge;
    if (judging->slot->turn.held || judging->slot->aside || result_is_decided(&judging->result)) {
        return true;
    }
    int64_t start_ms = clock_monotonic_ms();
    if (!turn_take(&judge->turns, judging->job->arrival, judging->observer, &judging->slot->turn,
                   err)) {
        return false;
    }
    judging->waited_ms += clock_monotonic_ms() - start_ms;
    if (!judging->slot->turn.held) {
        result_decide(&judging->result, VERDICT_CANCELLED, "Cancelled.");
    }
    return true;
}

static void move_to(struct judging *judging, const cpu_set_t *cpus)
{
    sched_setaffinity(0, sizeof *cpus, cpus);
    service_move(&judging->slot->referee, cpus);
    service_move(judging->executor, cpus);
}

void judging_occupy_cores(struct judging *judging)
{
    const struct cores *cores = &judging->judge->cores;
    if (cores->divided && judging->slot->turn.held &&
        (!judging->slot->on_turn_cores || judging->executor->cpus != &cores->turn)) {
        judging->slot->on_turn_cores = true;
        move_to(judging, &cores->turn);
    }
}

void judging_end_turn(struct judging *judging)
{
    struct judge *judge = judging->judge;
    turn_end(&judge->turns, &judging->slot->turn);
    if (judging->slot->on_turn_cores) {
        judging->slot->on_turn_cores = false;
        move_to(judging, &judge->cores.rest);
    }
}

bool judging_give_way(struct judging *judging, struct error *err)
{
    if (turns_count_waiting(&judging->judge->turns, judging->job->arrival)) {
        judging_end_turn(judging);
    }
    return judging_take_turn(judging, err);
}

bool judging_start_runner_early(struct judging *judging, struct error *err)
{
    const struct job *job = judging->job;
    if (job->language != LANGUAGE_TRITON || judging->executor->program) {
        return true;
    }
    struct triton_program *program = memory_new(1, sizeof *program);
    *program = (struct triton_program){.judge = judging->judge,
                                       .problem = job->problem,
                                       .source = job->source,
                                       .source_bytes = job->source_bytes,
                                       .kernels = cJSON_CreateObject(),
                                       .choices = cJSON_CreateObject(),
                                       .tuned_cases = cJSON_CreateObject()};
    // An executor under one of NVIDIA's tools runs what the slot's own has timed.
    const struct triton_program *timed = judging->slot->executor.program;
    if (timed && timed->source == job->source) {
        json_merge(program->choices, timed->choices);
    }
    AUTO_JSON cJSON *orders = orders_for_job(&judging->judge->device, &judging->judge->toolchain);
    return service_start_python(judging->executor, program, orders, err);
}

bool judging_load(struct judging *judging, const struct compilation *compilation,
                  const char *const *arguments, struct error *err)
{
    struct service *executor = judging->executor;
    if (judging->job->language == LANGUAGE_TRITON) {
        if (!judging_start_runner_early(judging, err)) {
            return false;
        }
        triton_program_add(executor->program, compilation);
        return true;
    }
    struct control_reply reply;
    if (!service_start_runner(executor, &compilation->library, arguments, err) ||
        !service_ask_with(executor, &(struct control_request){.call = CONTROL_LOAD},
                          compilation->device_code.data, compilation->device_code.bytes, &reply,
                          err)) {
        return false;
    }
    if (reply.outcome == CONTROL_VERDICT) {
        result_decide(&judging->result, reply.verdict, "%s", reply.message);
    }
    return true;
}
