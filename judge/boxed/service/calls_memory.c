#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/address_space.h"
#include "base/memory.h"
#include "judge/boxed/service/calls.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static const struct region *region_at(struct session *session, uint64_t address)
{
    for (size_t i = 0; i < session->variable_count; i++) {
        if (address - session->variables[i].address < session->variables[i].bytes) {
            return &session->variables[i];
        }
    }
    return memory_map_find(&session->memory, address);
}

// `bytes` is not 0. A read may stray into the margins, as a kernel's may.
static cudaError_t check_access(struct session *session, const char *call, bool writes,
                                uint64_t address, uint64_t bytes)
{
    const char *verb = writes ? "writes to" : "reads from";
    const struct region *region = region_at(session, address);
    if (!region) {
        return session_refuse(session, cudaErrorInvalidValue, "%s %s %s.", call, verb,
                              !address ? "a null pointer"
                              : address_is_device(address) || address_is_host_shared(address)
                                  ? "memory that was freed or never allocated"
                                  : "a host pointer, where it needs one from cudaMalloc");
    }
    int64_t offset = (int64_t)(address - region->address);
    uint64_t slack = writes ? 0 : region->margin_bytes;
    uint64_t end = region->address + region->bytes + slack;
    if (address + slack < region->address || address > end || bytes > end - address) {
        return session_refuse(session, cudaErrorInvalidValue,
                              "%s %s %s out of bounds: %" PRIu64 " bytes at offset %" PRId64
                              ", where it has %" PRIu64 ". Sizes there are in bytes.",
                              call, verb, region->name, bytes, offset, region->bytes);
    }
    if (offset < 0 || (uint64_t)offset + bytes > region->bytes) {
        session_note(session, "%s reads a little outside %s.", call, region->name);
    }
    return cudaSuccess;
}

enum device_sides {
    WRITES_DEVICE = 1 << 0,
    READS_DEVICE = 1 << 1,
};

static cudaError_t check_rows(struct session *session, const char *call, bool writes,
                              const struct relay_memory *memory)
{
    uint64_t more = memory->rows.more;
    uint64_t pitch = writes ? memory->rows.to_pitch_bytes : memory->rows.from_pitch_bytes;
    if (more && (pitch < memory->bytes || pitch > INT32_MAX)) {
        return cudaErrorInvalidPitchValue;
    }
    return check_access(session, call, writes, writes ? memory->to : memory->from,
                        more * pitch + memory->bytes);
}

// Fills in `work`, which has its kind, from a request that is valid on the device's `sides`.
static cudaError_t plan_block(struct session *session, const struct relay_request *request,
                              enum device_sides sides, struct work *work)
{
    const struct relay_memory *memory = &request->memory;
    const char *call = work->kind == WORK_FILL ? "cudaMemset" : "cudaMemcpy";
    work->block = (__typeof__(work->block)){memory->to, memory->from, memory->bytes,
                                            memory->byte * 0x01010101U, memory->rows};
    cudaError_t status = lane_of_request(session, request, &work->lane);
    if (!status && !memory->bytes) {
        status = cudaErrorInvalidValue;
    }
    if (!status && (sides & WRITES_DEVICE)) {
        status = check_rows(session, call, true, memory);
    }
    if (!status && (sides & READS_DEVICE)) {
        status = check_rows(session, call, false, memory);
    }
    return status;
}

// Between two places on the device, even the synchronous calls return at once.
static cudaError_t add_block(struct session *session, const struct relay_request *request,
                             const struct work *work)
{
    timeline_add(session->timeline, work);
    if (request->memory.synchronous) {
        timeline_synchronize(session->timeline, 1U << work->lane,
                             address_is_host_shared(work->block.to) ||
                                 address_is_host_shared(work->block.from));
    }
    return cudaSuccess;
}

// Of the rows end to end. They have passed check_rows, so this cannot overflow.
static uint64_t packed_bytes(const struct work *work)
{
    return (work->block.rows.more + 1ULL) * work->block.bytes;
}

// Space in the transfer buffer that no queued copy still needs.
static char *claim_transfer(struct session *session, size_t bytes)
{
    size_t *used = &session->round.transfer_used_bytes;
    if (bytes > TRANSFER_BYTES - *used) {
        timeline_synchronize(session->timeline, ALL_LANES, true);
        *used = 0;
    }
    char *place = session->memory.transfer + *used;
    *used += round_up(bytes, BUFFER_ALIGNMENT);
    return place;
}

cudaError_t call_memory_info(struct session *session, const struct relay_request *request,
                             struct relay_answer *answer)
{
    const struct pool *pool = &session->memory.heaps[HEAP_DEVICE].pool;
    answer->value = pool->capacity_bytes - pool->live_bytes;
    answer->bytes = pool->capacity_bytes;
    return cudaSuccess;
}

