#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "judge/address_space.h"
#include "judge/executor/calls.h"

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

static void add_copy(struct session *session, int lane, uint64_t to, uint64_t from, uint64_t bytes)
{
    timeline_add(session->timeline,
                 &(struct work){.kind = WORK_COPY, .lane = lane, .block = {to, from, bytes}});
}

// Between two places on the device, even the synchronous calls return at once.
static cudaError_t finish_as_asked(struct session *session, const struct relay_memory *memory,
                                   int lane)
{
    if (memory->synchronous) {
        timeline_synchronize(session->timeline, 1U << lane,
                             address_is_host_shared(memory->to) ||
                                 address_is_host_shared(memory->from));
    }
    return cudaSuccess;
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
    const struct relay_memory *memory = &request->memory;
    int lane = 0;
    cudaError_t status = lane_of_request(session, request, &lane);
    if (status || !memory->bytes) {
        return status;
    }
    status = check_access(session, "cudaMemcpy", true, memory->to, memory->bytes);
    status =
        status ? status : check_access(session, "cudaMemcpy", false, memory->from, memory->bytes);
    if (status) {
        return status;
    }
    add_copy(session, lane, memory->to, memory->from, memory->bytes);
    return finish_as_asked(session, memory, lane);
}

cudaError_t call_upload(struct session *session, const struct relay_request *request,
                        struct relay_answer *answer)
{
    size_t bytes = request->payload_bytes;
    int lane = 0;
    cudaError_t status = lane_of_request(session, request, &lane);
    if (status || !bytes) {
        return status;
    }
    status = check_access(session, "cudaMemcpy", true, request->memory.to, bytes);
    if (status) {
        return status;
    }
    char *staged = memcpy(claim_transfer(session, bytes), session->payload, bytes);
    add_copy(session, lane, request->memory.to, (uintptr_t)staged, bytes);
    return finish_as_asked(session, &request->memory, lane);
}

cudaError_t call_download(struct session *session, const struct relay_request *request,
                          struct relay_answer *answer)
{
    size_t bytes = request->memory.bytes;
    int lane = 0;
    cudaError_t status = lane_of_request(session, request, &lane);
    if (status || !bytes || bytes > RELAY_PAYLOAD_BYTES) {
        return status ? status : cudaErrorInvalidValue;
    }
    status = check_access(session, "cudaMemcpy", false, request->memory.from, bytes);
    if (status) {
        return status;
    }
    char *staged = claim_transfer(session, bytes);
    add_copy(session, lane, (uintptr_t)staged, request->memory.from, bytes);
    timeline_synchronize(session->timeline, 1U << lane, true);
    memcpy(session->mailbox->payload, staged, bytes);
    session->round.transfer_used_bytes = (size_t)(staged - session->memory.transfer);
    return cudaSuccess;
}

cudaError_t call_fill(struct session *session, const struct relay_request *request,
                      struct relay_answer *answer)
{
    const struct relay_memory *memory = &request->memory;
    int lane = 0;
    cudaError_t status = lane_of_request(session, request, &lane);
    if (status || !memory->bytes) {
        return status;
    }
    status = check_access(session, "cudaMemset", true, memory->to, memory->bytes);
    if (status) {
        return status;
    }
    timeline_add(session->timeline, &(struct work){.kind = WORK_FILL,
                                                   .lane = lane,
                                                   .block = {.to = memory->to,
                                                             .bytes = memory->bytes,
                                                             .word = memory->byte * 0x01010101U}});
    return finish_as_asked(session, memory, lane);
}

cudaError_t call_variable_find(struct session *session, const struct relay_request *request,
                               struct relay_answer *answer)
{
    struct region variable = {0};
    if (!DEVICE_CALL(session->device, variable_find, session->module, session->payload,
                     &variable.address, &variable.bytes)) {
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
