// Races in shared memory, reads of it before any write, and divergent barriers.
//
// Each warp has a clock, which ticks when it synchronises, and knows the time up to which each
// other warp's accesses come before its own; lanes know the same of each other. Each word remembers
// its last write and two reads. So a race is found whichever way the warps happened to run. Where
// this is too coarse, it orders too much: it may miss a race, but does not invent one.
#include "emulator/analysis/examiner.h"

struct touch {
    uint32_t time;
    int line;
    uint16_t thread;
    uint8_t bytes; // a bit for each in the word; none for no touch
    bool strong;
};

struct word {
    struct touch write;
    struct touch reads[2]; // the latest, and another thread's
    uint32_t value;
    uint8_t written; // bits, like a touch's
    uint8_t known;   // the bytes that `value` holds
};

struct times {
    uint32_t of[MAX_WARPS]; // by warp, or by lane
};

struct warp_history {
    uint32_t ticks;
    struct times warps;
    struct times lanes[LANES];
    const struct instruction *last_access[LANES];
    const struct instruction *last_barrier[LANES];
};

struct history {
    struct times barriers[BARRIERS];
    struct times signals;
    struct warp_history *warps;
    struct word *words; // from shared address 0
};

static size_t word_count(const struct grid *grid)
{
    return (grid->shared_end + 3) / 4;
}

size_t hazards_block_bytes(const struct grid *grid)
{
    return sizeof(struct history) + grid->warp_count * sizeof(struct warp_history) +
           word_count(grid) * sizeof(struct word);
}

void hazards_start_block(struct block *block, void *memory)
{
    const struct grid *grid = block->worker->grid;
    struct history *history = block->history = memset(memory, 0, hazards_block_bytes(grid));
    history->warps = (struct warp_history *)(history + 1);
    history->words = (struct word *)(history->warps + grid->warp_count);
}

static struct warp_history *history_of(const struct warp *warp)
{
    return &warp->block->history->warps[warp->index];
}

static struct hazard_party party_of(const struct block *block, struct touch touch)
{
    struct hazard_party party = {.line = touch.line};
    thread_index(&block->warps[touch.thread / LANES], touch.thread % LANES, party.thread);
    return party;
}

static void report(const struct block *block, enum hazard_kind kind, struct touch first,
                   struct touch second)
{
    struct analysis *analysis = block->worker->grid->launch->analysis;
    bool is_race = kind == HAZARD_READ_WRITE_RACE || kind == HAZARD_WRITE_WRITE_RACE;
    bool between_warps = is_race && first.thread / LANES != second.thread / LANES;
    struct hazard *hazard = analysis->hazards;
    struct hazard *end = hazard + analysis->hazard_count;
    while (hazard < end && (hazard->kind != kind || hazard->first.line != first.line ||
                            hazard->second.line != second.line)) {
        hazard++;
    }
    if (hazard == analysis->hazards + ANALYSIS_MAX_HAZARDS) {
        return;
    }
    analysis->hazard_count += hazard == end;
    // Two warps make the better example, since they call for the stronger barrier.
    if (hazard == end || between_warps > hazard->between_warps) {
        *hazard = (struct hazard){kind,
                                  between_warps,
                                  party_of(block, first),
                                  party_of(block, second),
                                  {block->index[0], block->index[1], block->index[2]},
                                  hazard->count};
    }
    hazard->count++;
}

static bool precedes(const struct warp_history *own, struct touch old, struct touch new)
{
    unsigned warp = old.thread / LANES;
    return old.thread == new.thread || old.time < own->warps.of[warp] ||
           (warp ==
            new.thread / LANES &&old.time < own->lanes[new.thread % LANES].of[old.thread % LANES]);
}

uint32_t hazards_time(const struct warp *warp)
{
    return history_of(warp)->ticks;
}

bool hazards_precedes(const struct warp *warp, unsigned lane, uint32_t thread, uint32_t time)
{
    return precedes(history_of(warp), (struct touch){time, .thread = thread},
                    (struct touch){.thread = warp->index * LANES + lane});
}

