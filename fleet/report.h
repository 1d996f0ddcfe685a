// How a judge is doing. A host keeps one for each of its judges, and tells the server.
#pragma once

#include "base/json.h"
#include "protocol/language.h"
#include "protocol/message.h"

#define HOST_MAX_JUDGES 64

enum judge_state {
    JUDGE_DOWN,
    JUDGE_STARTING,
    JUDGE_UP,
};

struct judge_report {
    enum judge_state state;
    bool paused; // up, but it takes no new job for now
    int64_t slots;
    int64_t restarts;
    // From its last `ready`; empty before the first.
    char backend[16];
    char device[100];
    char toolchain[32];
    unsigned languages;
    int64_t cost_model; // 0 if it named none
    char notice[256];
    char message[1024]; // why it is down or paused; empty once it has done a job well
};

// These two fail with ERROR_INVALID, naming the member.
MUST_USE bool report_read_ready(const cJSON *ready, struct judge_report *report, struct error *err);
MUST_USE bool report_read(const cJSON *json, struct judge_report *report, struct error *err);

void report_write(const struct judge_report *report, cJSON *into);
// Adds `backend`, `device`, `toolchain`, `languages` and `notice`, as far as they are known.
void report_write_identity(const struct judge_report *report, cJSON *into);
const char *judge_state_name(enum judge_state state);
