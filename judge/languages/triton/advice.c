#include "judge/languages/triton/advice.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define COALESCE "let the offsets rise by 1 along one axis of the block, and make that axis long"

static const char *const remedies[ADVICE_COUNT] = {
    [ADVICE_UNCOALESCED] = COALESCE,
    [ADVICE_UNCOALESCED_LOADS] = COALESCE,
    [ADVICE_UNCOALESCED_STORES] = COALESCE,
    [ADVICE_BANK_CONFLICTS] = "Triton chose that layout, so try another block shape or num_warps",
    [ADVICE_DIVERGENCE] = "give each program a block with at least an element for each thread",
    [ADVICE_LOW_OCCUPANCY] = "try other block sizes, num_warps and num_stages",
    [ADVICE_SPILLS] = "use a smaller block, or more warps for it",
    [ADVICE_NO_TENSOR_CORES] = "multiply tiles with tl.dot",
};

// A piece of advice is a finding, a colon and a remedy.
static void reword(struct advice_list *advice)
{
    FOR_ITEMS (piece, advice) {
        const char *colon = strrchr(piece->text, ':');
        if (colon && remedies[piece->kind]) {
            AUTO_FREE char *old = (char *)piece->text;
            piece->text =
                string_format("%.*s: %s.", (int)(colon - old), old, remedies[piece->kind]);
        }
    }
}

static void note_rounding(const struct triton_program *program, struct text_list *notes)
{
    const cJSON *kernel;
    cJSON_ArrayForEach (kernel, program->kernels) {
        if (json_bool_or(kernel, "rounds_to_tf32", false)) {
            notes_add(notes,
                      "tl.dot rounds float32 inputs to TF32, which keeps about three digits. "
                      "Where the tolerance needs more, give it input_precision=\"ieee\".");
        }
    }
}

void triton_advise(const struct triton_program *program, struct result *result)
{
    reword(&result->advice);
    if (program && result->verdict == VERDICT_WRONG_ANSWER) {
        note_rounding(program, &result->notes);
    }
}
