// The calls that set up the device itself: its limits, texture objects and tensor maps; and
// those of a baseline to cuBLAS.
#include <inttypes.h>
#include <string.h>

#include "judge/boxed/service/calls.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

// Each thread that the GPU can hold gets the stack, so a little of it is a great deal of memory.
// Pending launches are a count. The depth of syncs has no row: kernels can no longer sync.
static const uint64_t most_bytes[SESSION_LIMIT_COUNT] = {
    [cudaLimitStackSize] = 16 * KIB,
    [cudaLimitPrintfFifoSize] = 64 * MIB,
    [cudaLimitMallocHeapSize] = 1 * GIB,
    [cudaLimitDevRuntimePendingLaunchCount] = 128 * KIB,
};
static const uint64_t default_bytes[SESSION_LIMIT_COUNT] = {
    [cudaLimitStackSize] = 1 * KIB,
    [cudaLimitPrintfFifoSize] = 1 * MIB,
    [cudaLimitMallocHeapSize] = 8 * MIB,
    [cudaLimitDevRuntimePendingLaunchCount] = 2 * KIB,
};

cudaError_t call_limit_get(struct session *session, const struct relay_request *request,
                           struct relay_answer *answer)
{
    uint32_t kind = request->limit.kind;
    if (kind >= SESSION_LIMIT_COUNT || !most_bytes[kind]) {
        return cudaErrorUnsupportedLimit;
    }
    answer->value = session->round.limits_bytes[kind] ?: default_bytes[kind];
    return cudaSuccess;
}

// A GPU refuses some of these once a kernel has run, so its limits only ever rise: every round
// after the first then finds them in place.
cudaError_t call_limit_set(struct session *session, const struct relay_request *request,
                           struct relay_answer *answer)
{
    uint32_t kind = request->limit.kind;
    uint64_t bytes = request->limit.bytes;
    if (kind >= SESSION_LIMIT_COUNT) {
        return session_lacks(
            session, kind == cudaLimitPersistingL2CacheSize
                         ? "L2 persistence, which would outlast a round"
                         : "device limits other than the stack, printf, heap and pending launches");
    }
    if (!most_bytes[kind]) {
        return cudaErrorUnsupportedLimit;
    }
    if (bytes > most_bytes[kind]) {
        session_note(session, "cudaDeviceSetLimit failed: that limit is at most %" PRIu64 " here.",
                     most_bytes[kind]);
        return cudaErrorInvalidValue;
    }
    if (bytes > (session->limits_granted_bytes[kind] ?: default_bytes[kind])) {
        cudaError_t status = DEVICE_CALL(session->device, limit_set, kind, bytes);
        if (status != cudaSuccess) {
            return status;
        }
        session->limits_granted_bytes[kind] = bytes;
    }
    session->round.limits_bytes[kind] = bytes;
    return cudaSuccess;
}

void textures_forget(struct session *session)
{
    while (session->texture_count) {
        DEVICE_CALL(session->device, texture_free, session->textures[--session->texture_count]);
    }
}

// A view lets a kernel reach nothing that a pointer would not, so only its form needs checking.
cudaError_t call_texture_create(struct session *session, const struct relay_request *request,
                                struct relay_answer *answer)
{
    struct texture_view view;
    if (request->payload_bytes != sizeof view) {
        return cudaErrorInvalidValue;
    }
    if (session->texture_count == SESSION_MAX_TEXTURES) {
        return session_refuse(session, cudaErrorMemoryAllocation,
                              "Your code makes more than %d texture objects.",
                              SESSION_MAX_TEXTURES);
    }
    memcpy(&view, session->payload, sizeof view);
    cudaError_t status = DEVICE_CALL(session->device, texture_new, &view, &answer->value);
    if (status != cudaSuccess) {
        return session_refuse(session, status,
                              "cudaCreateTextureObject failed. Check the channel format, and that "
                              "the address is a multiple of 512 bytes and the pitch of 32.");
    }
    session->textures[session->texture_count++] = answer->value;
    return cudaSuccess;
}

cudaError_t call_tensor_map(struct session *session, const struct relay_request *request,
                            struct relay_answer *answer)
{
    struct tensor_view view;
    if (!session->device->operations->tensor_map_encode) {
        return session_lacks(session, "tensor maps (cuTensorMapEncodeTiled) on the emulator");
    }
    memcpy(&view, session->payload, sizeof view);
    if (request->payload_bytes != sizeof view || view.rank < 1 || view.rank > TENSOR_MAX_RANK) {
        return cudaErrorInvalidValue;
    }
    cudaError_t status =
        DEVICE_CALL(session->device, tensor_map_encode, &view, session->mailbox->payload);
    if (status != cudaSuccess) {
        session_note(session, "cuTensorMapEncodeTiled failed. It needs Hopper or later, an address "
                              "and strides that are multiples of 16 bytes, and a box of at most "
                              "256 a side.");
    }
    return status;
}

// Only a package's own code gets past the first check, and cuBLAS checks the rest.
cudaError_t call_blas(struct session *session, const struct relay_request *request,
                      struct relay_answer *answer)
{
    struct work work = {.kind = WORK_BLAS};
    if (!session->serves_blas) {
        return session_lacks(session, "cuBLAS, or any other closed library");
    }
    memcpy(&work.blas, session->payload, sizeof work.blas);
    timeline_add(session->timeline, &work);
    return cudaSuccess;
}
