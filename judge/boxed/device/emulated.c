// The emulator back end. A device address is the host address of the same bytes, and each operation
// is done when it is issued, which is one of the orders that streams allow.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "base/address_space.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/list.h"
#include "emulator/emulator.h"
#include "judge/boxed/device/device.h"
#include "judge/boxed/device/emulated_textures.h"
#include "judge/wire/pieces.h"

// Each module has an arena for its variables. The large ones are for the judge's own kernels and
// one CUDA file. Triton's modules are many, and have little more than the strings that they print.
#define LARGE_ARENAS 2
#define LARGE_ARENA_BYTES (512 * MIB)
#define SMALL_ARENA_BYTES (1 * MIB)
#define MAX_MODULES (LARGE_ARENAS + SUBMISSION_MAX_MODULES)
#define ASSUMED_REGISTERS 32

struct device_module {
    struct emulator_module *code;
};

struct device_event {
    int64_t recorded_ns;
    struct device_event *next;
};

struct emulated_device {
    struct device base;
    struct emulator *emulator;
    struct device_module modules[MAX_MODULES];
    struct device_event *events;
    LIST(struct emulator_texture) textures;
};

static struct emulated_device *emulated_of(struct device *device)
{
    return (struct emulated_device *)device;
}

static bool map_at(uint64_t address, size_t bytes, int access, int fd)
{
    int flags = MAP_FIXED | (fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED);
    return mmap((void *)address, bytes, access, flags, fd, 0) != MAP_FAILED;
}

static bool memory_create(struct device *device, uint64_t address, size_t bytes, int *shared_fd)
{
    struct error err;
    if (shared_fd && !memfd_make("staging", bytes, shared_fd, &err)) {
        device_fail(device, cudaErrorUnknown, "%s", err.message);
        return false;
    }
    return map_at(address, bytes, PROT_READ | PROT_WRITE, shared_fd ? *shared_fd : -1);
}

static void memory_import(struct device *device, uint64_t address, size_t bytes, int fd)
{
    if (!map_at(address, bytes, PROT_READ | PROT_WRITE, fd)) {
        device_fail(device, cudaErrorUnknown, "The emulator cannot map the arguments.");
    }
}

static void memory_unmap(struct device *device, uint64_t address, size_t bytes)
{
    if (!map_at(address, bytes, PROT_NONE, -1)) {
        device_fail(device, cudaErrorUnknown, "The emulator cannot unmap memory.");
    }
}

static size_t arena_bytes(size_t slot)
{
    return slot < LARGE_ARENAS ? LARGE_ARENA_BYTES : SMALL_ARENA_BYTES;
}

static bool module_load(struct device *device, const void *code, size_t bytes,
                        struct device_module **module, struct error *err)
{
    struct device_module *modules = emulated_of(device)->modules;
    size_t slot = 0;
    uint64_t arena = VARIABLES_BASE;
    while (modules[slot].code) {
        arena += arena_bytes(slot++);
        BUG_UNLESS(slot < MAX_MODULES);
    }
    if (!map_at(arena, arena_bytes(slot), PROT_READ | PROT_WRITE, -1)) {
        return error_errno(err, "cannot map memory for a module's variables");
    }
    if (!emulator_module_load(code, bytes, (void *)arena, arena_bytes(slot), &modules[slot].code,
                              err)) {
        return false;
    }
    *module = &modules[slot];
    return true;
}

static bool kernel_find(struct device *device, struct device_module *module, const char *name,
                        struct device_kernel *kernel)
{
    (void)device;
    struct emulator_kernel *found = emulator_kernel_find(module->code, name);
    if (!found) {
        return false;
    }
    struct emulator_kernel_info info = emulator_kernel_describe(found);
    *kernel = (struct device_kernel){
        .handle = found,
        .info = {.static_shared_bytes = (int)info.static_shared_bytes,
                 .local_bytes = (int)info.local_bytes,
                 .registers = ASSUMED_REGISTERS,
                 .max_threads = info.max_threads},
    };
    for (size_t i = 0; i < info.parameter_count; i++) {
        if (!kernel_info_add_parameter(&kernel->info, info.parameters[i].offset,
                                       info.parameters[i].bytes)) {
            return false;
        }
    }
    return true;
}

static cudaError_t kernel_occupancy(struct device *device, const struct device_kernel *kernel,
                                    int threads, size_t shared_bytes, int *blocks)
{
    const int *limits = device->info.attributes;
    size_t shared = (size_t)kernel->info.static_shared_bytes + shared_bytes +
                    (size_t)limits[cudaDevAttrReservedSharedMemoryPerBlock];
    size_t by_threads = limits[cudaDevAttrMaxThreadsPerMultiProcessor] / round_up(threads, 32);
    size_t by_shared = limits[cudaDevAttrMaxSharedMemoryPerMultiprocessor] / shared;
    size_t fit =
        MIN(MIN(by_threads, by_shared), (size_t)limits[cudaDevAttrMaxBlocksPerMultiprocessor]);
    *blocks = threads > kernel->info.max_threads ? 0 : (int)fit;
    return cudaSuccess;
}

