#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "judge/boxed/service/calls.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define SHOWN_NAME_BYTES 80
#define MAX_CLUSTER_BLOCKS 16

// From libstdc++, whose header is C++.
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

// "add" for "_Z3addPKfS0_Pfi".
static char *name_to_show(const char *mangled)
{
    AUTO_FREE char *whole = __cxa_demangle(mangled, NULL, NULL, NULL);
    const char *name = whole ? whole : mangled;
    static const char *const prefixes[] = {"void ", "(anonymous namespace)::"};
    for (size_t i = 0; i < ARRAY_COUNT(prefixes); i++) {
        name += strncmp(name, prefixes[i], strlen(prefixes[i])) == 0 ? strlen(prefixes[i]) : 0;
    }
    size_t length = strcspn(name, "(<");
    return string_format("%.*s", length < SHOWN_NAME_BYTES ? (int)length : SHOWN_NAME_BYTES, name);
}

static int limit(const struct session *session, enum cudaDeviceAttr attribute)
{
    return session->device->info.attributes[attribute];
}

static int default_shared_limit(const struct session *session, const struct session_kernel *kernel)
{
    int left = limit(session, cudaDevAttrMaxSharedMemoryPerBlock) -
               kernel->device.info.static_shared_bytes;
    return left > 0 ? left : 0;
}

void kernels_begin_round(struct session *session)
{
    for (size_t i = 0; i < session->kernel_count; i++) {
        session->kernels[i]->shared_limit_bytes =
            default_shared_limit(session, session->kernels[i]);
    }
}

void kernels_forget(struct session *session)
{
    while (session->kernel_count) {
        struct session_kernel *kernel = session->kernels[--session->kernel_count];
        free(kernel->name);
        free(kernel->shown);
        free(kernel);
    }
}

static struct session_kernel *kernel_of(struct session *session,
                                        const struct relay_request *request)
{
    return request->kernel < session->kernel_count ? session->kernels[request->kernel] : NULL;
}

static bool add_kernel(struct session *session, const char *name)
{
    AUTO_FREE struct session_kernel *kernel = memory_new(1, sizeof *kernel);
    if (!modules_find_kernel(session, name, &kernel->device)) {
        return false;
    }
    kernel->name = string_copy(name);
    kernel->shown = name_to_show(name);
    kernel->shared_limit_bytes = default_shared_limit(session, kernel);
    kernel->shared_granted_bytes = kernel->shared_limit_bytes;
    session->kernels =
        memory_resize(session->kernels, session->kernel_count + 1, sizeof(struct session_kernel *));
    session->kernels[session->kernel_count++] = TAKE(kernel);
    return true;
}

cudaError_t call_kernel_find(struct session *session, const struct relay_request *request,
                             struct relay_answer *answer)
{
    size_t number = 0;
    while (number < session->kernel_count &&
           strcmp(session->kernels[number]->name, session->payload) != 0) {
        number++;
    }
    if (number == session->kernel_count && !add_kernel(session, session->payload)) {
        return cudaErrorInvalidDeviceFunction;
    }
    answer->value = number;
    memcpy(session->mailbox->payload, &session->kernels[number]->device.info,
           sizeof(struct kernel_info));
    return cudaSuccess;
}

cudaError_t call_kernel_get(struct session *session, const struct relay_request *request,
                            struct relay_answer *answer)
{
    const struct session_kernel *kernel = kernel_of(session, request);
    answer->value = kernel ? kernel->shared_limit_bytes : 0;
    return kernel ? cudaSuccess : cudaErrorInvalidDeviceFunction;
}

