// Follows each request through L1 and L2. Both drop what came first. A block starts with an empty
// L1 of its own, which stores pass by; L2 lasts from launch to launch, and writes back.
#include "base/address_space.h"
#include "emulator/meter/meter.h"

#define TILE_ROWS 8

static void reach_l2(struct meter *meter, struct sector_history *history, bool writes)
{
    uint64_t *counts = meter->step->counts;
    counts[COUNT_L2_SECTORS] += !writes;
    if (!history->l2_arrival ||
        meter->l2_arrivals - history->l2_arrival >= meter->settings.l2_sectors) {
        history->l2_arrival = ++meter->l2_arrivals;
        history->dirty = false;
        counts[COUNT_DRAM_SECTORS] += !writes;
    }
    counts[COUNT_DRAM_SECTORS] += writes && !history->dirty;
    history->dirty |= writes;
}

// Returns whether L1 had it.
static bool touch(struct warp *warp, uint64_t sector, const struct request *request)
{
    struct meter *meter = meter_of(warp);
    // Arrays that lie a power of two apart must not share their histories.
    struct sector_history *history =
        &meter->histories[(sector + sector / SECTOR_HISTORIES * 40503) % SECTOR_HISTORIES];
    if (history->sector != sector) {
        *history = (struct sector_history){.sector = sector};
    }
    meter->step->requested_sectors++;
    if (!request->writes && !request->strong) {
        if (history->l1_arrival > warp->block->clock->l1_start &&
            meter->l1_arrivals - history->l1_arrival < meter->l1_sectors) {
            return true;
        }
        history->l1_arrival = ++meter->l1_arrivals;
    }
    if (address_is_host_shared(sector * SECTOR_BYTES)) {
        meter->workload->to_host_bytes += request->writes ? SECTOR_BYTES : 0;
        meter->workload->from_host_bytes += request->reads ? SECTOR_BYTES : 0;
    } else {
        reach_l2(meter, history, request->writes);
    }
    return false;
}

// The workspace of grid.sync() lies somewhere else in every run.
static uint64_t steady(uint64_t address)
{
    return address_is_device(address) || address_is_host_shared(address) ? address : SECTOR_BYTES;
}

// Adds `item` unless it is there. Returns its place.
static int find_or_add(uint64_t items[LANES], int *count, uint64_t *greatest, uint64_t item)
{
    // Lanes mostly go upwards, and then there is nothing to search.
    for (int i = item > *greatest ? -1 : *count - 1; i >= 0; i--) {
        if (items[i] == item) {
            return i;
        }
    }
    *greatest = MOST(*greatest, item);
    items[*count] = item;
    return (*count)++;
}

// L2 takes one turn for each sector of a request, and another each time that lanes share an
// address.
static void queue_atomics(struct meter *meter, const struct request *request, uint32_t lanes,
                          bool aggregated)
{
    uint64_t addresses[LANES];
    uint64_t sectors[LANES];
    uint32_t sharers[LANES] = {0};
    uint32_t turns[LANES] = {0};
    int counts[2] = {0};
    uint64_t greatest[2] = {0};
    FOR_LANES_IN (lane, lanes) {
        uint64_t address = steady(request->addresses[lane]);
        int own = find_or_add(addresses, &counts[0], &greatest[0], address);
        int sector = find_or_add(sectors, &counts[1], &greatest[1], address / SECTOR_BYTES);
        sharers[own]++;
        turns[sector] = MOST(turns[sector], sharers[own]);
    }
    for (int i = 0; i < counts[1]; i++) {
        uint32_t taken = aggregated && counts[0] == 1 ? 1 : turns[i];
        meter->atomic_queues[sectors[i] / LINE_SECTORS % ATOMIC_QUEUES] += taken;
    }
}

static struct price price_at(const struct warp *warp, const struct instruction *in)
{
    return meter_of(warp)->prices[in - warp->grid->program->code.items];
}

