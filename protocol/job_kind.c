#include "protocol/job_kind.h"

#include <string.h>

#include "base/error.h"

static const struct job_traits traits[JOB_KIND_COUNT] = {
    [JOB_SUBMIT] = {"submit"},
    [JOB_RUN] = {"run", .sized = true},
    [JOB_PLAY] = {"play"},
    [JOB_ANALYSE] = {"analyse", .sized = true},
    [JOB_INSPECT] = {"inspect", .sized = true, .not_in_events = true},
    [JOB_PROFILE] = {"profile", .sized = true, .slow = true, .not_in_events = true},
    [JOB_CHECK] = {"check", .sized = true, .slow = true, .not_in_events = true},
    [JOB_COMPARE] = {"compare", .internal = true, .slow = true},
    [JOB_BASELINE] = {"baseline", .internal = true},
};

const struct job_traits *job_kind_traits(enum job_kind kind)
{
    BUG_UNLESS((unsigned)kind < JOB_KIND_COUNT);
    return &traits[kind];
}

const struct job_traits *job_kind_named(const char *name)
{
    enum job_kind kind = JOB_SUBMIT;
    BUG_UNLESS(job_kind_parse(name, &kind));
    return &traits[kind];
}

bool job_kind_parse(const char *name, enum job_kind *kind)
{
    for (int i = 0; i < JOB_KIND_COUNT; i++) {
        if (strcmp(name, traits[i].name) == 0) {
            *kind = (enum job_kind)i;
            return true;
        }
    }
    return false;
}
