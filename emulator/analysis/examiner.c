// Follows who wrote each word of global memory, and finds races there and reads of what is not set.
//
// Threads of one block are ordered as in hazards.c. Beyond that, an access comes before another if
// any thread has since made a strong write, and the other's block a strong read after it. That
// covers locks, look-back and grid.sync(), and orders too much: it may miss a race, but does not
// invent one.
#include "emulator/analysis/examiner.h"

#include <stdio.h>
#include <stdlib.h>

// One lane's access, or its part in one word.
struct visit {
    struct warp *warp;
    const struct instruction *in;
    unsigned lane;
    const struct emulator_region *region; // NULL in shared memory
    uint64_t address;
    struct mark mark;
};

struct examiner *examiner_new(const struct trial *trial)
{
    struct examiner *examiner = memory_new(1, sizeof *examiner);
    examiner->trial = *trial;
    examiner->random = trial->rounding_seed;
    return examiner;
}

void examiner_free(struct examiner *examiner)
{
    if (examiner) {
        shadow_free(examiner);
        trials_free(examiner);
        free(examiner->launches.items);
        free(examiner);
    }
}

void examiner_begin_launch(struct examiner *examiner, const struct grid *grid)
{
    struct examined_launch begun = {++examiner->stamp, {.kind = ACTOR_THREAD}};
    memcpy(begun.shape.block_size, grid->launch->block, sizeof begun.shape.block_size);
    memcpy(begun.shape.grid_size, grid->launch->grid, sizeof begun.shape.grid_size);
    struct slice name = name_unmangled(grid->launch->kernel->name);
    snprintf(begun.shape.kernel, sizeof begun.shape.kernel, "%.*s", SLICE_ARGUMENTS(name));
    LIST_ADD(examiner->launches, begun);
    trials_begin_launch(examiner, grid->program);
}

size_t examiner_block_bytes(const struct grid *grid)
{
    return sizeof(struct examined_block) + (grid->shared_end + 3) / 4 * sizeof(struct shared_cell);
}

static void unravel(uint32_t number, const uint32_t sides[3], uint32_t index[3])
{
    for (int axis = 0; axis < 3; axis++) {
        index[axis] = number % sides[axis];
        number /= sides[axis];
    }
}

static struct actor actor_of(const struct examiner *examiner, struct mark mark)
{
    if (!mark.bytes || mark.by_host) {
        return (struct actor){.kind = mark.bytes ? ACTOR_HOST : ACTOR_NOBODY};
    }
    const struct examined_launch *launch = LIST_LAST(examiner->launches);
    while (launch->first_stamp > mark.stamp) {
        launch--;
    }
    struct actor actor = launch->shape;
    actor.line = mark.line;
    unravel(mark.thread, actor.block_size, actor.thread);
    unravel(mark.block, actor.grid_size, actor.block);
    return actor;
}

static struct mark mark_of(const struct warp *warp, const struct instruction *in, unsigned lane)
{
    const uint32_t *index = warp->block->index;
    const uint32_t *sides = warp->grid->launch->grid;
    return (struct mark){.stamp = examiner_of(warp)->stamp,
                         .time = hazards_time(warp),
                         .block = index[0] + sides[0] * (index[1] + sides[1] * index[2]),
                         .line = watch_line(warp, in),
                         .thread = warp->index * LANES + lane,
                         .bytes = 1};
}

// Returns the suspect if it needs its `place`.
static struct suspect *record(struct examiner *examiner, enum suspect_kind kind, struct mark first,
                              struct mark second)
{
    bool is_race = kind <= SUSPECT_WRITE_WRITE_RACE;
    uint32_t reach = !is_race                      ? 0
                     : first.block != second.block ? 2
                                                   : first.thread / LANES != second.thread / LANES;
    struct examination *found = &examiner->found;
    struct suspect *suspect = found->suspects;
    struct suspect *end = suspect + found->suspect_count;
    while (suspect < end && (suspect->kind != kind || suspect->first.line != first.line ||
                             suspect->second.line != second.line)) {
        suspect++;
    }
    if (suspect == found->suspects + EXAMINATION_MAX_SUSPECTS ||
        (suspect < end && reach <= suspect->reach)) {
        return NULL;
    }
    found->suspect_count += suspect == end;
    *suspect =
        (struct suspect){kind, reach, first.strong || second.strong,
                         .first = actor_of(examiner, first), .second = actor_of(examiner, second)};
    return suspect;
}

static void report(const struct visit *visit, enum suspect_kind kind, struct mark first,
                   struct mark second)
{
    struct suspect *suspect = record(examiner_of(visit->warp), kind, first, second);
    if (suspect && visit->region) {
        region_describe_element(visit->region, visit->address, 1, visit->in, suspect->place,
                                sizeof suspect->place);
    } else if (suspect) {
        suspect->shared = true;
    }
}

static bool precedes(const struct visit *visit, struct mark old)
{
    const struct warp *warp = visit->warp;
    return old.by_host || old.stamp < LIST_LAST(examiner_of(warp)->launches)->first_stamp ||
           old.stamp < warp->block->examined->acquired ||
           (old.block == visit->mark.block &&
            hazards_precedes(warp, visit->lane, old.thread, old.time));
}

