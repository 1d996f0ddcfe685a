// Copy propagation. nvcc leaves many a mov and cvta for ptxas to remove, and so must we.
#include "emulator/decode/decoder.h"

struct definitions {
    uint32_t count;
    uint32_t last; // draft
    value same_as; // or 0
};

void copies_remove(struct body *body)
{
    AUTO_FREE struct definitions *of = memory_new(body->registers.count, sizeof *of);
    value *values = body->values.items;
    // No draft before this one runs twice.
    uint32_t first_target = UINT32_MAX;
    for (uint32_t i = 0; i < body->drafts.count; i++) {
        const struct draft *draft = &body->drafts.items[i];
        for (int k = 0; k < draft->result_count; k++) {
            struct definitions *result = &of[values[draft->in.all_operands + k] / 2];
            *result = (struct definitions){result->count + 1, i, 0};
        }
        if (draft->in.flow == FLOW_BRANCH && draft->in.mode < first_target) {
            first_target = draft->in.mode;
        }
    }
    for (uint32_t i = 0; i < body->drafts.count; i++) {
        struct draft *draft = &body->drafts.items[i];
        if (!draft->copies || of[values[draft->in.all_operands] / 2].count != 1) {
            continue;
        }
        value source = values[draft->in.all_operands + 1];
        struct definitions origin =
            source & OPERAND_CONSTANT ? (struct definitions){0} : of[source / 2];
        if ((source & OPERAND_CONSTANT) ||
            (origin.count == 1 && origin.last < first_target && origin.last < i)) {
            of[values[draft->in.all_operands] / 2].same_as =
                origin.same_as ? origin.same_as : source;
            draft->dropped = true;
        }
    }
    for (size_t i = 0; i < body->values.count; i++) {
        if (!(values[i] & OPERAND_CONSTANT) && of[values[i] / 2].same_as) {
            values[i] = of[values[i] / 2].same_as;
        }
    }
}
