// The functions that device code leaves to the driver.
#include "emulator/instructions/call.h"

static uint64_t argument(const struct warp *warp, const struct instruction *in, unsigned lane,
                         uint32_t index)
{
    uint64_t word = 0;
    memcpy(&word, call_argument(warp, in, lane, index), sizeof word);
    return word;
}

HANDLER(run_vprintf)
{
    FOR_LANES_IN (lane, mask) {
        int32_t used =
            device_printf(warp, in, lane, argument(warp, in, lane, 0), argument(warp, in, lane, 1));
        memcpy(call_argument(warp, in, lane, 2), &used, sizeof used);
    }
}

HANDLER(run_malloc)
{
    FOR_LANES_IN (lane, mask) {
        uint64_t address = heap_allocate(&warp->grid->module->heap, argument(warp, in, lane, 0));
        memcpy(call_argument(warp, in, lane, 1), &address, sizeof address);
    }
}

HANDLER(run_free)
{
    FOR_LANES_IN (lane, mask) {
        uint64_t address = argument(warp, in, lane, 0);
        if (address && !heap_release(&warp->grid->module->heap, address)) {
            warp_fault(warp, in, lane, EMULATOR_ILLEGAL_ADDRESS,
                       "freed a pointer that did not come from malloc, or was freed already");
        }
    }
}

HANDLER(run_assertfail)
{
    unsigned lane = __builtin_ctz(mask);
    char condition[256];
    device_string(warp, in, lane, argument(warp, in, lane, 0), condition, sizeof condition);
    warp_fault(warp, in, lane, EMULATOR_ASSERT, "failed the assertion `%s`", condition);
}

HANDLER(run_missing)
{
    const struct program *program = warp->grid->program;
    struct slice name = name_unmangled(program->origins.items[in - program->code.items].opcode);
    // What the device's runtime declares, such as __cudaCDP2LaunchDeviceV2.
    bool launches = memmem(name.start, name.bytes, "__cudaCDP", strlen("__cudaCDP"));
    warp_fault(warp, in, __builtin_ctz(mask), EMULATOR_UNSUPPORTED,
               "%s %.*s, which the emulator lacks",
               launches ? "used dynamic parallelism, through" : "called the function",
               SLICE_ARGUMENTS(name));
}

static const struct builtin {
    const char *name;
    handler *run;
    const char *sizes; // a digit for each argument, and then for any result
} builtins[] = {
    {"vprintf", run_vprintf, "884"},
    {"malloc", run_malloc, "88"},
    {"free", run_free, "8"},
    {"__assertfail", run_assertfail, "88488"},
};

handler *builtin_find(struct slice name, const struct program *program,
                      const struct call_site *site)
{
    for (size_t b = 0; b < ARRAY_COUNT(builtins); b++) {
        bool fits = slice_is(name, builtins[b].name) && site->count == strlen(builtins[b].sizes);
        for (uint32_t i = 0; fits && i < site->count; i++) {
            fits = program->arguments.items[site->first + i].bytes + '0' ==
                   (uint32_t)builtins[b].sizes[i];
        }
        if (fits) {
            return builtins[b].run;
        }
    }
    return run_missing;
}
