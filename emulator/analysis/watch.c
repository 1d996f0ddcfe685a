// Counts for each instruction while a launch runs, and sums them by line when it ends.
#include "emulator/meter/meter.h"

#include <stdlib.h>

// An access may turn out to lead one of 8 bytes, or of 16.
#define WIDTHS 2
#define WIDTH_BYTES(width) (8U << (width))
// Of 32 random words, the busiest bank seldom holds more.
#define CHANCE_WAVEFRONTS 5

struct tally {
    struct line_counts counts;
    struct traffic merged[WIDTHS];
    struct traffic priced; // shared traffic that the meter has priced by rules of its own
    bool absorbed;         // by a wider access
    uint32_t some_bits;    // those set in any of its shared addresses
    uint32_t other_bits;   // those clear in any
};

struct watch {
    const struct program *program;
    struct analysis *analysis; // one of these two may be NULL
    struct meter *meter;
    struct tally *tallies; // for each instruction
    struct followers *followers;
};

struct watch *watch_begin(const struct grid *grid)
{
    struct watch *watch = memory_new(1, sizeof *watch);
    size_t count = grid->program->code.count;
    *watch = (struct watch){grid->program, grid->launch->analysis, grid->launch->meter,
                            memory_new(count, sizeof *watch->tallies),
                            memory_new(count, sizeof *watch->followers)};
    merging_find(watch->program, watch->followers);
    return watch;
}

static void traffic_add(struct traffic *sum, struct traffic more)
{
    sum->actual += more.actual;
    sum->ideal += more.ideal;
}

// How many followers would join the instruction at that width, given its addresses so far.
static uint32_t joiners(const struct watch *watch, size_t pc, int width)
{
    const struct instruction *in = &watch->program->code.items[pc];
    if (!watch->followers[pc].count || watch->tallies[pc].some_bits % WIDTH_BYTES(width)) {
        return 0;
    }
    uint32_t needed = WIDTH_BYTES(width) / (in->bytes * in->count) - 1;
    return watch->followers[pc].count >= needed ? needed : 0;
}

VECTORISED static void count_shared(struct watch *watch, size_t pc, struct request *request,
                                    uint32_t lanes)
{
    struct tally *tally = &watch->tallies[pc];
    traffic_add(&tally->counts.traffic[TRAFFIC_SHARED], traffic_in_wavefronts(request, lanes));
    uint32_t some_bits = 0;
    uint32_t other_bits = 0;
    FOR_LANES (lane) {
        uint32_t active = -(uint32_t)((lanes & lane_bit[lane]) != 0);
        some_bits |= (uint32_t)request->addresses[lane] & active;
        other_bits |= ~(uint32_t)request->addresses[lane] & active;
    }
    tally->some_bits |= some_bits;
    tally->other_bits |= other_bits;
    uint32_t bytes = request->bytes;
    for (int width = 0; width < WIDTHS; width++) {
        if (joiners(watch, pc, width)) {
            request->bytes = WIDTH_BYTES(width);
            traffic_add(&tally->merged[width], traffic_in_wavefronts(request, lanes));
        }
    }
    request->bytes = bytes;
}

void watch_wavefronts(struct warp *warp, const struct instruction *in,
                      const struct request *request, uint32_t lanes)
{
    struct watch *watch = warp->grid->watch;
    if (!lanes || !watch->analysis) {
        return;
    }
    struct tally *tally = &watch->tallies[in - watch->program->code.items];
    struct traffic traffic = traffic_in_wavefronts(request, lanes);
    traffic_add(&tally->priced, traffic);
    // An atomic's address mostly comes from the data, and then no padding helps.
    if (request->reads && request->writes) {
        tally->counts.chance_conflicts +=
            LEAST(traffic.actual, CHANCE_WAVEFRONTS * traffic.ideal) - traffic.ideal;
    }
}

