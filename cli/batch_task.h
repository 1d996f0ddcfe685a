// One entry of a batch, from the reading of its source until its result is recorded.
#pragma once

#include "cli/headers.h"
#include "cli/manifest.h"
#include "protocol/result.h"

// A failure of ours is tried again, as on a site.
#define TASK_MOST_TRIES 3

enum task_state {
    TASK_WAITING,
    TASK_RUNNING,
    TASK_ENDED,
    TASK_REFUSED, // by the site, and so without a result
};

struct task {
    struct manifest_entry entry;
    struct joined_source joined; // only its origins; the entry has the text
    const char *solution;        // its name, where the source is the problem's own
    enum task_state state;
    int tries;
    int64_t submission_id; // on a site
    struct result result;  // once it has ended
};
