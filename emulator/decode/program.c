// Decodes a kernel and each function that it can reach, and joins them into one program.
#include <stdlib.h>

#include "emulator/decode/decoder.h"

#define MAX_REGISTER_BYTES (8 * MIB)

// The room for the frames of a recursion. A GPU gives a thread 1 KiB unless asked for more.
#define RECURSION_BYTES (16 * KIB)
#define VECTOR_ALIGNMENT 64

void decoder_require(struct decoder *d, uint32_t function)
{
    struct program *program = d->program;
    if (!program->routine_of[function]) {
        LIST_ADD(program->routines,
                 (struct routine){.function = &d->module->functions.items[function]});
        program->routine_of[function] = program->routines.count;
    }
    // A cycle of calls must hold one that goes back in this order.
    d->may_recurse |= program->routine_of[function] - 1 <= d->body.routine && d->body.scopes.count;
}

uint32_t decoder_place_shared(struct decoder *d, const struct declaration *declared)
{
    uint64_t address =
        align_up(RESERVED_SHARED_BYTES + d->program->shared_bytes, declared->alignment);
    uint64_t total = address + declared->bytes - RESERVED_SHARED_BYTES;
    if (total > MAX_SHARED_BYTES) {
        return 0;
    }
    d->program->shared_bytes = total;
    return address;
}

static void append_body(struct decoder *d)
{
    struct program *program = d->program;
    uint32_t entry = program->code.count;
    decoder_routine(d)->entry = entry;
    for (size_t i = 0; i < d->body.drafts.count; i++) {
        const struct draft *draft = &d->body.drafts.items[i];
        struct instruction in = draft->in;
        in.all_operands = program->operands.count;
        for (int k = 0; k < draft->operand_count; k++) {
            value operand = d->body.values.items[draft->in.all_operands + k];
            LIST_ADD(program->operands, operand);
            if (k < INLINE_OPERANDS) {
                in.operands[k] = operand;
            }
        }
        in.mode += in.flow == FLOW_BRANCH ? entry : 0;
        in.plain = !in.guarded && in.flow == FLOW_NEXT;
        LIST_ADD(program->code, in);
        LIST_ADD(program->origins, (struct origin){draft->origin.opcode, draft->origin.line,
                                                   draft->operand_count, draft->result_count});
    }
}

static bool decode_routine(struct decoder *d, struct error *err)
{
    if (decoder_routine(d)->function->needs_clusters) {
        return error_set(err, ERROR_UNSUPPORTED, "the emulator lacks clusters of blocks");
    }
    if (!body_read(d, err)) {
        return false;
    }
    copies_remove(&d->body);
    flow_arrange(&d->body);
    slots_assign(d);
    append_body(d);
    if (d->program->code.count > MAX_INSTRUCTIONS ||
        d->program->register_bytes > MAX_REGISTER_BYTES) {
        return error_set(err, ERROR_UNSUPPORTED, "it is too large for the emulator");
    }
    return true;
}

static void lay_out_memory(struct decoder *d)
{
    struct program *program = d->program;
    uint64_t local_bytes = d->may_recurse ? RECURSION_BYTES : 0;
    for (size_t i = 0; i < program->routines.count; i++) {
        const struct routine *routine = &program->routines.items[i];
        local_bytes += routine->frame_bytes + (i ? routine->frame_alignment : 0);
    }
    program->local_bytes = local_bytes < MAX_LOCAL_BYTES ? local_bytes : MAX_LOCAL_BYTES;
    program->dynamic_shared_start =
        align_up(RESERVED_SHARED_BYTES + program->shared_bytes, d->dynamic_shared_alignment);
    constant_fill(d, d->dynamic_shared[0], TYPE_u32, program->dynamic_shared_start);
    constant_fill(d, d->dynamic_shared[1], TYPE_u64, program->dynamic_shared_start);
    program->constants = aligned_alloc(VECTOR_ALIGNMENT, d->constants.bytes);
    BUG_UNLESS(program->constants);
    memcpy(program->constants, d->constants.data, d->constants.bytes);
}

const struct program *program_of(struct emulator_kernel *kernel)
{
    if (kernel->program) {
        return kernel->program;
    }
    struct emulator_module *module = kernel->module;
    struct program *program = kernel->program = memory_new(1, sizeof *program);
    program->routine_of = memory_new(module->functions.count, sizeof *program->routine_of);
    AUTO_FREE uint32_t *shared_address_of = memory_new(module->variables.count, sizeof(uint32_t));
    struct decoder d = {.module = module,
                        .program = program,
                        .shared_address_of = shared_address_of,
                        .dynamic_shared_alignment = 16};
    d.dynamic_shared[0] = constant_reserve(&d, TYPE_u32);
    d.dynamic_shared[1] = constant_reserve(&d, TYPE_u64);
    decoder_require(&d, kernel - module->functions.items);
    for (uint32_t i = 0; i < program->routines.count && !program->failure; i++) {
        struct error err;
        d.body = (struct body){.routine = i};
        if (!decode_routine(&d, &err)) {
            program->failure = string_copy(err.message);
        }
        body_free(&d.body);
    }
    lay_out_memory(&d);
    buffer_free(&d.constants);
    return program;
}

void program_free(struct program *program)
{
    if (!program) {
        return;
    }
    free(program->failure);
    free(program->code.items);
    free(program->origins.items);
    free(program->operands.items);
    free(program->routines.items);
    free(program->routine_of);
    free(program->call_sites.items);
    free(program->arguments.items);
    free(program->constants);
    free(program);
}
