#include "fleet/report.h"

#include <stdio.h>
#include <string.h>

const char *judge_state_name(enum judge_state state)
{
    const char *const names[] = {
        [JUDGE_DOWN] = "down", [JUDGE_STARTING] = "starting", [JUDGE_UP] = "up"};
    return names[state];
}

static bool read_name(const cJSON *json, const char *key, char *name, size_t bytes,
                      struct error *err)
{
    const char *given = NULL;
    return json_get_string(json, key, &given, err) &&
           ((*given && (size_t)snprintf(name, bytes, "%s", given) < bytes) ||
            error_set(err, ERROR_INVALID, "\"%s\" must have 1 to %zu bytes", key, bytes - 1));
}

bool report_read_ready(const cJSON *ready, struct judge_report *report, struct error *err)
{
    struct judge_report read = *report;
    read.slots = 1;
    read.cost_model = 0;
    read.languages =
        languages_from_json(json_member(ready, "languages")) | LANGUAGE_BIT(LANGUAGE_CUDA);
    snprintf(read.notice, sizeof read.notice, "%s", json_string_or(ready, "notice", ""));
    if (!read_name(ready, "backend", read.backend, sizeof read.backend, err) ||
        !read_name(ready, "device", read.device, sizeof read.device, err) ||
        !read_name(ready, "toolchain", read.toolchain, sizeof read.toolchain, err) ||
        (json_member(ready, "cost_model") &&
         !json_get_integer(ready, "cost_model", 0, INT32_MAX, &read.cost_model, err)) ||
        (json_member(ready, "slots") &&
         !json_get_integer(ready, "slots", 1, JUDGE_MAX_SLOTS, &read.slots, err))) {
        return false;
    }
    if (strcmp(read.backend, "cuda") != 0 && strcmp(read.backend, "emulator") != 0) {
        return error_set(err, ERROR_INVALID, "\"backend\" must be cuda or emulator");
    }
    *report = read;
    return true;
}

bool report_read(const cJSON *json, struct judge_report *report, struct error *err)
{
    *report = (struct judge_report){.paused = json_bool_or(json, "paused", false)};
    while (strcmp(json_string_or(json, "state", ""), judge_state_name(report->state)) != 0) {
        if (report->state == JUDGE_UP) {
            return error_set(err, ERROR_INVALID, "\"state\" must be down, starting or up");
        }
        report->state++;
    }
    snprintf(report->message, sizeof report->message, "%s", json_string_or(json, "message", ""));
    bool was_ready = report->state == JUDGE_UP || json_member(json, "device");
    return json_get_integer(json, "restarts", 0, INT32_MAX, &report->restarts, err) &&
           (!was_ready || report_read_ready(json, report, err));
}

static void add_unless_empty(cJSON *into, const char *key, const char *text)
{
    if (*text) {
        json_add_text(into, key, text);
    }
}

void report_write_identity(const struct judge_report *report, cJSON *into)
{
    add_unless_empty(into, "backend", report->backend);
    add_unless_empty(into, "device", report->device);
    add_unless_empty(into, "toolchain", report->toolchain);
    if (report->languages) {
        cJSON_AddItemToObject(into, "languages", languages_to_json(report->languages));
    }
    add_unless_empty(into, "notice", report->notice);
}

void report_write(const struct judge_report *report, cJSON *into)
{
    report_write_identity(report, into);
    cJSON_AddStringToObject(into, "state", judge_state_name(report->state));
    cJSON_AddBoolToObject(into, "paused", report->paused);
    json_add_integer(into, "cost_model", report->cost_model);
    json_add_integer(into, "slots", report->slots);
    json_add_integer(into, "restarts", report->restarts);
    add_unless_empty(into, "message", report->message);
}
