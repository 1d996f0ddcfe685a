// What one request costs the memory system, by the rules of compute capability 9.0.
#include "emulator/analysis/watch.h"

#define WAVEFRONT_BYTES (BANKS * 4)

struct traffic traffic_in_sectors(const struct request *request, uint32_t lanes)
{
    uint64_t sectors[LANES];
    uint32_t used[LANES]; // a bit for each byte
    int count = 0;
    FOR_LANES_IN (lane, lanes) {
        uint64_t address = request->addresses[lane];
        int i = count - 1;
        while (i >= 0 && sectors[i] != address / SECTOR_BYTES) {
            i--;
        }
        if (i < 0) {
            i = count++;
            sectors[i] = address / SECTOR_BYTES;
            used[i] = 0;
        }
        used[i] |= ((1U << request->bytes) - 1) << address % SECTOR_BYTES;
    }
    uint32_t used_bytes = 0;
    for (int i = 0; i < count; i++) {
        used_bytes += __builtin_popcount(used[i]);
    }
    return (struct traffic){count, (used_bytes + SECTOR_BYTES - 1) / SECTOR_BYTES};
}

// Whether the lanes' words are so close that no two different ones can share a bank.
VECTORISED static bool lie_together(const struct request *request, uint32_t lanes)
{
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    FOR_LANES (lane) {
        uint32_t word = (uint32_t)request->addresses[lane] / 4;
        uint32_t active = -(uint32_t)((lanes & lane_bit[lane]) != 0);
        least = LEAST(least, word | ~active);
        most = MOST(most, word & active);
    }
    return most - least < BANKS;
}

// The most different words that the lanes want of one bank. Accesses are aligned, so two that share
// their first bank share all.
static uint32_t passes_for(const struct request *request, uint32_t lanes)
{
    if (lanes && lie_together(request, lanes)) {
        return 1;
    }
    uint32_t words[BANKS][LANES];
    uint8_t counts[BANKS] = {0};
    uint32_t most = 0;
    FOR_LANES_IN (lane, lanes) {
        uint32_t word = (uint32_t)request->addresses[lane] / 4;
        uint32_t bank = word % BANKS;
        uint32_t i = 0;
        while (i < counts[bank] && words[bank][i] != word) {
            i++;
        }
        words[bank][i] = word;
        counts[bank] += i == counts[bank];
        most = counts[bank] > most ? counts[bank] : most;
    }
    return most;
}

static bool pairs_agree(const struct request *request, uint32_t lanes, unsigned distance)
{
    FOR_LANES_IN (lane, lanes) {
        unsigned other = lane ^ distance;
        if ((lanes >> other & 1) && request->addresses[lane] != request->addresses[other]) {
            return false;
        }
    }
    return true;
}

// A warp is served in phases of 128 bytes' worth of lanes: whole, in halves for 64 bits, and in
// quarters for 128. Two phases of a load become one where pairs of lanes read the same address, and
// the two together have no conflict.
struct traffic traffic_in_wavefronts(const struct request *request, uint32_t lanes)
{
    if (request->bytes <= 4) {
        return (struct traffic){passes_for(request, lanes), 1};
    }
    struct traffic traffic = {0};
    unsigned width = WAVEFRONT_BYTES / request->bytes;
    for (unsigned first = 0; first < LANES; first += 2 * width) {
        uint32_t low = ((1U << width) - 1) << first;
        uint32_t phases[] = {lanes & low, lanes & low << width};
        uint32_t both = phases[0] | phases[1];
        if (request->paired && (pairs_agree(request, both, 1) || pairs_agree(request, both, 2)) &&
            passes_for(request, both) == 1) {
            phases[0] = both;
            phases[1] = 0;
        }
        for (int i = 0; i < 2; i++) {
            traffic.actual += passes_for(request, phases[i]);
            traffic.ideal += phases[i] != 0;
        }
    }
    return traffic;
}