static bool races(const struct warp_history *own, struct touch old, struct touch new)
{
    return (old.bytes & new.bytes) && !(old.strong && new.strong) && !precedes(own, old, new);
}

static void see_read(const struct warp *warp, struct word *word, struct touch read)
{
    const struct warp_history *own = history_of(warp);
    // A wide read may take in padding, so only what is wholly unwritten counts.
    if (!(read.bytes & word->written)) {
        report(warp->block, HAZARD_UNINITIALISED, read, (struct touch){0});
    }
    if (races(own, word->write, read)) {
        report(warp->block, HAZARD_READ_WRITE_RACE, read, word->write);
    }
    struct touch *reads = word->reads;
    if (reads[0].thread != read.thread && (reads[0].thread / LANES != warp->index ||
                                           !reads[1].bytes || precedes(own, reads[1], read))) {
        reads[1] = reads[0];
    }
    reads[0] = read;
}

static uint32_t bits_of_bytes(uint32_t bytes)
{
    return (bytes * 0x204081 & 0x1010101) * 0xFF;
}

// `value` is NULL where it is not known.
static void see_write(const struct warp *warp, struct word *word, struct touch write,
                      const uint32_t *value)
{
    const struct warp_history *own = history_of(warp);
    uint32_t bits = bits_of_bytes(write.bytes);
    bool raced = races(own, word->write, write);
    // Storing what is there already harms nobody, and a reader may rely on either store.
    if (value && !(write.bytes & ~word->known) && !((*value ^ word->value) & bits)) {
        word->write.bytes &= raced ? ~write.bytes : UINT8_MAX;
        return;
    }
    if (raced) {
        bool in_order = write.line >= word->write.line;
        report(warp->block, HAZARD_WRITE_WRITE_RACE, in_order ? write : word->write,
               in_order ? word->write : write);
    }
    for (int i = 0; i < 2; i++) {
        if (races(own, word->reads[i], write)) {
            report(warp->block, HAZARD_READ_WRITE_RACE, word->reads[i], write);
        }
    }
    word->write = write;
    word->written |= write.bytes;
    word->known = value ? word->known | write.bytes : word->known & ~write.bytes;
    word->value = value ? (word->value & ~bits) | (*value & bits) : word->value;
}

static void see_lane(const struct warp *warp, const struct request *request, unsigned lane,
                     struct touch touch)
{
    uint64_t start = request->addresses[lane] - WINDOW_OF(SPACE_SHARED);
    uint64_t end = start + request->bytes;
    if (start < RESERVED_SHARED_BYTES || end > warp->grid->shared_end) {
        return;
    }
    for (uint64_t at = start, next = 0; at < end; at = next) {
        next = (at | 3) + 1 < end ? (at | 3) + 1 : end;
        touch.bytes = ((1U << (next - at)) - 1) << at % 4;
        struct word *word = &warp->block->history->words[at / 4];
        if (request->reads) {
            see_read(warp, word, touch);
        }
        if (request->values) {
            uint32_t value = request->values[lane][(at - start) / 4] << at % 4 * 8;
            see_write(warp, word, touch, &value);
        } else if (request->writes) {
            see_write(warp, word, touch, NULL);
        }
    }
}

void hazards_see_request(struct warp *warp, const struct instruction *in,
                         const struct request *request, uint32_t shared_lanes)
{
    struct warp_history *own = history_of(warp);
    FOR_LANES (lane) {
        own->last_access[lane] = request->lanes >> lane & 1 ? in : own->last_access[lane];
    }
    struct touch touch = {own->ticks, watch_line(warp, in), .strong = request->strong};
    FOR_LANES_IN (lane, shared_lanes) {
        touch.thread = warp->index * LANES + lane;
        see_lane(warp, request, lane, touch);
    }
    if (warp->block->examined) {
        examiner_see_request(warp, in, request);
    }
    if (shared_lanes && request->strong) {
        hazards_see_signal(warp, request->reads, request->writes);
    }
}