static cudaError_t set_shared_limit(struct session *session, struct session_kernel *kernel,
                                    int bytes)
{
    int most = limit(session, cudaDevAttrMaxSharedMemoryPerBlockOptin) -
               kernel->device.info.static_shared_bytes;
    if (bytes < 0 || bytes > most) {
        session_note(session,
                     "cudaFuncSetAttribute failed: %s asks for %d bytes of dynamic shared memory, "
                     "and this device has at most %d for it.",
                     kernel->shown, bytes, most);
        return cudaErrorInvalidValue;
    }
    if (bytes > kernel->shared_granted_bytes) {
        cudaError_t status = DEVICE_CALL(session->device, kernel_set, &kernel->device,
                                         cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
        if (status != cudaSuccess) {
            return status;
        }
        kernel->shared_granted_bytes = bytes;
    }
    kernel->shared_limit_bytes = bytes;
    return cudaSuccess;
}

cudaError_t call_kernel_set(struct session *session, const struct relay_request *request,
                            struct relay_answer *answer)
{
    struct session_kernel *kernel = kernel_of(session, request);
    int attribute = request->setting.attribute;
    if (!kernel) {
        return cudaErrorInvalidDeviceFunction;
    }
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
        return set_shared_limit(session, kernel, request->setting.value);
    }
    if (attribute < cudaFuncAttributePreferredSharedMemoryCarveout ||
        attribute > cudaFuncAttributeClusterSchedulingPolicyPreference) {
        return cudaErrorInvalidValue;
    }
    return DEVICE_CALL(session->device, kernel_set, &kernel->device,
                       (enum cudaFuncAttribute)attribute, request->setting.value);
}

cudaError_t call_occupancy(struct session *session, const struct relay_request *request,
                           struct relay_answer *answer)
{
    const struct session_kernel *kernel = kernel_of(session, request);
    uint32_t threads = request->launch.block[0];
    if (!kernel || threads == 0 || threads > INT32_MAX / 2) {
        return kernel ? cudaErrorInvalidValue : cudaErrorInvalidDeviceFunction;
    }
    int blocks = 0;
    cudaError_t status = DEVICE_CALL(session->device, kernel_occupancy, &kernel->device,
                                     (int)threads, request->launch.shared_bytes, &blocks);
    answer->value = blocks;
    return status;
}

cudaError_t call_clusters(struct session *session, const struct relay_request *request,
                          struct relay_answer *answer)
{
    const struct session_kernel *kernel = kernel_of(session, request);
    if (!session->device->operations->kernel_clusters) {
        return session_lacks(session, "thread block clusters on the emulator");
    }
    if (!kernel) {
        return cudaErrorInvalidDeviceFunction;
    }
    int count = 0;
    cudaError_t status = DEVICE_CALL(session->device, kernel_clusters, &kernel->device,
                                     &request->launch, request->call == RELAY_CLUSTER_SIZE, &count);
    answer->value = count;
    return status;
}

static cudaError_t check_dimensions(struct session *session, const char *name,
                                    const struct launch_shape *shape)
{
    int most_threads = limit(session, cudaDevAttrMaxThreadsPerBlock);
    if (sides_volume(shape->block) > most_threads) {
        return session_refuse(session, cudaErrorInvalidConfiguration,
                              "The launch of %s failed: its block has %.0f threads, and the limit "
                              "is %d threads a block. Use smaller blocks, and more of them.",
                              name, sides_volume(shape->block), most_threads);
    }
    const struct {
        const char *what;
        const uint32_t *sides;
        enum cudaDeviceAttr first_limit;
    } parts[] = {{"grid", shape->grid, cudaDevAttrMaxGridDimX},
                 {"block", shape->block, cudaDevAttrMaxBlockDimX}};
    for (size_t part = 0; part < ARRAY_COUNT(parts); part++) {
        for (int axis = 0; axis < 3; axis++) {
            uint32_t side = parts[part].sides[axis];
            uint32_t most = limit(session, parts[part].first_limit + axis);
            if (side == 0 || side > most) {
                return session_refuse(
                    session, cudaErrorInvalidConfiguration,
                    "The launch of %s failed: its %s's %c is %u, and must be from 1 to %u.%s", name,
                    parts[part].what, "xyz"[axis], side, most,
                    side ? "" : " Round up when dividing, or skip a launch that has no work.");
            }
        }
    }
    return cudaSuccess;
}

