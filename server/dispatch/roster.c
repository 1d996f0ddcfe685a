#include "server/dispatch/roster.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"

struct seat *roster_seat(struct roster *roster, const char *host_name, size_t index)
{
    struct seat *seat = memory_new(1, sizeof *seat);
    seat->index = index;
    snprintf(seat->name, sizeof seat->name, "%s/%zu", host_name, index);
    seat->drained = json_member(roster->drains, seat->name) != NULL;
    size_t place = roster->count++;
    roster->seats = memory_resize(roster->seats, roster->count, sizeof(struct seat *));
    for (; place && strverscmp(roster->seats[place - 1]->name, seat->name) > 0; place--) {
        roster->seats[place] = roster->seats[place - 1];
    }
    roster->changed = true;
    return roster->seats[place] = seat;
}

void roster_remove(struct roster *roster, struct seat *seat)
{
    size_t kept = 0;
    for (size_t i = 0; i < roster->count; i++) {
        if (roster->seats[i] != seat) {
            roster->seats[kept++] = roster->seats[i];
        }
    }
    roster->count = kept;
    roster->changed = true;
    free(seat);
}

void roster_free(struct roster *roster)
{
    for (; roster->count; roster->count--) {
        free(roster->seats[roster->count - 1]);
    }
    free(TAKE(roster->seats));
    cJSON_Delete(TAKE(roster->drains));
}

void roster_set_drains(struct roster *roster, cJSON *drains)
{
    cJSON_Delete(roster->drains);
    roster->drains = drains;
    roster->drained = roster->stopping || json_member(drains, "");
    for (size_t i = 0; i < roster->count; i++) {
        roster->seats[i]->drained = json_member(drains, roster->seats[i]->name) != NULL;
    }
    roster->changed = true;
}

static size_t model_index(const struct roster *roster, const char *device)
{
    size_t i = 0;
    while (i < roster->model_count && strcmp(roster->models[i].device, device) != 0) {
        i++;
    }
    return i;
}

const struct model *roster_model(const struct roster *roster, const char *device)
{
    size_t index = model_index(roster, device);
    return index < roster->model_count ? &roster->models[index] : NULL;
}

static struct model *ensure_model(struct roster *roster, const struct judge_report *report)
{
    size_t index = model_index(roster, report->device);
    if (!report->device[0] || index == ROSTER_MAX_MODELS) {
        return NULL;
    }
    struct model *model = &roster->models[index];
    if (index == roster->model_count) {
        roster->model_count++;
        memcpy(model->device, report->device, sizeof model->device);
        model->emulated = strcmp(report->backend, "emulator") == 0;
    }
    return model;
}

void roster_update(struct roster *roster, struct seat *seat, const struct judge_report *report)
{
    struct model *model = ensure_model(roster, report);
    roster->changed |= model != seat->model || report->state != seat->report.state ||
                       report->paused != seat->report.paused;
    seat->model = model;
    seat->report = *report;
}

void roster_tally(struct roster *roster)
{
    for (size_t i = 0; i < roster->model_count; i++) {
        roster->models[i].seats = roster->models[i].up = 0;
    }
    for (size_t i = 0; i < roster->count; i++) {
        const struct seat *seat = roster->seats[i];
        if (seat->model) {
            seat->model->seats++;
            seat->model->up += seat_is_judging(roster, seat);
        }
    }
    roster->changed = false;
    roster->tallies++;
}

static int64_t weight(const struct model *model)
{
    return model ? model->seats + (model->emulated ? 0 : INT32_MAX) : 0;
}

const struct seat *roster_typical(const struct roster *roster)
{
    const struct seat *best = NULL;
    for (size_t i = 0; i < roster->count; i++) {
        if (weight(roster->seats[i]->model) > weight(best ? best->model : NULL)) {
            best = roster->seats[i];
        }
    }
    return best;
}

bool seat_is_draining(const struct roster *roster, const struct seat *seat)
{
    return roster->drained || seat->drained || seat->leaving;
}

bool seat_is_judging(const struct roster *roster, const struct seat *seat)
{
    return seat->report.state == JUDGE_UP && seat->model && !seat_is_draining(roster, seat);
}

int64_t seat_room(const struct roster *roster, const struct seat *seat)
{
    bool open = seat_is_judging(roster, seat) && !seat->report.paused;
    return open ? MAX(0, seat->report.slots - seat->held) : 0;
}
