#include "judge/boxed/compiler/listing_steps.h"

#include <string.h>

#include "base/memory.h"
#include "judge/wire/compiler.h"

#define PTXAS "ptxas "

static char gather[] =
    "part() { head -c \"$1\"; printf '\\0'; }; echo >" COMPILER_BOX_LIBRARY "; {"
    " part 4M <resources;"
    " sed -n 's/.*" LISTING_FUNCTION_HEADING "//p' resources | c++filt -p | part 4M;"
    " part 16M <" COMPILER_BOX_STEM ".ptx;"
    " nvdisasm --print-code --print-line-info-inline " COMPILER_BOX_STEM ".cubin | part 32M;"
    " } 2>/dev/null >" COMPILER_BOX_STEM ".listing";

static void skip_what_is_not_needed(struct plan *plan)
{
    unsigned needed = 1U << (plan->count - 1);
    for (size_t i = plan->count; i-- > 0;) {
        if (needed & 1U << i) {
            needed |= plan->steps[i].after;
        } else {
            plan->steps[i].command = ":";
        }
    }
}

bool plan_for_listing(struct plan *plan, struct error *err)
{
    for (size_t i = 0; i < plan->count && i + 1 < PLAN_MAX_STEPS; i++) {
        char **command = &plan->steps[i].command;
        if (strncmp(*command, PTXAS, strlen(PTXAS)) == 0) {
            *command =
                string_format("{ " PTXAS "-v %s; } >resources 2>&1 || { cat resources; exit 1; }",
                              *command + strlen(PTXAS));
            plan->steps[i + 1] = (struct plan_step){.command = gather, .after = 1U << i};
            plan->count = i + 2;
            skip_what_is_not_needed(plan);
            return true;
        }
    }
    return error_set(err, ERROR_SYSTEM, "nvcc lists no step that runs ptxas");
}
