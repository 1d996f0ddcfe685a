#include "protocol/job_kind.h"

#include "protocol/record.h"

#define NAME(constant, word, ...) #word,
const char *const job_kind_names[JOB_KIND_COUNT] = {JOB_KINDS(NAME)};

#define TRAITS(constant, word, ...) {.name = #word, __VA_ARGS__},
static const struct job_traits traits[JOB_KIND_COUNT] = {JOB_KINDS(TRAITS)};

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
    int index = names_find(job_kind_names, JOB_KIND_COUNT, name);
    *kind = index < 0 ? *kind : (enum job_kind)index;
    return index >= 0;
}
