#include "tests/emulator/rig.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/file.h"
#include "base/memory.h"

struct rig rig_new(int threads)
{
    struct rig rig = {0};
    struct error err;
    BUG_UNLESS(emulator_new(threads, &rig.emulator, &err));
    return rig;
}

static void unload(struct rig *rig)
{
    emulator_module_free(TAKE(rig->module));
    if (rig->arena) {
        munmap(TAKE(rig->arena), RIG_ARENA_BYTES);
    }
}

void rig_free(struct rig *rig)
{
    unload(rig);
    emulator_free(rig->emulator);
    for (size_t i = 0; i < rig->region_count; i++) {
        free((char *)rig->regions[i].address - RIG_MARGIN_BYTES);
    }
}

bool rig_load_text(struct rig *rig, const char *ptx, struct error *err)
{
    unload(rig);
    rig->arena =
        mmap(NULL, RIG_ARENA_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    BUG_UNLESS(rig->arena != MAP_FAILED);
    return emulator_module_load(ptx, strlen(ptx), rig->arena, RIG_ARENA_BYTES, &rig->module, err);
}

char *rig_read_ptx(const char *name)
{
    AUTO_FREE char *path = string_format("%s/%s.ptx", KERNEL_FOLDER, name);
    struct buffer ptx = {0};
    struct error err;
    BUG_UNLESS(file_read(path, &ptx, &err));
    return buffer_take(&ptx);
}

void rig_load(struct rig *rig, const char *name)
{
    AUTO_FREE char *ptx = rig_read_ptx(name);
    struct error err;
    if (!rig_load_text(rig, ptx, &err)) {
        bug_abort(__FILE__, __LINE__, err.message);
    }
}

void *rig_buffer(struct rig *rig, const char *name, size_t bytes)
{
    void *memory = NULL;
    BUG_UNLESS(rig->region_count < RIG_MAX_BUFFERS &&
               posix_memalign(&memory, RIG_MARGIN_BYTES, bytes + 2 * RIG_MARGIN_BYTES) == 0);
    char *buffer = (char *)memset(memory, 0, bytes + 2 * RIG_MARGIN_BYTES) + RIG_MARGIN_BYTES;
    size_t at = rig->region_count++;
    for (; at && rig->regions[at - 1].address > ADDRESS(buffer); at--) {
        rig->regions[at] = rig->regions[at - 1];
    }
    rig->regions[at] =
        (struct emulator_region){ADDRESS(buffer), bytes, RIG_MARGIN_BYTES, .name = name};
    return buffer;
}

uint32_t rig_schedule;

enum emulator_fault rig_run(struct rig *rig, struct rig_launch wanted)
{
    struct emulator_launch launch = {.kernel = emulator_kernel_find(rig->module, wanted.kernel),
                                     .dynamic_shared_bytes = wanted.shared_bytes,
                                     .regions = rig->regions,
                                     .region_count = rig->region_count,
                                     .cooperative = wanted.cooperative,
                                     .analysis = wanted.analysis,
                                     .examiner = wanted.examiner};
    BUG_UNLESS(launch.kernel);
    for (int axis = 0; axis < 3; axis++) {
        launch.grid[axis] = wanted.grid[axis] ? wanted.grid[axis] : 1;
        launch.block[axis] = wanted.block[axis] ? wanted.block[axis] : 1;
    }
    struct emulator_kernel_info info = emulator_kernel_describe(launch.kernel);
    struct emulator_parameter last = info.parameter_count
                                         ? info.parameters[info.parameter_count - 1]
                                         : (struct emulator_parameter){0};
    AUTO_FREE char *parameters = memory_new(last.offset + last.bytes, 1);
    for (size_t i = 0; i < info.parameter_count && i < RIG_MAX_BUFFERS; i++) {
        size_t bytes = info.parameters[i].bytes;
        memcpy(parameters + info.parameters[i].offset, &wanted.arguments[i], bytes < 8 ? bytes : 8);
    }
    launch.parameters = parameters;
    launch.schedule = rig_schedule;
    emulator_launch(rig->emulator, &launch, &rig->report);
    return rig->report.fault;
}