static void see_global(struct warp *warp, const struct instruction *in,
                       const struct request *request, uint32_t lanes)
{
    uint64_t sectors[LANES];
    uint64_t lines[LANES];
    int counts[2] = {0};
    uint64_t greatest[2] = {0};
    uint64_t previous = 0;
    bool hits = true;
    FOR_LANES_IN (lane, lanes) {
        if (request->addresses[lane] / SECTOR_BYTES == previous) {
            continue;
        }
        previous = request->addresses[lane] / SECTOR_BYTES;
        uint64_t sector = steady(request->addresses[lane]) / SECTOR_BYTES;
        int known = counts[0];
        if (find_or_add(sectors, &counts[0], &greatest[0], sector) == known) {
            find_or_add(lines, &counts[1], &greatest[1], sector / LINE_SECTORS);
            hits &= touch(warp, sector, request);
        }
    }
    uint64_t *work = meter_of(warp)->step->counts;
    work[COUNT_L1_PASSES] += counts[1];
    work[COUNT_L2_SECTORS] += request->writes ? LINE_SECTORS * counts[1] : 0;
    clocks_delay(warp, in, (hits ? L1_LATENCY : MISS_LATENCY) + counts[1]);
    if (request->reads && request->writes) {
        queue_atomics(meter_of(warp), request, lanes, price_at(warp, in).aggregated);
    }
}

// A pass each way for each lane at the busiest bank; or for each address, where they are
// aggregated.
static void see_shared_atomic(struct warp *warp, const struct instruction *in,
                              const struct request *request, uint32_t lanes)
{
    uint32_t at_bank[BANKS] = {0};
    uint64_t passes = 0;
    FOR_LANES_IN (lane, lanes) {
        uint32_t queued = ++at_bank[request->addresses[lane] / 4 % BANKS];
        passes = MOST(passes, queued);
    }
    passes =
        price_at(warp, in).aggregated ? traffic_in_wavefronts(request, lanes).actual : 2 * passes;
    meter_of(warp)->step->counts[COUNT_L1_PASSES] += passes;
    clocks_delay(warp, in, L1_LATENCY + 2 * passes);
}

void caches_see_request(struct warp *warp, const struct instruction *in,
                        const struct request *request, uint32_t global, uint32_t shared)
{
    if (global) {
        see_global(warp, in, request, global);
    }
    if (shared && request->reads && request->writes) {
        see_shared_atomic(warp, in, request, shared);
    }
    // Local memory, by a generic address.
    meter_of(warp)->step->counts[COUNT_L1_PASSES] += (request->lanes & ~global & ~shared) != 0;
    clocks_delay(warp, in, L1_LATENCY);
}

// The lanes' copies of a local word lie side by side, and constant memory serves one word at a
// time. So both take a pass for each different word.
void caches_see_private(struct warp *warp, const struct instruction *in, uint32_t lanes)
{
    uint64_t addresses[LANES];
    int count = 0;
    uint64_t greatest = 0;
    FOR_LANES_IN (lane, lanes) {
        find_or_add(addresses, &count, &greatest, address_of_lane(warp, in, access_base(in), lane));
    }
    bool is_operand = count == 1 && (in->space == SPACE_CONST || in->space == SPACE_PARAM);
    if (!is_operand) {
        uint32_t passes = count * ((in->bytes * in->count + 3) / 4);
        meter_of(warp)->step->counts[COUNT_L1_PASSES] += passes;
        clocks_delay(warp, in, L1_LATENCY + passes);
    }
}

// As ldmatrix does it: a lane takes 16 bytes, and eight neighbouring lanes go down the rows.
void caches_see_rows(struct warp *warp, const struct instruction *in, struct rows rows)
{
    struct request request = {.bytes = PIECE_BYTES, .reads = !rows.writes, .writes = rows.writes};
    uint32_t across = (rows.bytes + PIECE_BYTES - 1) / PIECE_BYTES;
    uint32_t down = LEAST(rows.count, TILE_ROWS);
    for (uint32_t piece = 0; piece < rows.count * across; piece++) {
        uint64_t row = piece / (down * across) * down + piece % down;
        uint64_t column = piece / down % across;
        request.addresses[piece % LANES] = rows.address + row * rows.stride + column * PIECE_BYTES;
        request.lanes |= 1U << piece % LANES;
        if (request.lanes != ALL_LANES && piece + 1 < rows.count * across) {
            continue;
        }
        if (rows.address >> WINDOW_SHIFT < SPACE_SHARED) {
            see_global(warp, in, &request, request.lanes);
        } else {
            meter_of(warp)->step->counts[COUNT_L1_PASSES] +=
                traffic_in_wavefronts(&request, request.lanes).actual;
        }
        request.lanes = 0;
    }
    clocks_delay(warp, in, L1_LATENCY);
}
