#include "server/dispatch/placing.h"

#include <string.h>

void placing_begin(struct placing *placing, struct registry *registry)
{
    placing->count = registry->model_count;
    placing->has_gpu = false;
    for (size_t i = 0; i < registry->model_count; i++) {
        struct model *model = &registry->models[i];
        placing->openings[i] =
            (struct opening){.model = model, .room = -model->offered, .jobs = model->offered};
        placing->has_gpu |= model->judges && !model->emulated;
    }
    for (size_t i = 0; i < registry->count; i++) {
        struct registered_judge *judge = registry->judges[i];
        int64_t room = judge_room(registry, judge);
        if (room && !judge->host) {
            placing->openings[placing->count++] =
                (struct opening){judge->model, judge, room, 1, judge->held};
        } else if (room && judge->model->has_queue) {
            struct opening *queue = &placing->openings[judge->model - registry->models];
            queue->room += room;
            queue->judges++;
            queue->jobs += judge->held;
        }
    }
}

static bool takes_unpinned(const struct placing *placing, const struct opening *opening)
{
    return !opening->model->emulated || !placing->has_gpu;
}

bool placing_room(const struct placing *placing, cJSON *pins, struct queue_room *room)
{
    *room = (struct queue_room){.pins = pins};
    for (size_t i = 0; i < placing->count; i++) {
        const struct opening *opening = &placing->openings[i];
        if (opening->room > 0) {
            queue_pins_add(pins, opening->model->device, opening->model->languages,
                           takes_unpinned(placing, opening));
        }
    }
    return pins->child != NULL;
}

static bool suits(const struct placing *placing, const struct opening *opening,
                  const struct lease *lease)
{
    if (lease->languages & ~opening->model->languages) {
        return false;
    }
    if (lease->device[0]) {
        return strcmp(lease->device, opening->model->device) == 0;
    }
    return lease->anywhere || takes_unpinned(placing, opening);
}

static bool has_source(const struct opening *opening, uint32_t hash)
{
    return opening->judge && judge_has_source(opening->judge, hash);
}

// Among equals, the emulator spares a GPU, and a judge with fewer languages one with more.
static bool is_better(const struct opening *a, const struct opening *b, uint32_t source_hash)
{
    int64_t lead = b->jobs * a->judges - a->jobs * b->judges;
    lead = lead ?: has_source(a, source_hash) - has_source(b, source_hash);
    lead = lead ?: a->model->emulated - b->model->emulated;
    return lead ? lead > 0 : a->model->languages < b->model->languages;
}

const struct opening *placing_choose(struct placing *placing, const struct lease *lease,
                                     uint32_t source_hash)
{
    struct opening *best = NULL;
    for (struct opening *opening = placing->openings; opening < placing->openings + placing->count;
         opening++) {
        if (opening->room > 0 && suits(placing, opening, lease) &&
            (!best || is_better(opening, best, source_hash))) {
            best = opening;
        }
    }
    BUG_UNLESS(best);
    best->room = lease->alone && best->judge ? 0 : best->room - 1;
    best->jobs++;
    return best;
}
