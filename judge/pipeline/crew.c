#include "judge/pipeline/crew.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/memory.h"
#include "host/gpus.h"
#include "judge/pipeline/gpu.h"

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

static void plan_for_gpu(struct crew *crew, const struct core_map *map)
{
    struct gpu_place place = gpus_find_place();
    crew->cores = cores_divide(map, place.index, place.count, TIMING_CPUS, COMPILE_CPUS);
    int share = CPU_COUNT(&crew->cores.rest) / place.count;
    crew->slots = crew->cores.divided ? MIN(share / COMPILE_CPUS, MOST_GPU_SLOTS) : 1;
    crew->slots = MIN(crew->slots, slots_in_memory(place.count));
}

// Compiles never take its cores, so that the job whose turn it is ends soon.
static void plan_for_emulator(struct crew *crew, const struct core_map *map, int asked)
{
    int cpus = CPU_COUNT(&map->allowed);
    crew->slots = cpus < LEAST_CPUS_FOR_EMULATOR_SLOTS
                      ? 1
                      : MIN(cpus / 2 / COMPILE_CPUS, MOST_EMULATOR_SLOTS);
    crew->slots = MIN(crew->slots, slots_in_memory(1));
    bool alone = (asked == JUDGE_BEST_SLOTS ? crew->slots : asked) <= 1;
    crew->cores = cores_divide(map, 0, 1, alone ? 0 : cpus / 2, 1);
}

struct crew *crew_new(const struct judge_settings *settings, bool emulated)
{
    struct crew *crew = memory_new(1, sizeof *crew);
    pthread_mutex_init(&crew->turns.lock, NULL);
    pthread_mutex_init(&crew->recent.lock, NULL);
    struct core_map map;
    core_map_read(&map);
    // A judge that is not a worker's leaves the scheduler to it.
    if (!settings->slots) {
        crew->cores = cores_divide(&map, 0, 1, 0, 0);
    } else if (emulated) {
        plan_for_emulator(crew, &map, settings->slots);
    } else {
        plan_for_gpu(crew, &map);
    }
    if (crew->cores.divided) {
        sched_setaffinity(0, sizeof crew->cores.rest, &crew->cores.rest);
    }
    return crew;
}

void crew_fit_device(struct crew *crew, const struct judge_settings *settings,
                     const struct device_info *device)
{
    if (!device->emulated) {
        AUTO_FREE char *uuid = gpu_uuid_text(device);
        snprintf(crew->turns.lock_stem, sizeof crew->turns.lock_stem, "/tmp/warpjudge-%s", uuid);
        crew->slots = MIN(crew->slots, (int)(device->memory_bytes / DEVICE_BYTES_PER_SLOT));
    }
    crew->slots = MAX(settings->slots == JUDGE_BEST_SLOTS ? crew->slots : settings->slots, 1);
}

void crew_free(struct crew **crew)
{
    if (*crew) {
        recent_free(&(*crew)->recent);
        free(TAKE(*crew));
    }
}
