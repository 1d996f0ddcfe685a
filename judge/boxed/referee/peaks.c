#include "judge/boxed/referee/peaks.h"

#include <math.h>

#include "base/address_space.h"
#include "base/file.h"

// The referee has no buffer that clears L2, so that place is free.
#define MEMORY_BASE FLUSH_BASE
#define MOST_BYTES (2 * GIB - DEVICE_PAGE_BYTES)
#define LEAST_BYTES (256 * MIB)
#define TRIES 7

// Each runs for about a millisecond on an H100: long against a launch, and too short to throttle.
static const struct {
    const char *kernel;
    uint32_t blocks_per_multiprocessor;
    uint32_t repeats;
} benchmarks[PEAK_COUNT] = {
    [PEAK_MEMORY] = {"read_memory", 96, 0},
    [PEAK_FP64] = {"multiply_fp64", 8, 128},
    [PEAK_FP32] = {"multiply_fp32", 8, 256},
    [PEAK_TENSOR_FP16] = {"multiply_tensor_fp16", 24, 64},
    [PEAK_TENSOR_8BIT] = {"multiply_tensor_8bit", 24, 64},
};

struct bench {
    struct device *device;
    struct device_module *module;
    uint64_t bytes;
    double *work; // host memory that the device can write
};

// The best of several, since whatever disturbs a try slows it.
static bool measure(const struct bench *bench, enum peak peak, double *per_s, struct error *err)
{
    static struct device_event *events[TRIES + 1];
    struct device *device = bench->device;
    struct device_kernel kernel;
    if (!DEVICE_CALL(device, kernel_find, bench->module, benchmarks[peak].kernel, &kernel)) {
        return error_set(err, ERROR_SYSTEM, "there is no kernel %s", benchmarks[peak].kernel);
    }
    struct peak_task task = {MEMORY_BASE, bench->bytes, (uintptr_t)bench->work,
                             benchmarks[peak].repeats};
    uint32_t blocks = benchmarks[peak].blocks_per_multiprocessor *
                      device->info.attributes[cudaDevAttrMultiProcessorCount];
    struct device_launch launch = {
        .kernel = &kernel,
        .shape = {.grid = {blocks, 1, 1}, .block = {PEAK_THREADS, 1, 1}},
        .parameters = &task,
    };
    for (int i = 0; i <= TRIES; i++) {
        events[i] = events[i] ?: DEVICE_CALL(device, event_new, true);
        DEVICE_CALL(device, launch, &launch, NULL);
        DEVICE_CALL(device, event_record, events[i], NULL);
    }
    if (!device_finish(device, err)) {
        return false;
    }
    for (int i = 0; i < TRIES; i++) {
        double ms = DEVICE_CALL(device, event_elapsed_ms, events[i], events[i + 1]);
        *per_s = fmax(*per_s, ms > 0 ? *bench->work / ms * 1e3 : 0);
    }
    return true;
}

static bool measure_all(struct bench *bench, struct peaks *peaks, struct error *err)
{
    struct device *device = bench->device;
    while (!DEVICE_CALL(device, memory_create, MEMORY_BASE, bench->bytes, NULL)) {
        bench->bytes = round_up(bench->bytes / 2, DEVICE_PAGE_BYTES);
        if (bench->bytes < LEAST_BYTES) {
            return error_set(err, ERROR_SYSTEM, "the GPU has no memory free to measure it with");
        }
    }
    DEVICE_CALL(device, fill, MEMORY_BASE, POISON_WORD, bench->bytes, NULL);
    bool measured = true;
    for (int peak = 0; measured && peak < PEAK_COUNT; peak++) {
        measured = measure(bench, (enum peak)peak, &peaks->per_s[peak], err);
    }
    DEVICE_CALL(device, memory_unmap, MEMORY_BASE, bench->bytes);
    return measured;
}

bool peaks_measure(struct session *session, struct control_exchange *exchange, struct error *err)
{
    struct bench bench = {session->device, NULL, MOST_BYTES, (double *)session->memory.transfer};
    AUTO_BUFFER struct buffer code = {0};
    if (!fd_read_all(exchange->request_fd, &code, err) ||
        !DEVICE_CALL(bench.device, module_load, code.data, code.bytes, &bench.module, err)) {
        return false;
    }
    bool measured = measure_all(&bench, &exchange->reply.peaks, err);
    DEVICE_CALL(bench.device, module_free, bench.module);
    return measured;
}