static const cudaError_t fault_status[] = {
    [EMULATOR_NO_FAULT] = cudaSuccess,
    [EMULATOR_ILLEGAL_ADDRESS] = cudaErrorIllegalAddress,
    [EMULATOR_MISALIGNED_ADDRESS] = cudaErrorMisalignedAddress,
    [EMULATOR_ASSERT] = cudaErrorAssert,
    [EMULATOR_TRAP] = cudaErrorLaunchFailure,
    [EMULATOR_DEADLOCK] = cudaErrorLaunchTimeout,
    [EMULATOR_ENDLESS] = cudaErrorLaunchTimeout,
    [EMULATOR_UNSUPPORTED] = cudaErrorNotSupported,
};

// Whether the operation that the meter has counted is only rehearsed.
static bool is_rehearsed(struct device *device)
{
    if (meter_is_spent(device->meter)) {
        device_fail(device, cudaErrorNotReady, "The rehearsal is over.");
    }
    return meter_rehearses(device->meter);
}

static void launch_kernel(struct device *device, const struct device_launch *launch,
                          struct device_stream *stream)
{
    (void)stream;
    const struct launch_shape *shape = &launch->shape;
    if (shape->cluster[0] * shape->cluster[1] * shape->cluster[2] > 1) {
        device_fail(device, cudaErrorNotSupported, "The emulator has no thread block clusters.");
    }
    if (device->status != cudaSuccess) {
        return;
    }
    AUTO_FREE struct emulator_region *regions = memory_new(launch->region_count, sizeof *regions);
    for (size_t i = 0; i < launch->region_count; i++) {
        const struct region *region = &launch->regions[i];
        regions[i] = (struct emulator_region){
            region->address,       region->bytes,     region->margin_bytes, region->name,
            region->element_bytes, region->read_only, region->unset};
    }
    struct emulator_launch run = {
        .kernel = launch->kernel->handle,
        .grid = {shape->grid[0], shape->grid[1], shape->grid[2]},
        .block = {shape->block[0], shape->block[1], shape->block[2]},
        .dynamic_shared_bytes = shape->shared_bytes,
        .parameters = launch->parameters,
        .regions = regions,
        .region_count = launch->region_count,
        .textures = emulated_of(device)->textures.items,
        .texture_count = emulated_of(device)->textures.count,
        .cooperative = shape->cooperative,
        .schedule = device->schedule,
        .analysis = device->analysis,
        .meter = device->meter,
        .examiner = device->examiner,
    };
    struct emulator_report report = {0};
    emulator_launch(emulated_of(device)->emulator, &run, &report);
    if (is_rehearsed(device)) {
        return;
    }
    if (report.note[0]) {
        snprintf(device->note, sizeof device->note, "%s", report.note);
    }
    if (report.fault != EMULATOR_NO_FAULT) {
        device_fail(device, fault_status[report.fault], "%s", report.message);
        device->failure_line = report.line;
        device->failure_kind = report.fault;
    }
}

static cudaError_t texture_new(struct device *device, const struct texture_view *view,
                               uint64_t *handle)
{
    struct emulator_texture texture;
    cudaError_t status = texture_of_view(view, &texture);
    if (status == cudaSuccess) {
        LIST_ADD(emulated_of(device)->textures, texture);
        *handle = emulated_of(device)->textures.count;
    }
    return status;
}

static void texture_free(struct device *device, uint64_t handle)
{
    BUG_UNLESS(handle == emulated_of(device)->textures.count);
    emulated_of(device)->textures.count--;
}

// The rest take the interface's parameters and need few of them.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

static void host_register(struct device *device, void *memory, size_t bytes)
{
}

static void host_unregister(struct device *device, void *memory)
{
}

static void module_reset(struct device *device, struct device_module *module)
{
    emulator_module_reset(module->code);
}

static void module_free(struct device *device, struct device_module *module)
{
    emulator_module_free(TAKE(module->code));
}

static bool variable_find(struct device *device, struct device_module *module, const char *name,
                          uint64_t *address, size_t *bytes)
{
    return emulator_variable_find(module->code, name, address, bytes);
}

// Attributes tune a GPU. The one that limits a launch, dynamic shared memory, the executor checks.
static cudaError_t kernel_set(struct device *device, const struct device_kernel *kernel,
                              enum cudaFuncAttribute attribute, int value)
{
    return cudaSuccess;
}

static cudaError_t limit_set(struct device *device, enum cudaLimit limit, size_t bytes)
{
    if (limit == cudaLimitMallocHeapSize) {
        snprintf(
            device->note, sizeof device->note,
            "The emulator's device heap stays at 8 MiB, whatever cudaDeviceSetLimit asks for.");
    }
    return cudaSuccess;
}

static struct device_stream *stream_new(struct device *device, bool blocking, bool urgent)
{
    return NULL;
}

static struct device_event *event_new(struct device *device, bool timing)
{
    struct device_event *event = memory_new(1, sizeof *event);
    event->next = emulated_of(device)->events;
    emulated_of(device)->events = event;
    return event;
}

