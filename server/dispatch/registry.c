#include "server/dispatch/registry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"

struct registered_judge *registry_add(struct registry *registry, const char *host_name,
                                      size_t index)
{
    struct registered_judge *judge = memory_new(1, sizeof *judge);
    judge->index = index;
    snprintf(judge->name, sizeof judge->name, "%s/%zu", host_name, index);
    judge->drained = json_member(registry->drains, judge->name) != NULL;
    size_t place = registry->count++;
    registry->judges =
        memory_resize(registry->judges, registry->count, sizeof(struct registered_judge *));
    for (; place && strverscmp(registry->judges[place - 1]->name, judge->name) > 0; place--) {
        registry->judges[place] = registry->judges[place - 1];
    }
    registry->changed = true;
    return registry->judges[place] = judge;
}

void registry_remove(struct registry *registry, struct registered_judge *judge)
{
    size_t kept = 0;
    for (size_t i = 0; i < registry->count; i++) {
        if (registry->judges[i] != judge) {
            registry->judges[kept++] = registry->judges[i];
        }
    }
    registry->count = kept;
    registry->changed = true;
    free(judge);
}

void registry_free(struct registry *registry)
{
    for (; registry->count; registry->count--) {
        free(registry->judges[registry->count - 1]);
    }
    free(TAKE(registry->judges));
    cJSON_Delete(TAKE(registry->drains));
}

void registry_set_drains(struct registry *registry, cJSON *drains)
{
    cJSON_Delete(registry->drains);
    registry->drains = drains;
    registry->drained = registry->stopping || json_member(drains, "");
    for (size_t i = 0; i < registry->count; i++) {
        registry->judges[i]->drained = json_member(drains, registry->judges[i]->name) != NULL;
    }
    registry->changed = true;
}

// With `languages` of 0, any will do.
static size_t model_index(const struct registry *registry, const char *device, unsigned languages)
{
    size_t i = 0;
    while (i < registry->model_count &&
           (strcmp(registry->models[i].device, device) != 0 ||
            (languages && registry->models[i].languages != languages))) {
        i++;
    }
    return i;
}

const struct model *registry_model(const struct registry *registry, const char *device)
{
    size_t index = model_index(registry, device, 0);
    return index < registry->model_count ? &registry->models[index] : NULL;
}

static struct model *ensure_model(struct registry *registry, const struct judge_report *report)
{
    size_t index = model_index(registry, report->device, report->languages);
    if (!report->device[0] || index == REGISTRY_MAX_MODELS) {
        return NULL;
    }
    struct model *model = &registry->models[index];
    if (index == registry->model_count) {
        registry->model_count++;
        memcpy(model->device, report->device, sizeof model->device);
        model->languages = report->languages;
        model->emulated = strcmp(report->backend, "emulator") == 0;
    }
    return model;
}

void registry_update(struct registry *registry, struct registered_judge *judge,
                     const struct judge_report *report)
{
    struct model *model = ensure_model(registry, report);
    registry->changed |= model != judge->model || report->state != judge->report.state ||
                         report->paused != judge->report.paused;
    judge->model = model;
    judge->report = *report;
}

// Adds up the counts of the models that have one device, and gives each of them the sums.
static void share_counts(struct registry *registry)
{
    struct model *models = registry->models;
    for (size_t i = 0; i < registry->model_count; i++) {
        struct model *first = &models[model_index(registry, models[i].device, 0)];
        if (first != &models[i]) {
            first->judges += models[i].judges;
            first->up += models[i].up;
        }
    }
    for (size_t i = 0; i < registry->model_count; i++) {
        const struct model *first = registry_model(registry, models[i].device);
        models[i].judges = first->judges;
        models[i].up = first->up;
    }
}

void registry_tally(struct registry *registry)
{
    for (size_t i = 0; i < registry->model_count; i++) {
        registry->models[i].judges = registry->models[i].up = 0;
    }
    for (size_t i = 0; i < registry->count; i++) {
        const struct registered_judge *judge = registry->judges[i];
        if (judge->model) {
            judge->model->judges++;
            judge->model->up += judge_is_judging(registry, judge);
        }
    }
    share_counts(registry);
    registry->changed = false;
    registry->tallies++;
}

static int64_t weight(const struct model *model)
{
    return model ? model->judges + (model->emulated ? 0 : INT32_MAX) : 0;
}

const struct registered_judge *registry_typical(const struct registry *registry)
{
    const struct registered_judge *best = NULL;
    for (size_t i = 0; i < registry->count; i++) {
        if (weight(registry->judges[i]->model) > weight(best ? best->model : NULL)) {
            best = registry->judges[i];
        }
    }
    return best;
}

bool registry_suits(const struct registry *registry, const struct model *model, const char *device)
{
    if (device) {
        return !*device || strcmp(device, model->device) == 0;
    }
    bool has_gpu = false;
    for (size_t i = 0; i < registry->model_count; i++) {
        has_gpu |= registry->models[i].judges && !registry->models[i].emulated;
    }
    return !model->emulated || !has_gpu;
}

void judge_note_source(struct registered_judge *judge, uint32_t hash)
{
    memmove(judge->sources + 1, judge->sources, sizeof judge->sources - sizeof hash);
    judge->sources[0] = hash;
}

bool judge_has_source(const struct registered_judge *judge, uint32_t hash)
{
    return memmem(judge->sources, sizeof judge->sources, &hash, sizeof hash) != NULL;
}

bool judge_is_draining(const struct registry *registry, const struct registered_judge *judge)
{
    return registry->drained || judge->drained || judge->leaving;
}

bool judge_is_judging(const struct registry *registry, const struct registered_judge *judge)
{
    return judge->report.state == JUDGE_UP && judge->model && !judge_is_draining(registry, judge);
}

int64_t judge_room(const struct registry *registry, const struct registered_judge *judge)
{
    bool open = judge_is_judging(registry, judge) && !judge->report.paused;
    return open ? MAX(0, judge->report.slots - judge->held) : 0;
}
