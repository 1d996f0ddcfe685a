// What a rehearsal's box hands back. Whatever is taken from it is within the bounds that the
// answers to the runner rely on.
#include <string.h>

#include "base/error.h"
#include "judge/languages/triton/records.h"
#include "tests/fuzz/fuzz.h"

#define MOST_KERNELS 3

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    AUTO_BUFFER struct buffer text = {0};
    buffer_append(&text, data, bytes);
    AUTO_JSON cJSON *known = cJSON_Parse("{\"known\": {}}");
    CLEANUP(triton_kernels_free) struct triton_kernels kernels = {0};
    triton_kernels_read(&text, known, MOST_KERNELS, &kernels);
    BUG_UNLESS(kernels.count <= MOST_KERNELS);
    for (size_t i = 0; i < kernels.count; i++) {
        const char *name = kernels.items[i].name;
        BUG_UNLESS(*name && strlen(name) <= TRITON_NAME_BYTES && !strpbrk(name, "\"\\/ \n"));
        BUG_UNLESS(triton_metadata_fits(kernels.items[i].metadata) && !json_member(known, name));
        BUG_UNLESS(i == 0 || strcmp(name, kernels.items[i - 1].name) != 0);
    }
    return 0;
}

void fuzz_make_seeds(void)
{
    const char *kernel =
        "{\"name\": \"a\", \"ptx\": \".entry a\\n\\\",\", \"metadata\": {\"n\": 4}}\n";
    fuzz_seed_text("{\"started\": true}\n%s%s[1, 2\n{\"name\": \"known\", \"metadata\": {}}",
                   kernel, kernel);
    fuzz_seed_text("{\"name\": \"../b\", \"metadata\": {}}\n{\"name\": \"b\", \"metadata\": 1}\n"
                   "{\"name\": \"c\", \"metadata\": {\"error\": \"%0900d\"}}\n\\",
                   1);
}
