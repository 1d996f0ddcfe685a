// Which of the host's cores a worker keeps for whatever job has its turn on the device, and which
// are left for compiling and starting boxes.
#pragma once

#include <sched.h>
#include <stdbool.h>

struct core_map {
    cpu_set_t allowed;
    short core[CPU_SETSIZE]; // for each allowed CPU, the lowest CPU that shares its physical core
};

struct cores {
    bool divided; // if not, both sets are all that is allowed
    cpu_set_t turn;
    cpu_set_t rest;
};

// For the calling thread.
void core_map_read(struct core_map *map);

// Sets aside whole physical cores, with at least `turn_cpus` CPUs, for each of `sharers` devices.
// Those of number `index` are `turn`, and what none has is `rest`. Divides nothing where that would
// leave fewer than `rest_cpus` for each sharer.
struct cores cores_divide(const struct core_map *map, int index, int sharers, int turn_cpus,
                          int rest_cpus);
