// The kinds of job. docs/protocol.md says what each does.
#pragma once

#include <stdbool.h>

#include "base/attributes.h"

#define JOB_MAX_RIVALS 4 // in a comparison

enum job_kind {
    JOB_SUBMIT,
    JOB_RUN,
    JOB_PLAY,
    JOB_ANALYSE, // always on the emulator
    JOB_INSPECT,
    JOB_PROFILE,
    JOB_CHECK,
    JOB_COMPARE,
    JOB_BASELINE,
    JOB_KIND_COUNT,
};

struct job_traits {
    const char *name;
    bool sized;    // it may choose its `sizes`
    bool internal; // only the site makes one, so POST /submissions refuses it
    bool slow;     // it holds a GPU for seconds, even for a quick kernel
    // It times the ranked case or runs hidden ones, and counts as no attempt.
    bool not_in_events;
};

const struct job_traits *job_kind_traits(enum job_kind kind);
const struct job_traits *job_kind_named(const char *name); // which must be a kind's
MUST_USE bool job_kind_parse(const char *name, enum job_kind *kind);