VECTORISED static void see_request(struct warp *warp, const struct instruction *in,
                                   struct request *request)
{
    uint32_t shared = 0;
    uint32_t global = 0;
    FOR_LANES (lane) {
        uint64_t window = request->addresses[lane] >> WINDOW_SHIFT;
        shared |= lane_bit[lane] & -(uint32_t)((uint32_t)window == SPACE_SHARED);
        global |= lane_bit[lane] & -(uint32_t)((uint32_t)window < SPACE_SHARED);
    }
    shared &= request->lanes;
    global &= request->lanes;
    struct watch *watch = warp->grid->watch;
    if (watch->analysis) {
        hazards_see_request(warp, in, request, shared);
    }
    // How often a wait polls depends on timing, so it counts once.
    bool polls = global && request->strong && !request->writes;
    uint64_t polled = polls ? request->addresses[__builtin_ctz(request->lanes)] : 0;
    bool polls_again = polls && polled == warp->polled;
    warp->polled = polled;
    if (watch->meter && !polls_again) {
        caches_see_request(warp, in, request, global, shared);
    }
    if (polls_again) {
        return;
    }
    // Lanes that meet at one address contend, which is neither a bank conflict nor a wasted sector.
    if (request->reads && request->writes) {
        watch_wavefronts(warp, in, request, shared);
        return;
    }
    size_t pc = in - watch->program->code.items;
    if (shared) {
        count_shared(watch, pc, request, shared);
    }
    if (global && watch->analysis) {
        int kind = request->writes ? TRAFFIC_GLOBAL_STORES : TRAFFIC_GLOBAL_LOADS;
        traffic_add(&watch->tallies[pc].counts.traffic[kind], traffic_in_sectors(request, global));
    }
}

static void gather_values(const struct warp *warp, const struct instruction *in, uint32_t mask,
                          uint32_t values[LANES][4])
{
    size_t step = in->bytes == 8 ? 8 : 4;
    for (size_t i = 0; i < in->count; i++) {
        const char *elements = operand_at(warp, in->operands[1 + i]);
        FOR_LANES_IN (lane, mask) {
            memcpy((char *)values[lane] + i * in->bytes, elements + lane * step, in->bytes);
        }
    }
}

VECTORISED static void see_access(struct warp *warp, const struct instruction *in, uint32_t mask)
{
    if (in->space == SPACE_CONST || in->space > SPACE_SHARED) {
        if (meter_of(warp)) {
            caches_see_private(warp, in, mask);
        }
        return;
    }
    bool reads = in->access & ACCESS_LOAD;
    bool writes = in->access & ACCESS_STORE;
    struct request request = {.lanes = mask,
                              .bytes = reads && writes ? in->bytes : in->bytes * in->count,
                              .reads = reads,
                              .writes = writes,
                              .strong = in->access & ACCESS_STRONG,
                              .paired = !writes};
    uint32_t operand = access_base(in);
    uint64_t window = in->space == SPACE_SHARED ? WINDOW_OF(SPACE_SHARED) : 0;
    FOR_LANES (lane) {
        request.addresses[lane] = window + address_of_lane(warp, in, operand, lane);
    }
    uint32_t values[LANES][4];
    if (!reads && in->space != SPACE_GLOBAL && warp->block->history) {
        memset(values, 0, sizeof values);
        gather_values(warp, in, mask, values);
        request.values = (const uint32_t(*)[4])values;
    }
    see_request(warp, in, &request);
}

void watch_instruction(struct warp *warp, const struct instruction *in, uint32_t lanes,
                       uint32_t mask)
{
    struct watch *watch = warp->grid->watch;
    uint32_t pc = in - watch->program->code.items;
    struct line_counts *counts = &watch->tallies[pc].counts;
    uint32_t idle = ~warp->gone & ~lanes;
    counts->instructions++;
    if (idle) {
        watch->tallies[warp->split_at].counts.idle_lanes += __builtin_popcount(idle);
    }
    if (in->guarded && (in->flow == FLOW_BRANCH || in->flow == FLOW_EXIT)) {
        bool divergent = mask && mask != lanes;
        counts->branches++;
        counts->divergent_branches += divergent;
        warp->split_at = divergent && !idle ? pc : warp->split_at;
    }
    if (watch->meter) {
        clocks_see_instruction(warp, in);
    }
    if (in->access && mask) {
        see_access(warp, in, mask);
    }
}