static void tell_examiner(struct device *device, uint64_t to, uint64_t from, size_t bytes)
{
    if (device->examiner) {
        examiner_see_copy(device->examiner, address_is_device(to) ? to : 0,
                          address_is_device(from) ? from : 0, bytes);
    }
}

static void fill(struct device *device, uint64_t to, uint32_t word, size_t bytes,
                 struct device_stream *stream)
{
    // A cudaMemset repeats one byte, and the judge's own poison never does.
    bool submitted = word == (uint8_t)word * 0x01010101U;
    if (device->meter && submitted) {
        meter_count_fill(device->meter, bytes);
    }
    tell_examiner(device, to, 0, submitted ? bytes : 0);
    if (is_rehearsed(device)) {
        return;
    }
    uint8_t *memory = (uint8_t *)to;
    for (size_t i = 0; i < MIN(bytes, 4); i++) {
        memory[i] = (uint8_t)(word >> (to + i) % 4 * 8);
    }
    for (size_t done = 4; done < bytes; done *= 2) {
        memcpy(memory + done, memory, MIN(done, bytes - done));
    }
}

static void copy_rows(struct device *device, uint64_t to, uint64_t from, size_t row_bytes,
                      struct rows rows, struct device_stream *stream)
{
    if (device->meter) {
        meter_count_copy(device->meter, to, from, (rows.more + 1ULL) * row_bytes);
    }
    for (uint64_t row = 0; row <= rows.more && !is_rehearsed(device); row++) {
        tell_examiner(device, to + row * rows.to_pitch_bytes, from + row * rows.from_pitch_bytes,
                      row_bytes);
        memmove((void *)(to + row * rows.to_pitch_bytes),
                (const void *)(from + row * rows.from_pitch_bytes), row_bytes);
    }
}

static void copy(struct device *device, uint64_t to, uint64_t from, size_t bytes,
                 struct device_stream *stream)
{
    copy_rows(device, to, from, bytes, (struct rows){0}, stream);
}

static void fill_rows(struct device *device, uint64_t to, uint8_t byte, size_t row_bytes,
                      struct rows rows, struct device_stream *stream)
{
    if (device->meter) {
        meter_count_fill(device->meter, (rows.more + 1ULL) * row_bytes);
    }
    for (uint64_t row = 0; row <= rows.more && !is_rehearsed(device); row++) {
        tell_examiner(device, to + row * rows.to_pitch_bytes, 0, row_bytes);
        memset((void *)(to + row * rows.to_pitch_bytes), byte, row_bytes);
    }
}

static void event_record(struct device *device, struct device_event *event,
                         struct device_stream *stream)
{
    event->recorded_ns = clock_monotonic_ns();
}

static void stream_wait_event(struct device *device, struct device_stream *stream,
                              struct device_event *event)
{
}

static bool stream_done(struct device *device, struct device_stream *stream, bool wait)
{
    return true;
}

static bool event_done(struct device *device, struct device_event *event, bool wait)
{
    return true;
}

// Only a submission's own cudaEventElapsedTime sees this. The judge never times the emulator.
static double event_elapsed_ms(struct device *device, struct device_event *start,
                               struct device_event *end)
{
    snprintf(device->note, sizeof device->note,
             "Times from cudaEventElapsedTime are emulated: they say nothing about a GPU.");
    return (double)(end->recorded_ns - start->recorded_ns) / 1e6;
}

static void synchronize(struct device *device)
{
}

#pragma GCC diagnostic pop

static const struct device_operations operations = {
    .memory_create = memory_create,
    .memory_import = memory_import,
    .memory_unmap = memory_unmap,
    .host_register = host_register,
    .host_unregister = host_unregister,
    .module_load = module_load,
    .module_reset = module_reset,
    .module_free = module_free,
    .variable_find = variable_find,
    .kernel_find = kernel_find,
    .kernel_set = kernel_set,
    .kernel_occupancy = kernel_occupancy,
    .limit_set = limit_set,
    .texture_new = texture_new,
    .texture_free = texture_free,
    .stream_new = stream_new,
    .event_new = event_new,
    .launch = launch_kernel,
    .copy = copy,
    .fill = fill,
    .copy_rows = copy_rows,
    .fill_rows = fill_rows,
    .event_record = event_record,
    .stream_wait_event = stream_wait_event,
    .stream_done = stream_done,
    .event_done = event_done,
    .event_elapsed_ms = event_elapsed_ms,
    .synchronize = synchronize,
};

bool device_open_emulator(struct device **device, struct error *err)
{
    if (mmap((void *)DEVICE_BASE, DEVICE_BYTES, PROT_NONE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1,
             0) == MAP_FAILED) {
        return error_errno(err, "cannot reserve the emulator's address range");
    }
    AUTO_FREE struct emulated_device *emulated = memory_new(1, sizeof *emulated);
    emulated->base = (struct device){.operations = &operations, .info = emulator_info};
    if (!emulator_new(0, &emulated->emulator, err)) {
        return false;
    }
    *device = &TAKE(emulated)->base;
    return true;
}
