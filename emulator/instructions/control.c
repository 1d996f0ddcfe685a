// Branches, barriers, and the instructions that stop or pause a thread.
#include "emulator/instructions/lanes.h"

void run_unsupported(HANDLER_PARAMETERS)
{
    const struct program *program = warp->grid->program;
    struct slice opcode = program->origins.items[in - program->code.items].opcode;
    warp_fault(warp, in, __builtin_ctz(mask), EMULATOR_UNSUPPORTED,
               "reached the PTX instruction %.*s, which the emulator lacks in this form",
               SLICE_ARGUMENTS(opcode));
}

static struct instruction *emit_branch(struct decoder *d, struct slice label)
{
    struct instruction *in = emit_list(d, NULL, 0, NULL, 0);
    in->flow = FLOW_BRANCH;
    in->mode = d->body.label_uses.count;
    LIST_ADD(d->body.label_uses, (struct label_use){label, d->body.scope});
    return in;
}

static void decode_bra(struct decoder *d)
{
    take(d, "uni");
    emit_branch(d, lexer_next(&d->lexer));
}

HANDLER(run_trap)
{
    warp_fault(warp, in, __builtin_ctz(mask), EMULATOR_TRAP, "executed a trap");
}

static void decode_trap(struct decoder *d)
{
    emit_list(d, run_trap, 0, NULL, 0);
    LIST_LAST(d->body.drafts)->returns = true;
}

HANDLER(find_case)
{
    const uint32_t *index = OPERAND(1);
    predicate_set(warp, in->operands[0], mask, LANES_WHERE(index[lane] == in->mode));
}

// Becomes a test and a branch for each label.
static void decode_brx(struct decoder *d)
{
    take(d, "uni");
    value index = read_source(d, TYPE_u32);
    lexer_accept(&d->lexer, ",");
    const struct symbol *list = symbol_find(&d->body, d->body.scope, lexer_next(&d->lexer));
    if (!list || list->kind != SYMBOL_TARGETS || !take(d, "idx") || d->statement.guarded) {
        require(d, false);
        return;
    }
    struct lexer labels = lexer_start(d->module->text + list->at);
    uint32_t number = 0;
    do {
        value chosen = temporary(d, TYPE_pred);
        EMIT(d, find_case, 1, chosen, index)->mode = number++;
        struct instruction *branch = emit_branch(d, lexer_next(&labels));
        branch->guarded = true;
        branch->guard = chosen;
    } while (lexer_accept(&labels, ","));
    decode_trap(d);
}

void decode_exit(struct decoder *d)
{
    emit_list(d, NULL, 0, NULL, 0)->flow = FLOW_EXIT;
    LIST_LAST(d->body.drafts)->returns = true;
}

static void decode_barrier(struct decoder *d)
{
    if (take(d, "warp")) {
        require(d, take(d, "sync"));
        emit_warp_meeting(d, read_source(d, TYPE_b32));
        return;
    }
    take(d, "cta");
    take(d, "aligned");
    int mode = take_one_of(d, "sync arrive red");
    require(d, mode >= 0);
    bool votes = mode == BARRIER_COUNT;
    value zero = constant(d, TYPE_u32, 0);
    value operands[] = {zero, zero, zero, zero};
    if (votes) {
        int vote = take_one_of(d, "popc and or");
        require(d, vote >= 0 && take(d, vote ? "pred" : "u32"));
        mode += vote;
        operands[BARRIER_RESULT] = read_result(d, vote ? TYPE_pred : TYPE_u32);
    }
    operands[BARRIER_NUMBER] = read_source(d, TYPE_u32);
    if (votes ? has_two_operands(d) : has_operand(d)) {
        operands[BARRIER_THREADS] = read_source(d, TYPE_u32);
    }
    if (votes) {
        operands[BARRIER_VOTE] = read_source(d, TYPE_pred);
    }
    struct instruction *in = emit_list(d, NULL, votes, operands, ARRAY_COUNT(operands));
    in->flow = FLOW_BARRIER;
    in->mode = mode;
}

HANDLER(run_sleep)
{
    warp_spin(warp);
}

static void decode_nanosleep(struct decoder *d)
{
    require(d, take(d, "u32"));
    read_source(d, TYPE_u32);
    emit_list(d, run_sleep, 0, NULL, 0);
}

// A launch starts only when the one before has ended, so there is nothing to wait for.
static void decode_griddepcontrol(struct decoder *d)
{
    require(d, take_one_of(d, "launch_dependents wait") >= 0);
}

// Registers are not scarce here.
static void decode_setmaxnreg(struct decoder *d)
{
    require(d, take_one_of(d, "inc dec") >= 0 && take(d, "sync") && take(d, "aligned") &&
                   take(d, "u32"));
    read_literal(d, 256);
}

const struct row control_rows[] = {
    {"bra", .decode = decode_bra},
    {"brx", .decode = decode_brx},
    {"exit", .decode = decode_exit},
    {"trap", .decode = decode_trap},
    {"brkpt", .decode = decode_trap},
    {"bar", .decode = decode_barrier},
    {"barrier", .decode = decode_barrier},
    {"nanosleep", .decode = decode_nanosleep},
    {"griddepcontrol", .decode = decode_griddepcontrol},
    {"setmaxnreg", .decode = decode_setmaxnreg},
    {0},
};