cudaError_t call_allocate(struct session *session, const struct relay_request *request,
                          struct relay_answer *answer)
{
    enum heap_kind kind = request->memory.host ? HEAP_HOST : HEAP_DEVICE;
    uint64_t bytes = request->memory.bytes;
    answer->value = bytes ? memory_map_allocate(&session->memory, kind, bytes) : 0;
    if (answer->value || !bytes) {
        return cudaSuccess;
    }
    if (!session->round.out_of_memory) {
        session->round.out_of_memory = true;
        const struct pool *pool = &session->memory.heaps[kind].pool;
        session_send_event(CONTROL_OUT_OF_MEMORY,
                           "An allocation of %" PRIu64 " bytes of %s memory failed, with %" PRIu64
                           " in use. The limit is %llu MiB, in up to %d blocks. Allocate less, or "
                           "reuse a buffer.",
                           bytes, kind == HEAP_HOST ? "managed or pinned" : "device",
                           pool->live_bytes, pool->capacity_bytes / MIB, POOL_MAX_BLOCKS);
    }
    return cudaErrorMemoryAllocation;
}

cudaError_t call_free(struct session *session, const struct relay_request *request,
                      struct relay_answer *answer)
{
    uint64_t address = request->memory.to;
    if (!address) {
        return cudaSuccess;
    }
    // The block may be handed out again at once, so nothing may still be using it.
    timeline_synchronize(session->timeline, ALL_LANES, address_is_host_shared(address));
    if ((request->memory.host && !address_is_host_shared(address)) ||
        !memory_map_free(&session->memory, address)) {
        session_note(session,
                     "%s was given a pointer that your code did not allocate, or has "
                     "freed already. It returned cudaErrorInvalidValue.",
                     request->memory.host ? "cudaFreeHost" : "cudaFree");
        return cudaErrorInvalidValue;
    }
    return cudaSuccess;
}

cudaError_t call_copy(struct session *session, const struct relay_request *request,
                      struct relay_answer *answer)
{
    struct work work = {.kind = WORK_COPY};
    return plan_block(session, request, WRITES_DEVICE | READS_DEVICE, &work)
               ?: add_block(session, request, &work);
}

cudaError_t call_fill(struct session *session, const struct relay_request *request,
                      struct relay_answer *answer)
{
    struct work work = {.kind = WORK_FILL};
    return plan_block(session, request, WRITES_DEVICE, &work) ?: add_block(session, request, &work);
}

cudaError_t call_upload(struct session *session, const struct relay_request *request,
                        struct relay_answer *answer)
{
    struct work work = {.kind = WORK_COPY};
    size_t bytes = request->payload_bytes;
    cudaError_t status = plan_block(session, request, WRITES_DEVICE, &work);
    if (status || packed_bytes(&work) != bytes) {
        return status ?: cudaErrorInvalidValue;
    }
    work.block.from = (uintptr_t)memcpy(claim_transfer(session, bytes), session->payload, bytes);
    work.block.rows.from_pitch_bytes = work.block.bytes;
    return add_block(session, request, &work);
}

cudaError_t call_download(struct session *session, const struct relay_request *request,
                          struct relay_answer *answer)
{
    struct work work = {.kind = WORK_COPY};
    cudaError_t status = plan_block(session, request, READS_DEVICE, &work);
    if (status || packed_bytes(&work) > RELAY_PAYLOAD_BYTES) {
        return status ?: cudaErrorInvalidValue;
    }
    char *staged = claim_transfer(session, packed_bytes(&work));
    work.block.to = (uintptr_t)staged;
    work.block.rows.to_pitch_bytes = work.block.bytes;
    timeline_add(session->timeline, &work);
    timeline_synchronize(session->timeline, 1U << work.lane, true);
    memcpy(session->mailbox->payload, staged, packed_bytes(&work));
    session->round.transfer_used_bytes = (size_t)(staged - session->memory.transfer);
    return cudaSuccess;
}

cudaError_t call_variable_find(struct session *session, const struct relay_request *request,
                               struct relay_answer *answer)
{
    struct region variable = {0};
    if (!modules_find_variable(session, session->payload, &variable)) {
        return cudaErrorInvalidSymbol;
    }
    if (variable.bytes && !region_at(session, variable.address)) {
        snprintf(variable.name, sizeof variable.name, "%s", session->payload);
        session->variables =
            memory_resize(session->variables, session->variable_count + 1, sizeof variable);
        session->variables[session->variable_count++] = variable;
    }
    answer->value = variable.address;
    answer->bytes = variable.bytes;
    return cudaSuccess;
}

// Like the reset of other variables, this is no work of the round's, so it bypasses the timeline.
// The compiler's ptx_managed.h has the other half.
cudaError_t call_variable_share(struct session *session, const struct relay_request *request,
                                struct relay_answer *answer)
{
    struct device *device = session->device;
    AUTO_FREE char *name = string_format("%s" MANAGED_POINTER_SUFFIX, session->payload);
    struct region first = {0};
    struct region pointer = {0};
    if (!modules_find_variable(session, session->payload, &first) ||
        !modules_find_variable(session, name, &pointer) || pointer.bytes != sizeof answer->value ||
        !first.bytes) {
        return cudaErrorInvalidSymbol;
    }
    answer->bytes = first.bytes;
    cudaError_t status = call_allocate(
        session, &(struct relay_request){.memory = {.bytes = first.bytes, .host = true}}, answer);
    if (status) {
        return status;
    }
    char *staged = memcpy(claim_transfer(session, pointer.bytes), &answer->value, pointer.bytes);
    DEVICE_CALL(device, copy, answer->value, first.address, first.bytes, NULL);
    DEVICE_CALL(device, copy, pointer.address, (uintptr_t)staged, pointer.bytes, NULL);
    DEVICE_CALL(device, stream_done, NULL, true);
    return cudaSuccess;
}