static void join(struct times *into, const struct times *from)
{
    for (int i = 0; i < MAX_WARPS; i++) {
        into->of[i] = from->of[i] > into->of[i] ? from->of[i] : into->of[i];
    }
}

static void release(const struct warp *warp, struct times *into)
{
    struct warp_history *own = history_of(warp);
    join(into, &own->warps);
    into->of[warp->index] = ++own->ticks;
}

void hazards_see_signal(struct warp *warp, bool acquires, bool releases)
{
    struct times *signals = &warp->block->history->signals;
    if (acquires) {
        join(&history_of(warp)->warps, signals);
    }
    if (releases) {
        release(warp, signals);
    }
}

void hazards_see_meeting(struct warp *warp, uint32_t lanes)
{
    struct warp_history *own = history_of(warp);
    own->ticks++;
    if (lanes == ALL_LANES) {
        own->warps.of[warp->index] = own->ticks;
        return;
    }
    struct times met = {0};
    FOR_LANES_IN (lane, lanes) {
        join(&met, &own->lanes[lane]);
        met.of[lane] = own->ticks;
    }
    FOR_LANES_IN (lane, lanes) {
        own->lanes[lane] = met;
    }
}

void hazards_see_arrival(struct warp *warp, uint32_t barrier)
{
    release(warp, &warp->block->history->barriers[barrier]);
}

// Whether a thread that has exited went round the barrier, and on to code that follows it. One that
// simply returned early does no harm.
static bool went_round(const struct warp *warp, unsigned lane, const struct instruction *barrier)
{
    const struct instruction *last = history_of(warp)->last_access[lane];
    if (!last || last < barrier || history_of(warp)->last_barrier[lane] == barrier) {
        return false;
    }
    for (const struct instruction *in = barrier + 1; in < last; in++) {
        if (!in->guarded && in->flow >= FLOW_BRANCH && in->flow <= FLOW_EXIT) {
            return false;
        }
    }
    return true;
}

// For a barrier that the whole block must reach. Lines are compared, since the compiler may copy a
// barrier into both arms of a branch.
static void check_convergence(struct block *block, const struct warp *leader)
{
    unsigned first = __builtin_ctz(leader->at_barrier);
    const struct instruction *barrier = instruction_of_lane(leader, first);
    struct touch waiter = {.line = watch_line(leader, barrier),
                           .thread = leader->index * LANES + first};
    for (uint32_t thread = 0; thread < leader->grid->block_threads; thread++) {
        const struct warp *warp = &block->warps[thread / LANES];
        unsigned lane = thread % LANES;
        struct touch other = {.thread = thread};
        if (warp->at_barrier >> lane & 1) {
            history_of(warp)->last_barrier[lane] = instruction_of_lane(warp, lane);
            other.line = watch_line(warp, instruction_of_lane(warp, lane));
        } else if ((warp->gone >> lane & 1) && went_round(warp, lane, barrier)) {
            other.line = watch_line(warp, history_of(warp)->last_access[lane]);
        }
        if (other.line && waiter.line && other.line != waiter.line) {
            report(block, HAZARD_DIVERGENT_BARRIER, waiter, other);
        }
    }
}

void hazards_see_opening(struct block *block, uint32_t barrier)
{
    const struct barrier *state = &block->barriers[barrier];
    struct times *times = &block->history->barriers[barrier];
    uint32_t warp_count = block->worker->grid->warp_count;
    for (uint32_t i = 0; i < warp_count; i++) {
        if (block->warps[i].gone == ALL_LANES) {
            release(&block->warps[i], times);
        }
    }
    FOR_LANES_IN (i, state->waiting) {
        join(&block->history->warps[i].warps, times);
    }
    if (state->waiting && !state->expected) {
        check_convergence(block, &block->warps[__builtin_ctz(state->waiting)]);
    }
    *times = (struct times){0};
}
