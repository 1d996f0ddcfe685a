// A batch's manifest. Once it has been checked, each entry can be read, and has a source or a file.
#include "cli/manifest.h"

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    static struct problem *problem;
    struct error err = {0};
    BUG_UNLESS(problem || catalogue_load_one(NULL, "vector-add", &problem, &err));
    const struct catalogue catalogue = {.problems = &problem, .count = 1};
    struct buffer text = {0};
    buffer_append(&text, data, bytes);
    AUTO_MANIFEST struct manifest manifest = {0};
    if (!manifest_parse(&text, &catalogue, &manifest, &err)) {
        BUG_UNLESS(err.message[0]);
        return 0;
    }
    size_t count = 0;
    for (size_t line = 0; line <= manifest.line_count + 1; line++) {
        AUTO_MANIFEST_ENTRY struct manifest_entry entry = {0};
        if (manifest_read(&manifest, line, &entry)) {
            BUG_UNLESS(entry.problem == problem && !entry.file != !entry.source);
            count++;
        }
    }
    BUG_UNLESS(count == manifest.entry_count);
    return 0;
}

void fuzz_make_seeds(void)
{
    fuzz_seed_text("{\"problem\": \"vector-add\", \"file\": \"a.cu\", \"id\": [1]}\n\n");
    fuzz_seed_text("{\"problem\": \"vector-add\", \"source\": \"\", \"sizes\": {\"N\": 5}}\r\n{}");
}
