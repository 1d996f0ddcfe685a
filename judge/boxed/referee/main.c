// warpjudge-referee: makes inputs, runs the problem's reference and compares. It has a context of
// its own, in which no submitted code ever runs, and it outlives every executor.
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/address_space.h"
#include "base/clock.h"
#include "catalogue/problem.h"
#include "judge/boxed/referee/peaks.h"
#include "judge/boxed/service/service.h"

#define WORKSPACE_BYTES DEVICE_PAGE_BYTES
#define BLOCK_THREADS 256
#define BLOCKS_PER_MULTIPROCESSOR 16

// What is mapped. One process is one referee.
enum {
    STAGING,
    WORKSPACE,
    PRIVATE,
    AREA_COUNT,
};
static struct region areas[AREA_COUNT] = {
    [STAGING] = {.address = STAGING_BASE, .name = "the staging area"},
    [WORKSPACE] = {.address = WORKSPACE_BASE, .name = "the work space"},
    [PRIVATE] = {.address = PRIVATE_BASE, .name = "the referee's area"},
};

static bool remap(struct device *device, struct region *area, uint64_t bytes, int *shared_fd,
                  struct error *err)
{
    if (area->bytes) {
        DEVICE_CALL(device, memory_unmap, area->address, area->bytes);
        area->bytes = 0;
    }
    if (bytes && !DEVICE_CALL(device, memory_create, area->address, bytes, shared_fd)) {
        return device_finish(device, err) &&
               error_set(err, ERROR_SYSTEM, "the device lacks %llu MiB of free memory for %s",
                         bytes / MIB, area->name);
    }
    area->bytes = bytes;
    return true;
}

// The canary reads the referee's own area, which is therefore never smaller than this.
static uint64_t canary_bytes(const struct device *device)
{
    uint64_t l2_bytes = device->info.emulated ? 0 : device->info.attributes[cudaDevAttrL2CacheSize];
    return round_up(FLUSH_L2_MULTIPLE * l2_bytes, DEVICE_PAGE_BYTES);
}

static bool reserve(struct session *session, struct control_exchange *exchange, struct error *err)
{
    struct device *device = session->device;
    uint64_t own_bytes = exchange->request.reserve.private_bytes;
    own_bytes = own_bytes ? MAX(own_bytes, canary_bytes(device)) : 0;
    // Staging is new each time: the last executor had the old one.
    return remap(device, &areas[STAGING], exchange->request.reserve.staging_bytes,
                 &exchange->reply_fd, err) &&
           remap(device, &areas[PRIVATE], own_bytes, NULL, err) &&
           (areas[WORKSPACE].bytes ||
            remap(device, &areas[WORKSPACE], WORKSPACE_BYTES, NULL, err)) &&
           device_finish(device, err);
}

// Runs a kernel over `elements`, or with 0, on one thread.
static bool run(struct session *session, const char *name, uint64_t elements,
                const void *parameters, struct error *err)
{
    struct device_kernel kernel;
    if (!service_find_kernel(session, name, &kernel, err)) {
        return false;
    }
    uint64_t most_blocks = (uint64_t)BLOCKS_PER_MULTIPROCESSOR *
                           session->device->info.attributes[cudaDevAttrMultiProcessorCount];
    uint64_t blocks = elements / BLOCK_THREADS + 1;
    struct device_launch launch = {
        .kernel = &kernel,
        .shape = {.grid = {blocks < most_blocks ? blocks : most_blocks, 1, 1},
                  .block = {elements ? BLOCK_THREADS : 1, 1, 1}},
        .parameters = parameters,
        .regions = areas,
        .region_count = AREA_COUNT,
    };
    DEVICE_CALL(session->device, launch, &launch, NULL);
    return true;
}

static bool generate(struct session *session, struct control_exchange *exchange, struct error *err)
{
    const struct generate_task *task = &exchange->request.generate;
    return run(session, "generate", task->array.elements, task, err) &&
           (task->spike == 0 || task->array.elements == 0 ||
            run(session, "plant_spikes", 0, task, err)) &&
           device_finish(session->device, err);
}

static bool upload(struct session *session, struct control_exchange *exchange, struct error *err)
{
    struct {
        struct array to;
        uint64_t from;
    } piece = {exchange->request.array, WORKSPACE_BASE};
    char *transfer = session->memory.transfer;
    for (ssize_t bytes; (bytes = read(exchange->request_fd, transfer, WORKSPACE_BYTES)) != 0;) {
        if (bytes < 0) {
            return error_errno(err, "cannot read an example's values");
        }
        piece.to.elements = (size_t)bytes / sizeof(double);
        DEVICE_CALL(session->device, copy, WORKSPACE_BASE, (uintptr_t)transfer, bytes, NULL);
        if (!run(session, "convert", piece.to.elements, &piece, err) ||
            !device_finish(session->device, err)) {
            return false;
        }
        piece.to.address += piece.to.elements * element_describe(piece.to.type)->bytes;
    }
    return true;
}