static bool races(const struct visit *visit, struct mark old)
{
    return (old.bytes & visit->mark.bytes) && !(old.strong && visit->mark.strong) &&
           !precedes(visit, old);
}

static void see_unset(const struct visit *visit, char *memory)
{
    report(visit, SUSPECT_UNSET_READ, visit->mark, (struct mark){0});
    trials_fill(examiner_of(visit->warp), SUSPECT_UNSET_READ, visit->mark.line, memory,
                __builtin_popcount(visit->mark.bytes));
}

static void see_global_read(const struct visit *visit, struct cell *cell)
{
    cell->was_read |= visit->mark.bytes;
    if (visit->region->read_only) {
        cell->read = visit->mark;
        return;
    }
    if (visit->region->unset && !(cell->written & visit->mark.bytes)) {
        see_unset(visit, (char *)visit->address);
    }
    if (!cell->write.silent && races(visit, cell->write)) {
        report(visit, SUSPECT_READ_WRITE_RACE, visit->mark, cell->write);
    }
    if (!cell->read.bytes || precedes(visit, cell->read)) {
        cell->read = visit->mark;
    }
}

// `stored` is NULL where it is not known.
static bool changes_nothing(const struct visit *visit, struct cell *cell, const uint8_t *stored)
{
    const struct examiner *examiner = examiner_of(visit->warp);
    if (!stored || cell->write.stamp < LIST_LAST(examiner->launches)->first_stamp) {
        cell->known = 0;
    }
    bool same = stored != NULL;
    const uint8_t *memory = (const uint8_t *)(visit->address & ~3ULL);
    for (unsigned i = 0; stored && i < 4; i++) {
        if (visit->mark.bytes >> i & 1) {
            // Memory does not yet hold what the warp's earlier lanes store in this instruction.
            same &= stored[i] == (cell->known >> i & 1 ? cell->value[i] : memory[i]);
            cell->value[i] = stored[i];
            cell->known |= 1U << i;
        }
    }
    return same;
}

static void see_global_write(const struct visit *visit, struct cell *cell, const uint8_t *stored)
{
    struct mark write = visit->mark;
    write.silent = changes_nothing(visit, cell, stored);
    if (!write.silent && races(visit, cell->write)) {
        bool in_order = write.line >= cell->write.line;
        report(visit, SUSPECT_WRITE_WRITE_RACE, in_order ? write : cell->write,
               in_order ? cell->write : write);
    }
    if (!write.silent && races(visit, cell->read)) {
        report(visit, SUSPECT_READ_WRITE_RACE, cell->read, write);
    }
    cell->write = write;
    cell->written |= write.bytes;
}

static void see_shared(const struct visit *visit, const struct request *request)
{
    struct block *block = visit->warp->block;
    struct shared_cell *cell = &block->examined->cells[visit->address / 4];
    if (request->reads && cell->copy_line) {
        struct mark copy = visit->mark;
        copy.line = cell->copy_line;
        report(visit, SUSPECT_EARLY_READ, visit->mark, copy);
    } else if (request->reads && !(cell->written & visit->mark.bytes)) {
        see_unset(visit, block->shared + visit->address);
    }
    cell->written |= request->writes ? visit->mark.bytes : 0;
}

// What a plain store writes in the visit's word, which it reaches at that offset.
static const uint8_t *stored_at(const struct visit *visit, uint64_t offset, uint8_t copy[4])
{
    const struct instruction *in = visit->in;
    if ((in->access & (ACCESS_LOAD | ACCESS_STORE)) != ACCESS_STORE) {
        return NULL;
    }
    for (unsigned i = 0; i < 4; i++) {
        if (visit->mark.bytes >> i & 1) {
            const uint8_t *lanes = operand_at(visit->warp, in->operands[1 + offset / in->bytes]);
            copy[i] = lanes[(size_t)visit->lane * (in->bytes == 8 ? 8 : 4) + offset++ % in->bytes];
        }
    }
    return copy;
}

// The visit's address is where the lane's access starts. Nothing at `limit` or past it is seen.
static void see_words(struct visit visit, const struct request *request, uint64_t limit)
{
    uint64_t start = visit.address;
    uint64_t end = LEAST(start + request->bytes, limit);
    for (uint64_t next = 0; visit.address < end; visit.address = next) {
        next = LEAST((visit.address | 3) + 1, end);
        visit.mark.bytes = ((1U << (next - visit.address)) - 1) << visit.address % 4;
        if (!visit.region) {
            see_shared(&visit, request);
            continue;
        }
        struct cell *cell = shadow_cell(examiner_of(visit.warp), visit.address, true);
        uint8_t copy[4] = {0};
        if (cell && request->reads) {
            see_global_read(&visit, cell);
        }
        if (cell && request->writes) {
            see_global_write(&visit, cell, stored_at(&visit, visit.address - start, copy));
        }
    }
}

