// ptxas joins neighbouring accesses to shared memory into one of 64 or 128 bits, where it knows the
// address to be aligned. This finds the neighbours; watch.c sees whether the alignment holds.
#include <stdlib.h>

#include "emulator/analysis/watch.h"

// How far ahead a neighbour is looked for, in instructions.
#define REACH 1024

static bool is_alike(const struct instruction *a, const struct instruction *b)
{
    return a->access == b->access && a->space == b->space && a->bytes == b->bytes &&
           a->count == b->count && access_base(a) == access_base(b) && a->guarded == b->guarded &&
           (!a->guarded || (a->guard == b->guard && a->guard_negated == b->guard_negated));
}

static bool overwrites(const struct instruction *in, uint32_t operand)
{
    int results = in->access == ACCESS_LOAD ? in->count : in->access != ACCESS_STORE;
    for (int i = 0; i < results; i++) {
        if (in->operands[i] == operand) {
            return !(operand & OPERAND_CONSTANT);
        }
    }
    return false;
}

// Whether `leader` cannot be moved across `in`.
static bool separates(const struct instruction *leader, const struct instruction *in)
{
    bool may_be_shared = in->space == SPACE_SHARED || in->space == SPACE_GENERIC;
    return in->flow != FLOW_NEXT || (in->access && in->access != leader->access && may_be_shared) ||
           overwrites(in, access_base(leader));
}

static struct followers followers_of(const struct program *program, const bool *is_target,
                                     uint32_t pc)
{
    const struct instruction *code = program->code.items;
    const struct instruction *leader = &code[pc];
    uint32_t first = pc;
    while (first && pc - first < REACH && !is_target[first] &&
           !separates(leader, &code[first - 1])) {
        first--;
    }
    struct followers followers = {0};
    uint32_t found = 0;
    uint64_t bytes = (uint64_t)leader->bytes * leader->count;
    for (uint32_t i = first; i < program->code.count && i < pc + REACH; i++) {
        if (i > first && is_target[i]) {
            break;
        }
        uint64_t distance = (uint64_t)code[i].offset - (uint64_t)leader->offset;
        if (is_alike(leader, &code[i]) && distance && distance < MERGED_MAX_BYTES &&
            distance % bytes == 0) {
            followers.pcs[distance / bytes - 1] = i;
            found |= 1U << (distance / bytes - 1);
        }
        if (separates(leader, &code[i])) {
            break;
        }
    }
    followers.count = __builtin_ctz(~found);
    return followers;
}

void merging_find(const struct program *program, struct followers *followers)
{
    const struct instruction *code = program->code.items;
    AUTO_FREE bool *is_target = memory_new(program->code.count, sizeof *is_target);
    for (size_t pc = 0; pc < program->code.count; pc++) {
        if (code[pc].flow == FLOW_BRANCH) {
            is_target[code[pc].mode] = true;
        }
    }
    for (size_t pc = 0; pc < program->code.count; pc++) {
        if (code[pc].space == SPACE_SHARED &&
            (code[pc].access == ACCESS_LOAD || code[pc].access == ACCESS_STORE)) {
            followers[pc] = followers_of(program, is_target, pc);
        }
    }
}