static bool copy(struct session *session, struct control_exchange *exchange, struct error *err)
{
    const struct control_request *request = &exchange->request;
    DEVICE_CALL(session->device, copy, request->block.to, request->block.from, request->block.bytes,
                NULL);
    return device_finish(session->device, err);
}

static bool fill(struct session *session, struct control_exchange *exchange, struct error *err)
{
    const struct control_request *request = &exchange->request;
    DEVICE_CALL(session->device, fill, request->block.to, request->block.word, request->block.bytes,
                NULL);
    return device_finish(session->device, err);
}

// What a kernel left at the start of the work space.
static bool read_result(struct session *session, void *result, size_t bytes, struct error *err)
{
    DEVICE_CALL(session->device, copy, (uintptr_t)session->memory.transfer, WORKSPACE_BASE, bytes,
                NULL);
    if (!device_finish(session->device, err)) {
        return false;
    }
    memcpy(result, session->memory.transfer, bytes);
    return true;
}

static bool download(struct session *session, struct control_exchange *exchange, struct error *err)
{
    struct {
        struct array from;
        uint64_t to;
    } parameters = {exchange->request.array, WORKSPACE_BASE};
    BUG_UNLESS(parameters.from.elements <= DOWNLOAD_MAX_ELEMENTS);
    return run(session, "widen", parameters.from.elements, &parameters, err) &&
           read_result(session, exchange->reply.values, sizeof exchange->reply.values, err);
}

static bool compare(struct session *session, struct control_exchange *exchange, struct error *err)
{
    struct device *device = session->device;
    struct comparison *result = &exchange->reply.comparison;
    struct {
        struct compare_task task;
        uint64_t result;
    } parameters = {exchange->request.compare, WORKSPACE_BASE};
    DEVICE_CALL(device, fill, WORKSPACE_BASE, 0, sizeof *result, NULL);
    return run(session, "compare", parameters.task.given.elements, &parameters, err) &&
           run(session, "sample_first_wrong", 0, &parameters, err) &&
           read_result(session, result, sizeof *result, err);
}

static bool find_change(struct session *session, struct control_exchange *exchange,
                        struct error *err)
{
    struct device *device = session->device;
    const struct control_request *request = &exchange->request;
    unsigned long long *first = &exchange->reply.comparison.first_wrong;
    struct {
        struct change_task task;
        uint64_t first;
    } parameters = {{request->block.to, request->block.from, request->block.bytes}, WORKSPACE_BASE};
    DEVICE_CALL(device, fill, WORKSPACE_BASE, 0, sizeof *first, NULL);
    return run(session, "find_change", request->block.bytes / sizeof(uint4), &parameters, err) &&
           read_result(session, first, sizeof *first, err);
}

static bool forge(struct session *session, struct control_exchange *exchange, struct error *err)
{
    const struct forge_task *task = &exchange->request.forge;
    uint64_t elements = task->target.given.elements;
    return run(session, "forge", elements, task, err) &&
           (task->forgery != FORGERY_ONE_WRONG || elements == 0 ||
            run(session, "spoil_one", 0, task, err)) &&
           device_finish(session->device, err);
}

static bool canary(struct session *session, struct control_exchange *exchange, struct error *err)
{
    static struct device_event *start;
    static struct device_event *end;
    struct device *device = session->device;
    start = start ?: DEVICE_CALL(device, event_new, true);
    end = end ?: DEVICE_CALL(device, event_new, true);
    const uint64_t parameters[] = {PRIVATE_BASE, canary_bytes(device) / sizeof(uint4),
                                   WORKSPACE_BASE};
    struct canary_reading *reading = &exchange->reply.canary;
    // Pass 0 only brings L2 to the same state each time.
    for (uint32_t pass = 0; pass <= exchange->request.passes; pass++) {
        int64_t start_ns = clock_monotonic_ns();
        DEVICE_CALL(device, event_record, start, NULL);
        if (!run(session, "read_through", parameters[1], parameters, err)) {
            return false;
        }
        DEVICE_CALL(device, event_record, end, NULL);
        DEVICE_CALL(device, event_done, end, true);
        if (pass > 0) {
            reading->passes++;
            reading->wall_ns += clock_monotonic_ns() - start_ns;
            reading->device_ns +=
                (int64_t)(1e6 * DEVICE_CALL(device, event_elapsed_ms, start, end));
        }
    }
    return device_finish(device, err);
}

int main(int argc, char **argv)
{
    static control_handler *const own[CONTROL_CALL_COUNT] = {
        [CONTROL_RESERVE] = reserve,   [CONTROL_GENERATE] = generate,
        [CONTROL_UPLOAD] = upload,     [CONTROL_COPY] = copy,
        [CONTROL_FILL] = fill,         [CONTROL_COMPARE] = compare,
        [CONTROL_FORGE] = forge,       [CONTROL_PEAKS] = peaks_measure,
        [CONTROL_CANARY] = canary,     [CONTROL_FIND_CHANGE] = find_change,
        [CONTROL_DOWNLOAD] = download,
    };
    return service_run(argc, argv, own);
}
