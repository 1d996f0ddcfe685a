// A figure earns advice only where it is bad in itself, its kernel matters to the whole, and the
// solution is far from its limit: tuned code gives up occupancy, and even spills, on purpose.
#include "judge/explain/inspection/advice.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "judge/explain/analysis/findings.h"

#define AT_THE_ROOF 0.8
#define FAR_FROM_THE_ROOF 0.6
// Of the time, and so the least that a sentence is about.
#define LEAST_SHARE 0.2
#define LEAST_US 10
#define LEAST_SPILL_BYTES 64
// Above what sinf and printf use.
#define LEAST_STACK_BYTES 96
#define LOW_OCCUPANCY 0.25
#define MANY_LAUNCHES 16
#define SHORT_LAUNCH_US 6

struct adviser {
    const cJSON *inspection;
    const cJSON *timeline; // these two are NULL without a GPU
    const cJSON *roofline;
    const cJSON *longest; // kernel
    cJSON *list;
    double traced_us; // the part of the round that the timeline holds
};

static double number(const cJSON *object, const char *key)
{
    return json_number_or(object, key, 0);
}

static bool is(const cJSON *object, const char *key, const char *value)
{
    return strcmp(json_string_or(object, key, ""), value) == 0;
}

static const char *name_of(const cJSON *kernel)
{
    return json_string_or(kernel, "name", "");
}

static double volume(const cJSON *kernel, const char *key)
{
    double product = 1;
    const cJSON *side = NULL;
    cJSON_ArrayForEach (side, json_member(kernel, key)) {
        product *= side->valuedouble;
    }
    return product;
}

PRINTF_LIKE(4)
static void advise(struct adviser *adviser, const char *kind, double line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    advice_add(adviser->list, kind, (int)line, string_vformat(format, arguments));
    va_end(arguments);
}

static bool is_weighty(const struct adviser *adviser, double time_us)
{
    return time_us >= fmax(LEAST_US, LEAST_SHARE * adviser->traced_us);
}

static void praise(struct adviser *adviser)
{
    const cJSON *roofline = adviser->roofline;
    const char *limit = json_string_or(roofline, "limit", "");
    double time_us = number(roofline, "time_us");
    double line = number(adviser->longest, "line");
    if (is(roofline, "limit", "memory")) {
        advise(adviser, "at_the_roof", line,
               "This is at the roof: it moves the problem's bytes at %.0f GB/s, and this GPU's "
               "memory was measured at %.0f, so little is left to gain.",
               number(roofline, "bytes") / time_us / 1e3, number(roofline, "peak_gb_per_s"));
    } else {
        advise(adviser, "at_the_roof", line,
               "This is at the roof: it computes at %.1f TFLOP/s, and this GPU was measured at "
               "%.1f, so little is left to gain.",
               number(roofline, "operations") / time_us / 1e6,
               number(json_member(roofline, "peak_tflop_per_s"), limit));
    }
}

// The last kernel to start before a time, or else the longest.
static const cJSON *kernel_before(const struct adviser *adviser, double time_us)
{
    const cJSON *kernel = adviser->longest;
    const cJSON *span = NULL;
    cJSON_ArrayForEach (span, json_member(adviser->timeline, "spans")) {
        if (json_member(span, "kernel") && number(span, "start_us") < time_us) {
            kernel = cJSON_GetArrayItem(json_member(adviser->inspection, "kernels"),
                                        (int)number(span, "kernel"));
        }
    }
    return kernel;
}

// What it costs to bring the host into the work: the copies, and the waits between them.
static void on_round_trips(struct adviser *adviser)
{
    double lost_us = 0;
    double bytes = 0;
    const cJSON *longest = NULL;
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, json_member(adviser->timeline, "waits")) {
        lost_us += number(item, "duration_us");
        longest = number(item, "duration_us") > number(longest, "duration_us") ? item : longest;
    }
    cJSON_ArrayForEach (item, json_member(adviser->timeline, "spans")) {
        if (is(item, "kind", "upload") || is(item, "kind", "download")) {
            lost_us += number(item, "duration_us");
            bytes += number(item, "bytes");
        }
    }
    const cJSON *kernel = kernel_before(adviser, number(longest, "start_us"));
    if (!is_weighty(adviser, lost_us)) {
        return;
    }
    if (bytes >= MIB) {
        advise(adviser, "transfers", number(kernel, "line"),
               "Taking %.1f MB to the host and back costs %.0f of %.0f µs: the arguments are on "
               "the device already, so do all the work there.",
               bytes / 1e6, lost_us, adviser->traced_us);
    } else if (kernel && longest) {
        advise(adviser, "gaps", number(kernel, "line"),
               "Waiting for the host costs %.0f of %.0f µs, with the longest gap after the kernel "
               "%s: keep results on the device, and let the next kernel read them there.",
               lost_us, adviser->traced_us, name_of(kernel));
    }
}

