// A figure earns advice only where it is bad in itself, its kernel matters to the whole, and the
// solution is far from its limit: tuned code gives up occupancy, and even spills, on purpose.
#include "judge/explain/inspection/advice.h"

#include <math.h>

#define FAR_FROM_THE_ROOF 0.6
// Of the time, and so the least that a sentence is about.
#define LEAST_SHARE 0.2
#define LEAST_US 10
#define LEAST_SPILL_BYTES 64
// Above what sinf and printf use.
#define LEAST_STACK_BYTES 96
#define MANY_LAUNCHES 16
#define SHORT_LAUNCH_US 6

struct review {
    struct adviser adviser;
    const struct result_inspection *inspection;
    const struct result_timeline *timeline;        // NULL without a GPU
    struct result_roofline roofline;               // zeros without one
    const struct result_inspected_kernel *longest; // NULL where there is no kernel
    double traced_us;                              // the part of the round that the timeline holds
};

static bool is_weighty(const struct review *review, double time_us)
{
    return time_us >= fmax(LEAST_US, LEAST_SHARE * review->traced_us);
}

// What a fault can cost is taken to be all of the time that it touches.
static double share_of(const struct review *review, double time_us)
{
    return review->traced_us > 0 ? time_us / review->traced_us : 0;
}

static int64_t line_of(const struct result_inspected_kernel *kernel)
{
    return kernel ? kernel->line : 0;
}

static void praise(struct review *review)
{
    const struct result_roofline *roofline = &review->roofline;
    if (roofline->limit == ROOF_MEMORY) {
        advise(&review->adviser, 0, ADVICE_AT_THE_ROOF, line_of(review->longest),
               "This is at the roof: it moves the problem's bytes at %.0f GB/s, and this GPU's "
               "memory was measured at %.0f, so little is left to gain.",
               roofline->bytes / roofline->time_us / 1e3, roofline->peak_gb_per_s);
    } else {
        advise(&review->adviser, 0, ADVICE_AT_THE_ROOF, line_of(review->longest),
               "This is at the roof: it computes at %.1f TFLOP/s, and this GPU was measured at "
               "%.1f, so little is left to gain.",
               roofline->operations / roofline->time_us / 1e6,
               roof_tflop_per_s(roofline, roofline->limit));
    }
}

// The last kernel to start before a time, or else the longest.
static const struct result_inspected_kernel *kernel_before(const struct review *review,
                                                           double time_us)
{
    const struct result_inspected_kernel_list *kernels = &review->inspection->kernels;
    const struct result_inspected_kernel *kernel = review->longest;
    FOR_ITEMS (span, &review->timeline->spans) {
        if (span->has_kernel && (size_t)span->kernel < kernels->count && span->start_us < time_us) {
            kernel = &kernels->items[span->kernel];
        }
    }
    return kernel;
}

// What it costs to bring the host into the work: the copies, and the waits between them.
static void on_round_trips(struct review *review)
{
    double lost_us = 0;
    double bytes = 0;
    struct result_interval longest = {0};
    FOR_ITEMS (wait, &review->timeline->waits) {
        lost_us += wait->duration_us;
        longest = wait->duration_us > longest.duration_us ? *wait : longest;
    }
    FOR_ITEMS (span, &review->timeline->spans) {
        if (span->kind == ACTIVITY_UPLOAD || span->kind == ACTIVITY_DOWNLOAD) {
            lost_us += span->duration_us;
            bytes += (double)span->bytes;
        }
    }
    const struct result_inspected_kernel *kernel = kernel_before(review, longest.start_us);
    if (!is_weighty(review, lost_us)) {
        return;
    }
    if (bytes >= MIB) {
        advise(&review->adviser, share_of(review, lost_us), ADVICE_TRANSFERS, line_of(kernel),
               "Taking %.1f MB to the host and back costs %.0f of %.0f µs: the arguments are on "
               "the device already, so do all the work there.",
               bytes / 1e6, lost_us, review->traced_us);
    } else if (kernel && longest.duration_us > 0) {
        advise(&review->adviser, share_of(review, lost_us), ADVICE_GAPS, kernel->line,
               "Waiting for the host costs %.0f of %.0f µs, with the longest gap after the kernel "
               "%s: keep results on the device, and let the next kernel read them there.",
               lost_us, review->traced_us, kernel->name);
    }
}