void watch_transfer(struct warp *warp, const struct instruction *in, uint32_t lanes,
                    const uint64_t *addresses, uint32_t bytes, bool writes)
{
    struct request request = {.lanes = lanes, .bytes = bytes, .reads = !writes, .writes = writes};
    memcpy(request.addresses, addresses, sizeof request.addresses);
    see_request(warp, in, &request);
}

void watch_rows(struct warp *warp, const struct instruction *in, unsigned lane, struct rows rows)
{
    struct request request = {
        .lanes = 1U << lane, .bytes = rows.bytes, .reads = !rows.writes, .writes = rows.writes};
    bool shared = rows.address >> WINDOW_SHIFT == SPACE_SHARED;
    for (uint32_t i = 0; warp->block->history && i < rows.count; i++) {
        request.addresses[lane] = rows.address + i * rows.stride;
        hazards_see_request(warp, in, &request, shared ? request.lanes : 0);
    }
    if (meter_of(warp)) {
        caches_see_rows(warp, in, rows);
    }
}

// An address that was aligned every time stands for one that ptxas can prove aligned, unless it
// comes from a register and never varied, which shows nothing.
static void merge_accesses(struct watch *watch, int width)
{
    for (size_t pc = 0; pc < watch->program->code.count; pc++) {
        const struct instruction *in = &watch->program->code.items[pc];
        struct tally *tally = &watch->tallies[pc];
        uint32_t count = joiners(watch, pc, width);
        if (!count ||
            !((tally->some_bits & tally->other_bits) || (access_base(in) & OPERAND_CONSTANT))) {
            continue;
        }
        tally->counts.traffic[TRAFFIC_SHARED] = tally->merged[width];
        watch->followers[pc].count = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t follower = watch->followers[pc].pcs[i];
            watch->tallies[follower].counts.traffic[TRAFFIC_SHARED] = (struct traffic){0};
            watch->tallies[follower].absorbed = true;
            watch->followers[follower].count = 0;
        }
    }
}

static void counts_add(struct line_counts *sum, const struct line_counts *more)
{
    for (int kind = 0; kind < TRAFFIC_KINDS; kind++) {
        traffic_add(&sum->traffic[kind], more->traffic[kind]);
    }
    sum->chance_conflicts += more->chance_conflicts;
    sum->instructions += more->instructions;
    sum->branches += more->branches;
    sum->divergent_branches += more->divergent_branches;
    sum->idle_lanes += more->idle_lanes;
}

static void add_to_line(struct analysis *analysis, int line, const struct line_counts *counts)
{
    struct line_counts *at = analysis->lines;
    struct line_counts *end = at + analysis->line_count;
    while (at < end && at->line < line) {
        at++;
    }
    if (at == end || at->line != line) {
        if (analysis->line_count == ANALYSIS_MAX_LINES) {
            return;
        }
        memmove(at + 1, at, (end - at) * sizeof *at);
        *at = (struct line_counts){.line = line};
        analysis->line_count++;
    }
    counts_add(at, counts);
}

void watch_end(struct watch *watch)
{
    for (int width = WIDTHS; width-- > 0;) {
        merge_accesses(watch, width);
    }
    for (size_t pc = 0; pc < watch->program->code.count; pc++) {
        struct line_counts *counts = &watch->tallies[pc].counts;
        int line = watch->program->origins.items[pc].line;
        if (watch->meter && !watch->tallies[pc].absorbed) {
            meter_add_instruction(watch->meter, pc, counts->instructions,
                                  counts->traffic[TRAFFIC_SHARED].actual);
        }
        traffic_add(&counts->traffic[TRAFFIC_SHARED], watch->tallies[pc].priced);
        if (watch->analysis) {
            counts_add(&watch->analysis->total, counts);
        }
        if (watch->analysis && line > 0 && counts->instructions) {
            add_to_line(watch->analysis, line, counts);
        }
    }
    free(watch->tallies);
    free(watch->followers);
    free(watch);
}
