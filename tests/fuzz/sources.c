// A source's #include and nvcc-options lines. The input is the source, and also its header a.h.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/origins.h"
#include "protocol/nvcc_options.h"
#include "tests/fuzz/fuzz.h"

static char folder[] = "/tmp/warpjudge-sources-XXXXXX";
static char header[sizeof folder + sizeof "/a.h"];

static void remove_folder(void)
{
    unlink(header);
    rmdir(folder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    struct error err = {0};
    AUTO_WORDS struct words options = {0};
    bool read = nvcc_options_read((const char *)data, bytes, &options, &(int){0}, &err);
    BUG_UNLESS(read || !options.count);
    for (size_t i = 0; i < options.count; i++) {
        const char *option = options.items[i];
        BUG_UNLESS(!option[strspn(option, "abcdefghijklmnopqrstuvwxyz0123456789-_=+")]);
    }

    if (!*header) {
        BUG_UNLESS(mkdtemp(folder) && atexit(remove_folder) == 0);
        snprintf(header, sizeof header, "%s/a.h", folder);
    }
    BUG_UNLESS(file_write(header, (const char *)data, bytes, 0600, &err));
    AUTO_JOINED_SOURCE struct joined_source source = {0};
    AUTO_FREE char *path = string_format("%s/main.cu", folder);
    buffer_append(&source.text, data, bytes);
    if (!headers_join(path, (const char *const[]){NULL}, &source, &err) || !source.paths.count) {
        return 0;
    }
    size_t lines = 0;
    for (size_t i = 0; i < source.text.bytes; i++) {
        lines += source.text.data[i] == '\n';
    }
    BUG_UNLESS(lines * sizeof(struct origin) == source.origins.bytes);
    AUTO_JSON cJSON *result = cJSON_CreateObject();
    json_add_bytes(result, "message", (const char *)data, bytes);
    origins_restore_json(&source, result);
    return 0;
}

void fuzz_make_seeds(void)
{
    fuzz_seed_text(
        "#pragma once\n#if A\n#include \"a.h\" /* line 2 and 3\n*/\n#endif\nR\"x()x\" 1'0");
    fuzz_seed_text("#ifndef A\n#define A\n/**/ #include \"a.h\"\n#endif // solution.cu(2) \\\n");
    fuzz_seed_text("// nvcc-options: --use_fast_math -maxrregcount 64 --std=c++20\n");
}
