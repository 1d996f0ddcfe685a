// The special registers. Every block is a cluster of its own.
#include <time.h>

#include "emulator/analysis/examiner.h"
#include "emulator/instructions/lanes.h"
#include "emulator/meter/meter.h"

// `mode` is the axis.
VECTOR_HANDLER(read_tid)
{
    const uint32_t *size = warp->grid->launch->block;
    // Quotients of numbers this small are exact in floats, which vectorise.
    float stride = in->mode == 0 ? 1 : in->mode == 1 ? size[0] : size[0] * size[1];
    int extent = (int)size[in->mode];
    int first = (int)warp->index * LANES;
    if (in->mode == 0 && first + LANES <= extent) {
        SET_LANES(0, u32, first + lane);
        return;
    }
    SET_LANES(0, u32, __extension__({
                  int row = (int)((float)(first + lane) / stride);
                  row - extent *(int)((float)row / (float)extent);
              }));
}

// The device's clock stands still while the emulator waits for the host, so that a kernel which
// waits on it does the same work on a busy host as on an idle one.
static uint64_t processor_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

#define UNIFORM(name, T, expression)                                                               \
    VECTOR_HANDLER(read_##name)                                                                    \
    {                                                                                              \
        as_##T same = (expression);                                                                \
        SET_LANES(0, T, same);                                                                     \
    }
UNIFORM(ntid, u32, warp->grid->launch->block[in->mode])
UNIFORM(ctaid, u32, warp->block->index[in->mode])
UNIFORM(nctaid, u32, warp->grid->launch->grid[in->mode])
UNIFORM(warpid, u32, warp->index)
UNIFORM(smid, u32, warp->block->index[0] % EMULATOR_MULTIPROCESSORS)
UNIFORM(gridid, u64, warp->grid->serial)
UNIFORM(dynamic_bytes, u32, warp->grid->launch->dynamic_shared_bytes)
UNIFORM(shared_bytes, u32, warp->grid->shared_end - RESERVED_SHARED_BYTES)
UNIFORM(workspace, u32, warp->grid->workspace.address >> in->mode)
UNIFORM(repair, u32, examiner_of(warp) ? examiner_of(warp)->trial.repair : 0)
UNIFORM(time, u64, (warp->block->clock ? clocks_now(warp) : processor_ns()) >> in->mode)

HANDLER(read_laneid)
{
    SET_LANES(0, u32, lane);
}

// `mode` has a bit each for the lanes below, at and above.
HANDLER(read_lanemask)
{
    uint32_t below = -(in->mode & 1);
    uint32_t at = -(in->mode >> 1 & 1);
    uint32_t above = -(in->mode >> 2 & 1);
    SET_LANES(0, u32,
              (below & (lane_bit[lane] - 1)) | (at & lane_bit[lane]) | (above & ~1U << lane));
}

// clang-format off
#define AXES(name, run) \
    {name ".x", run, 0, false}, {name ".y", run, 1, false}, {name ".z", run, 2, false}
#define FIXED_AXES(name, n) \
    {name ".x", NULL, n, false}, {name ".y", NULL, n, false}, {name ".z", NULL, n, false}
// clang-format on

static const struct special {
    const char *name;
    handler *run; // NULL where the value is always `mode`
    uint32_t mode;
    bool wide;
} specials[] = {
    AXES("%tid", read_tid),
    AXES("%ntid", read_ntid),
    AXES("%ctaid", read_ctaid),
    AXES("%nctaid", read_nctaid),
    AXES("%clusterid", read_ctaid),
    AXES("%nclusterid", read_nctaid),
    FIXED_AXES("%cluster_ctaid", 0),
    FIXED_AXES("%cluster_nctaid", 1),
    {"%cluster_ctarank", NULL, 0, false},
    {"%cluster_nctarank", NULL, 1, false},
    {"%is_explicit_cluster", NULL, 0, false},
    {"%laneid", read_laneid, 0, false},
    {"%warpid", read_warpid, 0, false},
    {"%nwarpid", NULL, 64, false},
    {"%smid", read_smid, 0, false},
    {"%nsmid", NULL, EMULATOR_MULTIPROCESSORS, false},
    {"%gridid", read_gridid, 0, true},
    {"%lanemask_lt", read_lanemask, 1, false},
    {"%lanemask_eq", read_lanemask, 2, false},
    {"%lanemask_le", read_lanemask, 3, false},
    {"%lanemask_gt", read_lanemask, 4, false},
    {"%lanemask_ge", read_lanemask, 6, false},
    {"%clock", read_time, 0, true},
    {"%clock_hi", read_time, 32, true},
    {"%clock64", read_time, 0, true},
    {"%globaltimer", read_time, 0, true},
    {"%globaltimer_lo", read_time, 0, true},
    {"%globaltimer_hi", read_time, 32, true},
    {"%dynamic_smem_size", read_dynamic_bytes, 0, false},
    {"%total_smem_size", read_shared_bytes, 0, false},
    {"%aggr_smem_size", read_shared_bytes, 0, false},
    // Cooperative groups find the workspace of grid.sync() here, and that of large tiles there.
    {"%envreg1", read_workspace, 32, false},
    {"%envreg2", read_workspace, 0, false},
    {"%reserved_smem_offset_1", NULL, RESERVED_SHARED_BYTES / 4, false},
    {"%envreg31", read_repair, 0, false},
};

value emit_special(struct decoder *d, struct slice name, enum type type)
{
    const struct special *special = specials;
    while (!slice_is(name, special->name)) {
        if (++special == specials + ARRAY_COUNT(specials)) {
            return 0;
        }
    }
    d->program->uses_reserved_shared |= slice_is(name, "%reserved_smem_offset_1");
    if (!special->run) {
        return constant(d, type, special->mode);
    }
    require(d, type != TYPE_pred);
    value read = temporary(d, special->wide ? TYPE_u64 : TYPE_u32);
    EMIT(d, special->run, 1, read)->mode = special->mode;
    if (special->wide == (type_bytes(type) == 8)) {
        return read;
    }
    value resized = temporary(d, type);
    emit_named(d, special->wide ? "cvt.u32.u64" : "cvt.u64.u32", resized, read, 0);
    return resized;
}
