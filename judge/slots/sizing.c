#include "judge/slots/sizing.h"

#include <sys/param.h>
#include <unistd.h>

#include "host/gpus.h"

// In a timed round the runner and the executor both spin, and the judge must not displace them.
#define TIMING_CPUS 3
// A compile's host and device halves run side by side.
#define COMPILE_CPUS 2
// More would only wait for their turns.
#define MOST_GPU_SLOTS 6
#define MOST_EMULATOR_SLOTS 4
// Fewer cores serve a person best by all emulating.
#define LEAST_CPUS_FOR_EMULATOR_SLOTS 8
// A slot's two contexts take about 1 GiB. Large arrays are mapped for at most three jobs.
#define DEVICE_BYTES_PER_SLOT (6 * GIB)
// For a heavy compile.
#define HOST_BYTES_PER_SLOT (4 * GIB)

static int slots_in_memory(int sharers)
{
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return (int)(bytes / HOST_BYTES_PER_SLOT / (uint64_t)sharers);
}

static void plan_for_gpu(struct judge *judge, const struct core_map *map)
{
    struct gpu_place place = gpus_find_place();
    judge->cores = cores_divide(map, place.index, place.count, TIMING_CPUS, COMPILE_CPUS);
    int share = CPU_COUNT(&judge->cores.rest) / place.count;
    judge->slot_count = judge->cores.divided ? MIN(share / COMPILE_CPUS, MOST_GPU_SLOTS) : 1;
    judge->slot_count = MIN(judge->slot_count, slots_in_memory(place.count));
}

// Compiles never take its cores, so that the job whose turn it is ends soon.
static void plan_for_emulator(struct judge *judge, const struct core_map *map, int asked)
{
    int cpus = CPU_COUNT(&map->allowed);
    judge->slot_count = cpus < LEAST_CPUS_FOR_EMULATOR_SLOTS
                            ? 1
                            : MIN(cpus / 2 / COMPILE_CPUS, MOST_EMULATOR_SLOTS);
    judge->slot_count = MIN(judge->slot_count, slots_in_memory(1));
    bool alone = (asked == JUDGE_BEST_SLOTS ? judge->slot_count : asked) <= 1;
    judge->cores = cores_divide(map, 0, 1, alone ? 0 : cpus / 2, 1);
}

void sizing_divide_cores(struct judge *judge, int asked_slots)
{
    struct core_map map;
    core_map_read(&map);
    // A judge that a command opens for itself leaves the cores to Linux.
    if (!asked_slots) {
        judge->cores = cores_divide(&map, 0, 1, 0, 0);
    } else if (!judge->driver_folder) {
        plan_for_emulator(judge, &map, asked_slots);
    } else {
        plan_for_gpu(judge, &map);
    }
    if (judge->cores.divided) {
        sched_setaffinity(0, sizeof judge->cores.rest, &judge->cores.rest);
    }
}

void sizing_count_slots(struct judge *judge, int asked_slots)
{
    if (!judge->device.emulated) {
        judge->slot_count =
            MIN(judge->slot_count, (int)(judge->device.memory_bytes / DEVICE_BYTES_PER_SLOT));
    }
    judge->slot_count = MAX(asked_slots == JUDGE_BEST_SLOTS ? judge->slot_count : asked_slots, 1);
}