static cudaError_t check_resources(struct session *session, const struct session_kernel *kernel,
                                   const struct launch_shape *shape)
{
    const struct kernel_info *info = &kernel->device.info;
    if (sides_volume(shape->block) > info->max_threads) {
        return session_refuse(session, cudaErrorInvalidValue,
                              "The launch of %s failed: its block has %.0f threads, but its "
                              "registers or __launch_bounds__ allow only %d.",
                              kernel->shown, sides_volume(shape->block), info->max_threads);
    }
    if (shape->shared_bytes > (uint32_t)kernel->shared_limit_bytes) {
        return session_refuse(session, cudaErrorInvalidValue,
                              "The launch of %s failed: it asks for %u bytes of dynamic shared "
                              "memory, and its limit is %d. cudaFuncSetAttribute with "
                              "cudaFuncAttributeMaxDynamicSharedMemorySize raises that to %d.",
                              kernel->shown, shape->shared_bytes, kernel->shared_limit_bytes,
                              limit(session, cudaDevAttrMaxSharedMemoryPerBlockOptin) -
                                  info->static_shared_bytes);
    }
    return cudaSuccess;
}

static cudaError_t check_groups(struct session *session, const struct session_kernel *kernel,
                                const struct launch_shape *shape)
{
    const uint32_t *cluster = shape->cluster;
    bool clustered = cluster[0] || cluster[1] || cluster[2];
    if (clustered && (!cluster[0] || !cluster[1] || !cluster[2] ||
                      sides_volume(cluster) > MAX_CLUSTER_BLOCKS || shape->grid[0] % cluster[0] ||
                      shape->grid[1] % cluster[1] || shape->grid[2] % cluster[2])) {
        return session_refuse(session, cudaErrorInvalidClusterSize,
                              "The launch of %s failed: a cluster has 1 to %d blocks, and each of "
                              "its sides divides the grid's.",
                              kernel->shown, MAX_CLUSTER_BLOCKS);
    }
    if (!shape->cooperative) {
        return cudaSuccess;
    }
    int resident = 0;
    DEVICE_CALL(session->device, kernel_occupancy, &kernel->device, (int)sides_volume(shape->block),
                shape->shared_bytes, &resident);
    resident *= limit(session, cudaDevAttrMultiProcessorCount);
    if (sides_volume(shape->grid) > resident) {
        return session_refuse(session, cudaErrorCooperativeLaunchTooLarge,
                              "The cooperative launch of %s failed: it has %.0f blocks, and this "
                              "device holds %d at once. Size the grid with "
                              "cudaOccupancyMaxActiveBlocksPerMultiprocessor.",
                              kernel->shown, sides_volume(shape->grid), resident);
    }
    return cudaSuccess;
}

cudaError_t call_launch(struct session *session, const struct relay_request *request,
                        struct relay_answer *answer)
{
    const struct session_kernel *kernel = kernel_of(session, request);
    if (!kernel || request->payload_bytes != kernel->device.info.parameter_bytes) {
        return session_refuse(session, cudaErrorInvalidDeviceFunction,
                              "A launch failed: what it names is not a kernel of this file.");
    }
    struct work work = {.kind = WORK_LAUNCH,
                        .launch = {&kernel->device, request->launch, session->payload}};
    cudaError_t status = lane_of_request(session, request, &work.lane);
    status = status ? status : check_dimensions(session, kernel->shown, &request->launch);
    status = status ? status : check_resources(session, kernel, &request->launch);
    status = status ? status : check_groups(session, kernel, &request->launch);
    if (status) {
        // No kernel runs in a rehearsal, so a shape that came from managed memory means nothing.
        if (meter_rehearses(session->meter) &&
            !session->memory.heaps[HEAP_HOST].pool.touched_bytes) {
            meter_see_refusal(session->meter);
        }
        return status;
    }
    if (session->device->info.emulated) {
        work.launch.regions = memory_map_regions(&session->memory, &work.launch.region_count);
    }
    timeline_add(session->timeline, &work);
    return cudaSuccess;
}
