// The formulas of problem.json. One that parses keeps its text, and reads only the names it lists.
#include "catalogue/formula.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

static const char *const names[] = {"N", "rows", NULL, "kernel_size", "i"};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    AUTO_FREE char *text = fuzz_text(data, bytes);
    AUTO_FREE struct formula *formula = NULL;
    struct error err = {0};
    if (!formula_parse(text, names, ARRAY_COUNT(names), &formula, &err)) {
        BUG_UNLESS(err.kind == ERROR_INVALID && err.message[0]);
        return 0;
    }
    BUG_UNLESS(strcmp(formula_text(formula), text) == 0);
    double values[] = {1e8, 0, 0, -3, 0.5};
    double first = formula_evaluate(formula, values);
    for (size_t i = 0; i < ARRAY_COUNT(values); i++) {
        values[i] = formula_names(formula) >> i & 1 ? values[i] : NAN;
    }
    double second = formula_evaluate(formula, values);
    BUG_UNLESS(first == second || (isnan(first) && isnan(second)));
    return 0;
}

void fuzz_make_seeds(void)
{
    fuzz_seed_text("min(31, rows) - 1");
    fuzz_seed_text("1e-6 + 1.6e-8 * sqrt(N)");
    fuzz_seed_text("floor((N + 2 * i - kernel_size) / rows) %% 7 + max(-1, ceil(log2(N)))");
    fuzz_seed_text("if(random(floor(i / rows)) < 0.5, uniform(-1, N), 0)");
    fuzz_seed_text("((((((((((((((((((((((((((((((1");
}
