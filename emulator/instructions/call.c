// call and ret. Each lane has its own stack, whose return addresses lie outside device memory.
// Arguments and results are copied between frames in local memory.
#include "emulator/instructions/call.h"

#define MAX_SAVED_BYTES (256 * KIB)

VECTOR_HANDLER(read_frame)
{
    SET_LANES(0, u64, warp->frame[lane]);
}

value emit_frame_address(struct decoder *d)
{
    value address = temporary(d, TYPE_u64);
    EMIT(d, read_frame, 1, address);
    return address;
}

static char *frame_of(const struct warp *warp, unsigned lane)
{
    return warp->local + lane * warp->grid->local_stride + warp->frame[lane];
}

static const struct call_site *site_of(const struct warp *warp, const struct instruction *in)
{
    return &warp->grid->program->call_sites.items[in->mode];
}

char *call_argument(const struct warp *warp, const struct instruction *in, unsigned lane,
                    uint32_t index)
{
    const struct program *program = warp->grid->program;
    return frame_of(warp, lane) + program->arguments.items[site_of(warp, in)->first + index].offset;
}

static bool fits_signature(const struct program *program, const struct call_site *site,
                           const struct emulator_kernel *function)
{
    bool fits = !function->is_entry && site->count == function->parameters.count &&
                site->has_result == function->has_result;
    for (uint32_t i = 0; fits && i < site->count; i++) {
        fits =
            program->arguments.items[site->first + i].bytes == function->parameters.items[i].bytes;
    }
    return fits;
}

// Appends a lane's share of a routine's registers to `saved`, or takes it back from `restored`.
static void move_registers(struct warp *warp, unsigned lane, const struct routine *routine,
                           struct buffer *saved, const char *restored)
{
    for (int class = 0; class < REGISTER_CLASSES; class ++) {
        size_t bytes = class == REGISTER_PREDICATE ? 4 : register_bytes(class) / LANES;
        for (uint32_t i = 0; i < routine->register_count[class]; i++) {
            uint32_t operand = routine->register_start[class] + i * register_bytes(class);
            char *place =
                warp->banks[0] + operand + (class == REGISTER_PREDICATE ? 0 : lane * bytes);
            if (saved) {
                buffer_append(saved, place, bytes);
                continue;
            }
            uint64_t old = 0;
            memcpy(&old, restored, bytes);
            restored += bytes;
            if (class == REGISTER_PREDICATE) {
                predicate_set(warp, operand, 1U << lane, old);
            } else {
                memcpy(place, &old, bytes);
            }
        }
    }
}

static uint32_t routine_called(struct warp *warp, const struct instruction *in, unsigned lane)
{
    const struct program *program = warp->grid->program;
    const struct emulator_module *module = warp->grid->module;
    uint64_t function = ((const uint64_t *)OPERAND(0))[lane] - FUNCTION_WINDOW;
    if (function >= module->functions.count || !program->routine_of[function] ||
        !fits_signature(program, site_of(warp, in), &module->functions.items[function])) {
        warp_fault(warp, in, lane, EMULATOR_ILLEGAL_ADDRESS,
                   "called through a pointer that leads to no device function of that type");
    }
    return program->routine_of[function] - 1;
}

static void call_in_lane(struct warp *warp, const struct instruction *in, unsigned lane,
                         uint32_t routine)
{
    const struct program *program = warp->grid->program;
    struct call_stack *stack = &warp->stacks[lane];
    struct call call = {in - program->code.items, routine, warp->frame[lane], 0};
    const struct routine *callee = &program->routines.items[call.routine];
    const struct routine *caller =
        &program->routines.items[stack->calls.count ? LIST_LAST(stack->calls)->routine : 0];
    uint32_t frame = align_up(call.caller_frame + caller->frame_bytes, callee->frame_alignment);
    if (frame + callee->frame_bytes > program->local_bytes ||
        stack->calls.count == MAX_CALL_DEPTH || stack->saved.bytes > MAX_SAVED_BYTES) {
        warp_fault(warp, in, lane, EMULATOR_TRAP, "overflowed its stack, %zu calls deep",
                   stack->calls.count);
    }
    for (size_t i = stack->calls.count; i-- > 0;) {
        if (stack->calls.items[i].routine == call.routine) {
            size_t before = stack->saved.bytes;
            move_registers(warp, lane, callee, &stack->saved, NULL);
            call.saved_bytes = stack->saved.bytes - before;
            break;
        }
    }
    const struct call_site *site = site_of(warp, in);
    for (uint32_t i = 0; i < site->count - site->has_result; i++) {
        struct emulator_parameter parameter = callee->function->parameters.items[i];
        memcpy(frame_of(warp, lane) + (frame - call.caller_frame) + parameter.offset,
               call_argument(warp, in, lane, i), parameter.bytes);
    }
    LIST_ADD(stack->calls, call);
    warp->frame[lane] = frame;
    warp->position[lane] = POSITION(stack->calls.count, callee->entry);
}

