#include "judge/explain/profile/stalls.h"

#include <string.h>

const struct stall stalls[] = {
    {"long_scoreboard", "stall_long_sb", "waiting for global memory",
     "have more loads in flight, with several elements a thread or wider loads, or reuse the data "
     "from shared memory"},
    {"short_scoreboard", "stall_short_sb", "waiting for shared memory or a special function",
     "keep values that are used again in registers, or load them further ahead of their use"},
    {"barrier", "stall_barrier", "waiting at a barrier",
     "give each thread more work between barriers, use smaller blocks, or use warp shuffles"},
    {"lg_throttle", "stall_lg", "waiting for room in the queue of global loads and stores",
     "make fewer and wider accesses, and keep what is used again in shared memory or registers"},
    {"mio_throttle", "stall_mio", "waiting for room in the queue to shared memory",
     "make fewer and wider accesses, and compute more for each value that is read"},
    {"tex_throttle", "stall_tex", "waiting for room in the texture or double-precision queue",
     "fetch fewer texels, and look for a double that could be a float"},
    {"math_pipe_throttle", "stall_math", "waiting for a busy arithmetic unit",
     "use cheaper operations, or ones that another unit performs"},
    {"wait", "stall_wait", "waiting for the instruction before",
     "give each thread independent chains of work, as by unrolling"},
    {"gmma", "stall_gmma", "waiting for the tensor cores", NULL},
    {"membar", "stall_membar", "waiting at a memory fence", "use fewer fences, or narrower ones"},
    {"branch_resolving", "stall_branch_resolving", "waiting for a branch's target",
     "unroll the loop, or branch less"},
    {"no_instruction", "stall_no_inst", "waiting for instructions to be fetched", NULL},
    {"imc_miss", "stall_imc", "waiting for constants to be fetched", NULL},
    {"drain", "stall_drain", "waiting at their end for stores to finish",
     "give each thread more elements"},
    {"dispatch_stall", "stall_dispatch", "held back by the dispatcher", NULL},
    {"sleeping", "stall_sleep", "asleep", NULL},
    {"misc", "stall_misc", "waiting for other hardware", NULL},
    {0},
};

const struct stall *stall_find(const char *reason)
{
    const struct stall *stall = stalls;
    while (stall->reason && strcmp(stall->reason, reason) != 0) {
        stall++;
    }
    return stall->reason ? stall : NULL;
}