// Only of launches that the timeline holds, so a kernel that has more is judged by its first.
static bool on_short_launches(struct review *review, const struct result_inspected_kernel *kernel)
{
    double timed = 0;
    FOR_ITEMS (span, &review->timeline->spans) {
        timed += span->has_kernel && span->kernel == kernel - review->inspection->kernels.items;
    }
    double each_us = kernel->time_us / fmax(timed, 1);
    if (kernel->launches < MANY_LAUNCHES || each_us > SHORT_LAUNCH_US ||
        !is_weighty(review, kernel->time_us)) {
        return false;
    }
    advise(&review->adviser, share_of(review, kernel->time_us), ADVICE_SHORT_LAUNCHES, kernel->line,
           "The kernel %s is launched %.0f times for %.1f µs each, which is little more than an "
           "empty kernel takes: do more in each launch, or loop inside the kernel.",
           kernel->name, (double)kernel->launches, each_us);
    return true;
}

static bool on_grid(struct review *review, const struct result_inspected_kernel *kernel)
{
    double blocks = dim3_volume(kernel->grid);
    double multiprocessors = (double)review->inspection->multiprocessors;
    bool small = grid_is_small(blocks, multiprocessors);
    if (small) {
        advise_on_small_grid(&review->adviser, share_of(review, kernel->time_us),
                             ADVICE_TOO_FEW_BLOCKS, kernel->line, kernel->name, blocks,
                             multiprocessors, kernel->time_us);
    }
    return small;
}

static char *occupancy_remedy(const struct result_inspected_kernel *kernel, double warps)
{
    const struct result_occupancy *occupancy = kernel->occupancy;
    if (warps < (double)occupancy->warps) {
        return string_format("its grid has only %.0f blocks of %.0f threads: launch more threads",
                             dim3_volume(kernel->grid), dim3_volume(kernel->block));
    }
    if (occupancy->limited_by == RESOURCE_SHARED_MEMORY) {
        return string_format(
            "each block takes %.0f KiB of shared memory: use less, or more threads in a block",
            (double)(kernel->static_shared_bytes + kernel->dynamic_shared_bytes) / KIB);
    }
    return occupancy->limited_by == RESOURCE_REGISTERS
               ? string_format("each thread takes %d registers: keep fewer values live, or cap "
                               "them with __launch_bounds__",
                               (int)kernel->registers)
               : NULL;
}

static void on_occupancy(struct review *review, const struct result_inspected_kernel *kernel)
{
    const struct result_occupancy *occupancy = kernel->occupancy;
    double gain = share_of(review, kernel->time_us);
    double most = (double)occupancy->most_warps;
    double warps =
        (double)occupancy->warps * (occupancy->has_waves ? fmin(occupancy->waves, 1) : 1);
    double threads = dim3_volume(kernel->block);
    // Where arithmetic binds, few warps with many registers each are the way to the roof.
    bool waits_for_memory = review->roofline.limit == ROOF_MEMORY && !kernel->tensor_cores;
    AUTO_FREE char *remedy = occupancy_remedy(kernel, warps);
    if (occupancy->limited_by == RESOURCE_BLOCKS && threads <= 32 &&
        (review->timeline || threads < 32)) {
        advise(&review->adviser, gain, ADVICE_LOW_OCCUPANCY, kernel->line,
               "The kernel %s has blocks of %.0f thread%s, and a multiprocessor holds only %d "
               "blocks, so it runs %.0f of its %.0f threads: use 128 or 256 threads in a block.",
               kernel->name, threads, threads == 1 ? "" : "s", (int)occupancy->blocks,
               threads * (double)occupancy->blocks, 32 * most);
    } else if (waits_for_memory && warps <= LOW_OCCUPANCY_SHARE * most && remedy) {
        advise(&review->adviser, gain, ADVICE_LOW_OCCUPANCY, kernel->line,
               "The kernel %s reaches %.0f%% of the memory's bandwidth with %.0f of %.0f warps on "
               "a multiprocessor, because %s.",
               kernel->name, 100 * review->roofline.share, ceil(warps), most, remedy);
    }
}

