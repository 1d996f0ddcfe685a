#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "tests/fuzz/fuzz.h"

static int seeds;

char *fuzz_text(const uint8_t *data, size_t bytes)
{
    return strndup(bytes ? (const char *)data : "", bytes);
}

void fuzz_seed_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = string_vformat(format, arguments);
    va_end(arguments);
    fuzz_seed(text, strlen(text));
}

#ifdef WITH_LIBFUZZER

int LLVMFuzzerInitialize(int *argc, char ***argv);

void fuzz_seed(const void *data, size_t bytes)
{
    AUTO_FREE char *path = string_format("%s/seed-%d", getenv("WARPJUDGE_CORPUS"), seeds++);
    struct error err;
    BUG_UNLESS(file_write(path, data, bytes, 0644, &err));
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    if (getenv("WARPJUDGE_CORPUS")) {
        fuzz_make_seeds();
    }
    return 0;
}

#else

void fuzz_seed(const void *data, size_t bytes)
{
    seeds++;
    LLVMFuzzerTestOneInput(data, bytes);
}

int main(void)
{
    fuzz_make_seeds();
    glob_t finds = {0};
    glob("tests/fuzz/finds/" TARGET_NAME "/*", 0, NULL, &finds);
    for (size_t i = 0; i < finds.gl_pathc; i++) {
        AUTO_BUFFER struct buffer input = {0};
        struct error err;
        BUG_UNLESS(file_read(finds.gl_pathv[i], &input, &err));
        LLVMFuzzerTestOneInput((const uint8_t *)buffer_text(&input), input.bytes);
    }
    printf("%d seeds and %zu finds passed\n", seeds, finds.gl_pathc);
    globfree(&finds);
    return seeds == 0;
}

#endif
