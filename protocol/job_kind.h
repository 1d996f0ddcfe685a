// The kinds of job. Each has one row here, and one file in judge/jobs, which defines job_NAME.
#pragma once

#include <stdbool.h>

#include "base/attributes.h"

#define JOB_MAX_RIVALS 4 // in a comparison

struct job_traits {
    const char *name;
    bool sized;         // it may choose its `sizes`
    bool whole_program; // its source has a main, and it has no problem
    bool on_emulator;   // whatever the judge's device, so any judge will do
    bool internal;      // only the site makes one, so POST /submissions refuses it
    bool slow;          // it holds a GPU for seconds, even for a quick kernel
    // It gives a time or a cost, or runs hidden cases, and counts as no attempt.
    bool not_in_events;
};

#define JOB_KINDS(ROW)                                                                             \
    ROW(SUBMIT, submit, )                                                                          \
    ROW(RUN, run, .sized = true)                                                                   \
    ROW(ANALYSE, analyse, .sized = true, .on_emulator = true, .not_in_events = true)               \
    ROW(INSPECT, inspect, .sized = true, .not_in_events = true)                                    \
    ROW(PROFILE, profile, .sized = true, .slow = true, .not_in_events = true)                      \
    ROW(CHECK, check, .sized = true, .slow = true, .not_in_events = true)                          \
    ROW(PLAY, play, .whole_program = true)                                                         \
    ROW(EXAMINE, examine, .internal = true, .on_emulator = true)                                   \
    ROW(COMPILE, compile, .internal = true)                                                        \
    ROW(COMPARE, compare, .internal = true, .slow = true)                                          \
    ROW(VERIFY, verify, .internal = true, .slow = true)                                            \
    ROW(BASELINE, baseline, .internal = true)

#define JOB_KIND_CONSTANT(constant, ...) JOB_##constant,
enum job_kind {
    JOB_KINDS(JOB_KIND_CONSTANT) JOB_KIND_COUNT,
};

extern const char *const job_kind_names[JOB_KIND_COUNT];

const struct job_traits *job_kind_traits(enum job_kind kind);
const struct job_traits *job_kind_named(const char *name); // which must be a kind's
MUST_USE bool job_kind_parse(const char *name, enum job_kind *kind);