// Only of launches that the timeline holds, so a kernel that has more is judged by its first.
static bool on_short_launches(struct adviser *adviser, const cJSON *kernel, int index)
{
    double timed = 0;
    const cJSON *span = NULL;
    cJSON_ArrayForEach (span, json_member(adviser->timeline, "spans")) {
        timed += json_number_or(span, "kernel", -1) == index;
    }
    double launches = number(kernel, "launches");
    double each_us = number(kernel, "time_us") / fmax(timed, 1);
    if (launches < MANY_LAUNCHES || each_us > SHORT_LAUNCH_US ||
        !is_weighty(adviser, number(kernel, "time_us"))) {
        return false;
    }
    advise(adviser, "short_launches", number(kernel, "line"),
           "The kernel %s is launched %.0f times for %.1f µs each, which is little more than an "
           "empty kernel takes: do more in each launch, or loop inside the kernel.",
           name_of(kernel), launches, each_us);
    return true;
}

static bool on_grid(struct adviser *adviser, const cJSON *kernel)
{
    double blocks = volume(kernel, "grid");
    double multiprocessors = number(adviser->inspection, "multiprocessors");
    if (blocks > multiprocessors / 2) {
        return false;
    }
    advise(adviser, "too_few_blocks", number(kernel, "line"),
           "The kernel %s has %.0f block%s for %.0f multiprocessors, so %.0f%% of the GPU stands "
           "idle for %.0f µs: divide the work among at least %.0f blocks.",
           name_of(kernel), blocks, blocks == 1 ? "" : "s", multiprocessors,
           floor(100 * (1 - blocks / multiprocessors)), number(kernel, "time_us"), multiprocessors);
    return true;
}

static char *occupancy_remedy(const cJSON *kernel, double warps)
{
    const cJSON *occupancy = json_member(kernel, "occupancy");
    if (warps < number(occupancy, "warps")) {
        return string_format("its grid has only %.0f blocks of %.0f threads: launch more threads",
                             volume(kernel, "grid"), volume(kernel, "block"));
    }
    if (is(occupancy, "limited_by", "shared_memory")) {
        return string_format(
            "each block takes %.0f KiB of shared memory: use less, or more threads in a block",
            (number(kernel, "static_shared_bytes") + number(kernel, "dynamic_shared_bytes")) / KIB);
    }
    return is(occupancy, "limited_by", "registers")
               ? string_format("each thread takes %.0f registers: keep fewer values live, or cap "
                               "them with __launch_bounds__",
                               number(kernel, "registers"))
               : NULL;
}

static void on_occupancy(struct adviser *adviser, const cJSON *kernel)
{
    const cJSON *occupancy = json_member(kernel, "occupancy");
    double most = number(occupancy, "most_warps");
    double warps = number(occupancy, "warps") * fmin(json_number_or(occupancy, "waves", 1), 1);
    double threads = volume(kernel, "block");
    // Where arithmetic binds, few warps with many registers each are the way to the roof.
    bool waits_for_memory =
        is(adviser->roofline, "limit", "memory") && !json_bool_or(kernel, "tensor_cores", false);
    AUTO_FREE char *remedy = occupancy_remedy(kernel, warps);
    if (is(occupancy, "limited_by", "blocks") && threads <= 32 &&
        (adviser->timeline || threads < 32)) {
        advise(adviser, "low_occupancy", number(kernel, "line"),
               "The kernel %s has blocks of %.0f thread%s, and a multiprocessor holds only %.0f "
               "blocks, so it runs %.0f of its %.0f threads: use 128 or 256 threads in a block.",
               name_of(kernel), threads, threads == 1 ? "" : "s", number(occupancy, "blocks"),
               threads * number(occupancy, "blocks"), 32 * most);
    } else if (occupancy && waits_for_memory && warps <= LOW_OCCUPANCY * most && remedy) {
        advise(adviser, "low_occupancy", number(kernel, "line"),
               "The kernel %s reaches %.0f%% of the memory's bandwidth with %.0f of %.0f warps on "
               "a multiprocessor, because %s.",
               name_of(kernel), 100 * number(adviser->roofline, "share"), ceil(warps), most,
               remedy);
    }
}

