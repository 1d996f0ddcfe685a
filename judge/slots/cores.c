#include "judge/slots/cores.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"

static short first_sibling(int cpu)
{
    AUTO_FREE char *path =
        string_format("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu);
    AUTO_BUFFER struct buffer siblings = {0};
    struct error ignored;
    return (short)(file_read(path, &siblings, &ignored) ? strtol(buffer_text(&siblings), NULL, 10)
                                                        : cpu);
}

void core_map_read(struct core_map *map)
{
    *map = (struct core_map){0};
    sched_getaffinity(0, sizeof map->allowed, &map->allowed);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &map->allowed)) {
            map->core[cpu] = first_sibling(cpu);
        }
    }
}

// From the top, since the first CPUs take most interrupts.
static cpu_set_t take_cores(const struct core_map *map, cpu_set_t *from, int cpus)
{
    cpu_set_t taken = {0};
    for (int top = CPU_SETSIZE - 1; top >= 0 && CPU_COUNT(&taken) < cpus; top--) {
        for (int cpu = 0; cpu <= top && CPU_ISSET(top, from); cpu++) {
            if (CPU_ISSET(cpu, from) && map->core[cpu] == map->core[top]) {
                CPU_CLR(cpu, from);
                CPU_SET(cpu, &taken);
            }
        }
    }
    return taken;
}

struct cores cores_divide(const struct core_map *map, int index, int sharers, int turn_cpus,
                          int rest_cpus)
{
    struct cores cores = {.divided = true, .rest = map->allowed};
    for (int i = 0; i < sharers; i++) {
        cpu_set_t taken = take_cores(map, &cores.rest, turn_cpus);
        cores.turn = i == index ? taken : cores.turn;
    }
    return CPU_COUNT(&cores.turn) && CPU_COUNT(&cores.rest) >= sharers * rest_cpus
               ? cores
               : (struct cores){false, map->allowed, map->allowed};
}
