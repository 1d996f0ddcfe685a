// The problem.json of an uploaded package, which the server loads and describes.
#include <stdlib.h>

#include "base/file.h"
#include "base/paths.h"
#include "catalogue/cost_cases.h"
#include "catalogue/scaffold.h"
#include "tests/fuzz/fuzz.h"
#include "tests/scratch.h"

static char *parent;

static void remove_parent(void)
{
    scratch_remove(&parent);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    struct error err = {0};
    if (!parent) {
        parent = scratch_new();
        BUG_UNLESS(scaffold_write(parent, "own", &err) && atexit(remove_parent) == 0);
    }
    AUTO_FREE char *folder = string_format("%s/own", parent);
    AUTO_FREE char *path = string_format("%s/problem.json", folder);
    AUTO_PROBLEM struct problem *problem = NULL;
    BUG_UNLESS(file_write(path, data, bytes, 0600, &err));
    if (!problem_load(folder, &problem, &err)) {
        BUG_UNLESS(err.message[0]);
        return 0;
    }
    AUTO_JSON cJSON *detail = problem_detail_json(problem);
    BUG_UNLESS(json_member(detail, "starter"));
    (void)!cost_cases_choose(problem, &(struct cost_cases){0});
    return 0;
}

void fuzz_make_seeds(void)
{
    static const char *const folders[] = {"problem-template", "problems/sum", "problems/conv2d",
                                          "problems/top-k", "problems/spmv-csr"};
    for (size_t i = 0; i < ARRAY_COUNT(folders); i++) {
        AUTO_FREE char *folder = path_of_shared(folders[i]);
        AUTO_FREE char *path = string_format("%s/problem.json", folder);
        AUTO_BUFFER struct buffer text = {0};
        struct error err;
        BUG_UNLESS(file_read(path, &text, &err));
        fuzz_seed(text.data, text.bytes);
    }
}
