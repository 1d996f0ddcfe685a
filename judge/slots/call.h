// One call of a file's entry function, watched from outside until it ends in one way or another.
#pragma once

#include "judge/slots/observer.h"
#include "judge/slots/service.h"
#include "protocol/result.h"

#define CALL_OUTPUT_BYTES (256 * KIB)

// What all of a job's calls may take together, and have taken. Like a call's limit, it is own time.
struct job_time {
    int64_t limit_ms;
    int64_t host_limit_ms;
    int64_t used_ms;
    int64_t host_used_ms; // the part in which host code ran or slept, outside the CUDA runtime
};

static inline bool job_time_is_spent(const struct job_time *time)
{
    return time->used_ms >= time->limit_ms || time->host_used_ms >= time->host_limit_ms;
}

struct instance;

struct call {
    struct call_request request;
    struct round_setup setup;
    // For Triton, which is given the shapes.
    const struct instance *instance;
    bool tunes; // its autotuners may try their configs
    int64_t limit_ms;
    struct job_time *job_time; // which gains the call's; may be NULL
    bool emulated;
    bool under_tool;                     // the executor itself may work for long on one request
    const struct job_observer *observer; // may be NULL
    struct text_list *notes;             // gains what is new; may be NULL
};

struct call_outcome {
    enum verdict verdict; // accepted where it returned and the device had no complaint
    char message[1024];
    int line;
    uint32_t fault; // an enum emulator_fault
    int exit_code;
    int compiles;                 // that it waited for, which its own time leaves out
    bool compiled_on_clock;       // and its time on the device does not
    bool service_lost;            // the error is that the service died during the call
    char refused_allocation[768]; // why one failed, where the code went on regardless
    int64_t own_ms;
    int64_t time_ns;    // by the device's clock
    int64_t outside_ns; // by ours, from the gate's opening to the end
    struct buffer output;
};

void call_outcome_free(struct call_outcome *outcome);
#define AUTO_OUTCOME CLEANUP(call_outcome_free)

// After any verdict but accepted the service may still be busy, and can only be stopped.
MUST_USE bool call_run(struct service *service, const struct call *call,
                       struct call_outcome *outcome, struct error *err);

// Sets the verdict, unless there is one.
void call_decide(struct call_outcome *outcome, enum verdict verdict, const char *format, ...)
    PRINTF_LIKE(3);
// In ending.c.
void call_explain_memory_limit(struct call_outcome *outcome);
// The verdict for the way that the runner's process ended, if it was a bad way.
void call_explain_ending(const struct call *call, const struct call_ending *ending,
                         struct call_outcome *outcome);