static void on_local_memory(struct review *review, const struct result_inspected_kernel *kernel)
{
    double gain = share_of(review, kernel->time_us);
    int64_t line = kernel->local_memory_line;
    if (kernel->spill_store_bytes >= LEAST_SPILL_BYTES) {
        advise(&review->adviser, gain, ADVICE_SPILLS, line ?: kernel->line,
               "The kernel %s does not fit in its %d registers, and spills %d bytes a thread "
               "to local memory: keep fewer values live, unroll less, or loosen __launch_bounds__.",
               kernel->name, (int)kernel->registers, (int)kernel->spill_store_bytes);
    } else if (line && kernel->stack_bytes >= LEAST_STACK_BYTES) {
        advise(&review->adviser, gain, ADVICE_LOCAL_MEMORY, line,
               "The kernel %s keeps %d bytes a thread in local memory, and uses them most on "
               "line %d: an array stays in registers only if every index is known at compile "
               "time, so unroll the loops over it.",
               kernel->name, (int)kernel->stack_bytes, (int)line);
    }
}

static void on_tensor_cores(struct review *review)
{
    const struct result_roofline *roofline = &review->roofline;
    const struct result_inspected_kernel *kernel = review->longest;
    bool wanted = roofline->limit == ROOF_TENSOR_FP16 || roofline->limit == ROOF_TENSOR_8BIT;
    if (wanted && kernel && kernel->ptx && !kernel->tensor_cores) {
        advise(&review->adviser, share_of(review, kernel->time_us), ADVICE_NO_TENSOR_CORES,
               kernel->line,
               "The kernel %s does not use the tensor cores, which were measured at %.0f TFLOP/s "
               "against %.0f for plain arithmetic: multiply tiles with wmma or mma.",
               kernel->name, roof_tflop_per_s(roofline, roofline->limit),
               roofline->peak_tflop_per_s.fp32);
    }
}

static void on_kernel(struct review *review, const struct result_inspected_kernel *kernel)
{
    if (review->timeline &&
        (on_short_launches(review, kernel) || !is_weighty(review, kernel->time_us))) {
        return;
    }
    // The grid of a kernel that launches others says nothing of how full the GPU is.
    if (review->roofline.share < FAR_FROM_THE_ROOF && !kernel->launches_others &&
        !(review->timeline && on_grid(review, kernel)) && kernel->occupancy) {
        on_occupancy(review, kernel);
    }
    on_local_memory(review, kernel);
}

static double traced_us(const struct result_timeline *timeline)
{
    double end_us = 0;
    FOR_ITEMS (span, &timeline->spans) {
        end_us = fmax(end_us, span->start_us + span->duration_us);
    }
    return timeline->left_out > 0 ? end_us : timeline->total_us;
}

struct advice_list inspection_advice(const struct result_inspection *inspection)
{
    struct review review = {
        .adviser.one_for_a_line = true,
        .inspection = inspection,
        .timeline = inspection->timeline,
        .roofline = inspection->roofline ? *inspection->roofline : (struct result_roofline){0},
        .traced_us = inspection->timeline ? traced_us(inspection->timeline) : 0};
    FOR_ITEMS (kernel, &inspection->kernels) {
        review.longest =
            !review.longest || kernel->time_us > review.longest->time_us ? kernel : review.longest;
    }
    if (review.roofline.share >= AT_THE_ROOF_SHARE) {
        praise(&review);
        return review.adviser.list;
    }
    if (review.timeline) {
        on_round_trips(&review);
    }
    FOR_ITEMS (kernel, &inspection->kernels) {
        on_kernel(&review, kernel);
    }
    on_tensor_cores(&review);
    return review.adviser.list;
}