// The operand is the function's address, and `mode` is the call site.
HANDLER(run_call)
{
    if (!warp->stacks) {
        warp->stacks = memory_new(LANES, sizeof *warp->stacks);
    }
    const uint64_t *targets = OPERAND(0);
    unsigned first = __builtin_ctz(mask);
    uint32_t usual = routine_called(warp, in, first);
    FOR_LANES_IN (lane, mask) {
        call_in_lane(warp, in, lane,
                     targets[lane] == targets[first] ? usual : routine_called(warp, in, lane));
    }
}

HANDLER(run_return)
{
    const struct program *program = warp->grid->program;
    FOR_LANES_IN (lane, mask) {
        struct call_stack *stack = &warp->stacks[lane];
        struct call call = stack->calls.items[--stack->calls.count];
        const struct routine *routine = &program->routines.items[call.routine];
        const char *frame = frame_of(warp, lane);
        warp->frame[lane] = call.caller_frame;
        warp->position[lane] = POSITION(stack->calls.count, call.pc + 1);
        if (routine->function->has_result) {
            uint32_t index = routine->function->parameters.count - 1;
            struct emulator_parameter result = routine->function->parameters.items[index];
            memcpy(call_argument(warp, &program->code.items[call.pc], lane, index),
                   frame + result.offset, result.bytes);
        }
        if (call.saved_bytes) {
            stack->saved.bytes -= call.saved_bytes;
            move_registers(warp, lane, routine, NULL, stack->saved.data + stack->saved.bytes);
        }
    }
}

void decode_return(struct decoder *d)
{
    take(d, "uni");
    if (!d->body.routine) {
        decode_exit(d);
        return;
    }
    emit_list(d, run_return, 0, NULL, 0)->flow = FLOW_JUMP;
    LIST_LAST(d->body.drafts)->returns = true;
}

// Reads "(a, b)" into the program's arguments.
static void read_arguments(struct decoder *d)
{
    require(d, lexer_accept(&d->lexer, "("));
    while (!d->statement.failed && !next_is(d, ")")) {
        const struct symbol *symbol = symbol_find(&d->body, d->body.scope, lexer_next(&d->lexer));
        if (symbol && symbol->kind == SYMBOL_FRAME) {
            LIST_ADD(d->program->arguments, (struct emulator_parameter){symbol->at, symbol->count});
        } else {
            require(d, false);
        }
    }
    lexer_accept(&d->lexer, ")");
}

// Reads the arguments, and then the result at the bookmark.
static struct call_site read_site(struct decoder *d, struct lexer result)
{
    struct call_site site = {d->program->arguments.count, 0, slice_is(result.token, "(")};
    if (next_is(d, "(")) {
        read_arguments(d);
    }
    if (site.has_result) {
        struct lexer rest = d->lexer;
        size_t before = d->program->arguments.count;
        d->lexer = result;
        read_arguments(d);
        d->lexer = rest;
        require(d, d->program->arguments.count == before + 1);
    }
    site.count = d->program->arguments.count - site.first;
    return site;
}

// A pointer may lead to any function of the right type.
static void require_all_that_fit(struct decoder *d, const struct call_site *site)
{
    for (uint32_t i = 0; i < d->module->functions.count; i++) {
        const struct emulator_kernel *function = &d->module->functions.items[i];
        if (function->body && fits_signature(d->program, site, function)) {
            decoder_require(d, i);
        }
    }
}

static void decode_call(struct decoder *d)
{
    take(d, "uni");
    struct lexer result = d->lexer;
    if (next_is(d, "(")) {
        lexer_skip_past(&d->lexer, ")");
    }
    bool indirect = next_is_register(d, REGISTER_WIDE);
    struct slice name = d->lexer.token;
    value target = read_source(d, TYPE_u64);
    struct call_site site = read_site(d, result);
    handler *run = run_call;
    uint32_t index = 0;
    if (indirect) {
        require(d, has_operand(d));
        lexer_next(&d->lexer);
        require_all_that_fit(d, &site);
    } else if (names_get(&d->module->names, NAMES_OF_FUNCTIONS, name, &index) &&
               d->module->functions.items[index].body) {
        if (require(d, fits_signature(d->program, &site, &d->module->functions.items[index]))) {
            decoder_require(d, index);
        }
    } else {
        run = builtin_find(name, d->program, &site);
        d->statement.opcode = name;
    }
    struct instruction *in = EMIT(d, run, 0, target);
    in->flow = run == run_call ? FLOW_JUMP : FLOW_NEXT;
    in->mode = d->program->call_sites.count;
    LIST_ADD(d->program->call_sites, site);
}

const struct row call_rows[] = {
    {"call", .decode = decode_call},
    {"ret", .decode = decode_return},
    {0},
};