static void on_local_memory(struct adviser *adviser, const cJSON *kernel)
{
    double line = number(kernel, "local_memory_line");
    double spilled = number(kernel, "spill_store_bytes");
    if (spilled >= LEAST_SPILL_BYTES) {
        advise(adviser, "spills", line ?: number(kernel, "line"),
               "The kernel %s does not fit in its %.0f registers, and spills %.0f bytes a thread "
               "to local memory: keep fewer values live, unroll less, or loosen __launch_bounds__.",
               name_of(kernel), number(kernel, "registers"), spilled);
    } else if (line && number(kernel, "stack_bytes") >= LEAST_STACK_BYTES) {
        advise(adviser, "local_memory", line,
               "The kernel %s keeps %.0f bytes a thread in local memory, and uses them most on "
               "line %.0f: an array stays in registers only if every index is known at compile "
               "time, so unroll the loops over it.",
               name_of(kernel), number(kernel, "stack_bytes"), line);
    }
}

static void on_tensor_cores(struct adviser *adviser)
{
    const cJSON *roofline = adviser->roofline;
    const cJSON *peaks = json_member(roofline, "peak_tflop_per_s");
    const char *limit = json_string_or(roofline, "limit", "");
    const cJSON *kernel = adviser->longest;
    if (strstr(limit, "tensor") && json_member(kernel, "ptx") &&
        !json_bool_or(kernel, "tensor_cores", false)) {
        advise(adviser, "no_tensor_cores", number(kernel, "line"),
               "The kernel %s does not use the tensor cores, which were measured at %.0f TFLOP/s "
               "against %.0f for plain arithmetic: multiply tiles with wmma or mma.",
               name_of(kernel), number(peaks, limit), number(peaks, "fp32"));
    }
}

static void on_kernel(struct adviser *adviser, const cJSON *kernel, int index)
{
    if (adviser->timeline && (on_short_launches(adviser, kernel, index) ||
                              !is_weighty(adviser, number(kernel, "time_us")))) {
        return;
    }
    // The grid of a kernel that launches others says nothing of how full the GPU is.
    if (number(adviser->roofline, "share") < FAR_FROM_THE_ROOF &&
        !json_bool_or(kernel, "launches_others", false) &&
        !(adviser->timeline && on_grid(adviser, kernel))) {
        on_occupancy(adviser, kernel);
    }
    on_local_memory(adviser, kernel);
}

static double traced_us(const cJSON *timeline)
{
    double end_us = 0;
    const cJSON *span = NULL;
    cJSON_ArrayForEach (span, json_member(timeline, "spans")) {
        end_us = fmax(end_us, number(span, "start_us") + number(span, "duration_us"));
    }
    return number(timeline, "left_out") > 0 ? end_us : number(timeline, "total_us");
}

cJSON *inspection_advice(const cJSON *inspection)
{
    struct adviser adviser = {inspection,
                              json_member(inspection, "timeline"),
                              json_member(inspection, "roofline"),
                              NULL,
                              cJSON_CreateArray(),
                              traced_us(json_member(inspection, "timeline"))};
    const cJSON *kernels = json_member(inspection, "kernels");
    int longest = 0;
    for (int i = 0; i < cJSON_GetArraySize(kernels); i++) {
        const cJSON *kernel = cJSON_GetArrayItem(kernels, i);
        if (!adviser.longest || number(kernel, "time_us") > number(adviser.longest, "time_us")) {
            adviser.longest = kernel;
            longest = i;
        }
    }
    if (number(adviser.roofline, "share") >= AT_THE_ROOF) {
        praise(&adviser);
        return adviser.list;
    }
    on_round_trips(&adviser);
    for (int i = 0, count = cJSON_GetArraySize(kernels); i < count; i++) {
        int index = (longest + i) % count;
        on_kernel(&adviser, cJSON_GetArrayItem(kernels, index), index);
    }
    on_tensor_cores(&adviser);
    return adviser.list;
}