void examiner_see_request(struct warp *warp, const struct instruction *in,
                          const struct request *request)
{
    const struct emulator_region *region = NULL;
    bool global = false;
    struct mark mark = mark_of(warp, in, 0);
    mark.strong = request->strong;
    FOR_LANES_IN (lane, request->lanes) {
        uint64_t address = request->addresses[lane];
        uint64_t shared = address - WINDOW_OF(SPACE_SHARED);
        mark.thread = warp->index * LANES + lane;
        if (shared >= RESERVED_SHARED_BYTES && shared < warp->grid->shared_end) {
            see_words((struct visit){warp, in, lane, NULL, shared, mark}, request,
                      warp->grid->shared_end);
            continue;
        }
        if (!region || address - region->address >= region->bytes) {
            region = region_holding(warp->grid, address);
        }
        global |= region != NULL;
        if (region) {
            see_words((struct visit){warp, in, lane, region, address, mark}, request,
                      region->address + region->bytes);
        }
    }
    if (global && request->strong) {
        struct examiner *examiner = examiner_of(warp);
        struct examined_block *block = warp->block->examined;
        block->acquired = request->reads ? examiner->stamp : block->acquired;
        examiner->stamp += request->writes;
    }
}

void examiner_see_outside(struct warp *warp, const struct instruction *in, unsigned lane,
                          const struct emulator_region *region, struct span read, const char *place)
{
    struct examiner *examiner = examiner_of(warp);
    struct mark mark = mark_of(warp, in, lane);
    struct suspect *suspect = record(examiner, SUSPECT_OUTSIDE_READ, mark, (struct mark){0});
    if (suspect) {
        snprintf(suspect->place, sizeof suspect->place, "%s", place);
    }
    for (uint64_t at = read.start; at < read.start + read.bytes; at++) {
        if (at - region->address >= region->bytes) {
            trials_fill(examiner, SUSPECT_OUTSIDE_READ, mark.line, (char *)at, 1);
        }
    }
}

void examiner_see_pending(struct warp *warp, const char *to, size_t bytes, int line)
{
    uint64_t start = (uintptr_t)to - (uintptr_t)warp->block->shared;
    for (uint64_t at = start; at < start + bytes && at < warp->grid->shared_end; at += 4) {
        warp->block->examined->cells[at / 4].copy_line = line;
    }
}

// A copy within the device hands on who wrote each word.
void examiner_see_copy(struct examiner *examiner, uint64_t to, uint64_t from, size_t bytes)
{
    for (uint64_t at = from & ~3ULL; from && at < from + bytes; at += 4) {
        struct cell *source = shadow_cell(examiner, at, true);
        if (source) {
            source->was_read = UINT8_MAX;
        }
    }
    for (uint64_t at = to, next = 0; to && at < to + bytes; at = next) {
        next = LEAST((at | 3) + 1, to + bytes);
        struct mark write = {.bytes = ((1U << (next - at)) - 1) << at % 4, .by_host = true};
        const struct cell *source = from ? shadow_cell(examiner, from + (at - to), false) : NULL;
        struct cell *cell = shadow_cell(examiner, at, true);
        if (cell) {
            cell->written |= write.bytes;
            cell->write = source && source->write.bytes ? source->write : write;
        }
    }
}

// Who last wrote the element, or one who read it.
static struct mark mark_at(struct examiner *examiner, struct element_query query, uint64_t index,
                           bool reads)
{
    uint64_t address = query.array_address + index * query.element_bytes;
    const struct cell *cell = index < query.elements ? shadow_cell(examiner, address, false) : NULL;
    if (!cell || !((reads ? cell->was_read : cell->written) >> address % 4 & 1)) {
        return (struct mark){0};
    }
    struct mark mark = reads ? cell->read : cell->write;
    return mark.bytes ? mark : (struct mark){.bytes = 1, .by_host = true};
}

static struct actor nearest_thread(struct examiner *examiner, struct element_query query,
                                   uint64_t index, bool reads)
{
    for (uint64_t step = 1; step < 2 * query.elements; step++) {
        struct mark mark =
            mark_at(examiner, query, step % 2 ? index - (step + 1) / 2 : index + step / 2, reads);
        if (mark.bytes && !mark.by_host) {
            return actor_of(examiner, mark);
        }
    }
    return (struct actor){0};
}

const struct examination *examiner_conclude(struct examiner *examiner, struct element_query query)
{
    struct examination *found = &examiner->found;
    trials_conclude(examiner);
    found->writer = actor_of(examiner, mark_at(examiner, query, query.index, false));
    found->neighbour = nearest_thread(examiner, query, query.index, false);
    found->unread[0] = found->unread[1] = query.elements;
    for (uint64_t index = 0; index < query.elements; index++) {
        if (!mark_at(examiner, query, index, true).bytes) {
            found->unread[0] = LEAST(found->unread[0], index);
            found->unread[1] = index;
        }
    }
    for (int i = 0; i < 2; i++) {
        found->readers[i] = nearest_thread(examiner, query, found->unread[i], true);
    }
    return found;
}
