// The one interface through which executor and referee reach a device, real or emulated.
//
// Failure is sticky, as it is in CUDA: an operation that fails sets `status`, and the first failure
// stays. So a caller issues a run of operations and looks once. Callers validate what they pass.
#pragma once

#include <driver_types.h>

#include "base/error.h"
#include "judge/wire/blas.h"
#include "judge/wire/device_info.h"
#include "judge/wire/launch.h"
#include "judge/wire/views.h"

struct device;
struct device_module;
struct device_stream; // NULL is CUDA's legacy default stream
struct device_event;

struct device_kernel {
    void *handle;
    struct kernel_info info;
};

struct device_launch {
    const struct device_kernel *kernel;
    struct launch_shape shape;
    const void *parameters;
    const struct region *regions; // sorted by address
    size_t region_count;
};

struct device_operations {
    // Maps new memory at `address`. With `shared_fd`, another process can import it.
    bool (*memory_create)(struct device *device, uint64_t address, size_t bytes, int *shared_fd);
    void (*memory_import)(struct device *device, uint64_t address, size_t bytes, int fd);
    void (*memory_unmap)(struct device *device, uint64_t address, size_t bytes);
    // At an address of the driver's choosing; 0 where there is no room. NULL on the emulator.
    uint64_t (*memory_allocate)(struct device *device, size_t bytes);
    void (*memory_free)(struct device *device, uint64_t address);
    // Lets the device reach host memory, at the same address.
    void (*host_register)(struct device *device, void *memory, size_t bytes);
    void (*host_unregister)(struct device *device, void *memory);

    // Fails with ERROR_UNSUPPORTED or ERROR_TOO_LARGE where the code is to blame. Not sticky.
    bool (*module_load)(struct device *device, const void *code, size_t bytes,
                        struct device_module **module, struct error *err);
    // Gives every variable its first value again.
    void (*module_reset)(struct device *device, struct device_module *module);
    void (*module_free)(struct device *device, struct device_module *module);
    bool (*variable_find)(struct device *device, struct device_module *module, const char *name,
                          uint64_t *address, size_t *bytes);
    bool (*kernel_find)(struct device *device, struct device_module *module, const char *name,
                        struct device_kernel *kernel);
    // Those that return a status are not sticky.
    cudaError_t (*kernel_set)(struct device *device, const struct device_kernel *kernel,
                              enum cudaFuncAttribute attribute, int value);
    cudaError_t (*kernel_occupancy)(struct device *device, const struct device_kernel *kernel,
                                    int threads, size_t shared_bytes, int *blocks);

    cudaError_t (*limit_set)(struct device *device, enum cudaLimit limit, size_t bytes);
    // Textures are freed last first.
    cudaError_t (*texture_new)(struct device *device, const struct texture_view *view,
                               uint64_t *texture);
    void (*texture_free)(struct device *device, uint64_t texture);
    // These four are NULL on the emulator. The first counts the clusters that fit at once, or with
    // `largest` the blocks that one may have.
    cudaError_t (*kernel_clusters)(struct device *device, const struct device_kernel *kernel,
                                   const struct launch_shape *shape, bool largest, int *count);
    cudaError_t (*tensor_map_encode)(struct device *device, const struct tensor_view *view,
                                     void *map);
    bool (*blas_open)(struct device *device, int version[3], struct error *err);
    void (*blas_call)(struct device *device, const struct blas_call *call,
                      struct device_stream *stream);

    // Streams and events live as long as the device.
    struct device_stream *(*stream_new)(struct device *device, bool blocking, bool urgent);
    struct device_event *(*event_new)(struct device *device, bool timing);

    // Work on a stream. Host memory in a copy must be registered.
    void (*launch)(struct device *device, const struct device_launch *launch,
                   struct device_stream *stream);
    void (*copy)(struct device *device, uint64_t to, uint64_t from, size_t bytes,
                 struct device_stream *stream);
    // Repeats a 32-bit word, as if from address 0; any address and length will do.
    void (*fill)(struct device *device, uint64_t to, uint32_t word, size_t bytes,
                 struct device_stream *stream);
    void (*copy_rows)(struct device *device, uint64_t to, uint64_t from, size_t row_bytes,
                      struct rows rows, struct device_stream *stream);
    void (*fill_rows)(struct device *device, uint64_t to, uint8_t byte, size_t row_bytes,
                      struct rows rows, struct device_stream *stream);
    void (*event_record)(struct device *device, struct device_event *event,
                         struct device_stream *stream);
    void (*stream_wait_event)(struct device *device, struct device_stream *stream,
                              struct device_event *event);
    // Holds the stream until the registered word reaches `value`. NULL on the emulator.
    void (*stream_wait_word)(struct device *device, struct device_stream *stream,
                             const volatile void *word, uint32_t value);

    // With `wait` these block. They return whether the work is done.
    bool (*stream_done)(struct device *device, struct device_stream *stream, bool wait);
    bool (*event_done)(struct device *device, struct device_event *event, bool wait);
    double (*event_elapsed_ms)(struct device *device, struct device_event *start,
                               struct device_event *end);
    void (*synchronize)(struct device *device);
};

struct device {
    const struct device_operations *operations;
    struct device_info info;
    cudaError_t status;
    char failure[512];         // sentences for the person whose code it was
    int failure_line;          // in their source, or 0
    uint32_t failure_kind;     // an enum emulator_fault
    char note[512];            // something harmless that the device saw; the reader clears it
    uint32_t schedule;         // for the emulator's launches
    struct analysis *analysis; // where set, the emulator adds to it what each launch does
    struct meter *meter;       // and to this, with its copies and fills too
    struct examiner *examiner; // and to this
};

#define DEVICE_CALL(device, operation, ...)                                                        \
    ((device)->operations->operation((device), ##__VA_ARGS__))

// What the emulator says that it is.
extern const struct device_info emulator_info;

// A process opens one device and keeps it until it ends.
MUST_USE bool device_open_cuda(struct device **device, struct error *err);
MUST_USE bool device_open_emulator(struct device **device, struct error *err);

// For back ends: records the failure unless there is one already.
void device_fail(struct device *device, cudaError_t status, const char *format, ...) PRINTF_LIKE(3);
// For the judge's own work: waits for the device, and makes any failure an error.
MUST_USE bool device_finish(struct device *device, struct error *err);
// Adds a parameter to a kernel's layout. False where it is past what CUDA allows.
MUST_USE bool kernel_info_add_parameter(struct kernel_info *info, size_t offset, size_t bytes);
