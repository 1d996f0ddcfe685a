// bench_calls PROBLEM: prints the arguments of each case as a line of JSON, the ranked last.
#include <stdio.h>

#include "base/memory.h"
#include "catalogue/catalogue.h"
#include "judge/languages/triton/orders.h"

static bool print_calls(const char *slug, struct error *err)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    if (!catalogue_load_one(NULL, slug, &problem, err)) {
        return false;
    }
    for (size_t i = 0; i < problem->case_count; i++) {
        struct instance instance;
        if (!instance_draw(problem, &problem->cases[i], 1, &instance, err)) {
            return false;
        }
        AUTO_JSON cJSON *call = orders_for_call(problem, &instance, NULL, false, NULL);
        AUTO_FREE char *text = json_print(json_member(call, "arguments"));
        puts(text);
    }
    return true;
}

int main(int argc, char **argv)
{
    BUG_UNLESS(argc == 2);
    struct error err;
    if (!print_calls(argv[1], &err)) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    return 0;
}
