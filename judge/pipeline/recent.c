#include "judge/pipeline/recent.h"

#include <sodium.h>
#include <string.h>

#define LARGEST_BYTES (4 * MIB)

// A judge has one toolchain and one device, and a submission has no headers.
static void make_key(const struct compile_request *request, struct recent_build *build)
{
    AUTO_BUFFER struct buffer inputs = {0};
    buffer_printf(&inputs, "%d %d %s%c", request->fast_math, request->debug, request->entry, '\0');
    buffer_append(&inputs, request->source, request->source_bytes);
    crypto_generichash(build->key, sizeof build->key, (const unsigned char *)inputs.data,
                       inputs.bytes, NULL, 0);
}

static struct compilation copy_of(const struct compilation *original)
{
    struct compilation copy = {.outcome = original->outcome};
    buffer_append(&copy.library, original->library.data, original->library.bytes);
    buffer_append(&copy.device_code, original->device_code.data, original->device_code.bytes);
    buffer_append(&copy.output, original->output.data, original->output.bytes);
    return copy;
}

bool recent_find(const struct recent_builds *recent, const struct compile_request *request,
                 struct compilation *compilation)
{
    struct recent_build wanted;
    make_key(request, &wanted);
    for (size_t i = 0; i < RECENT_BUILDS && i < recent->stored; i++) {
        if (memcmp(recent->builds[i].key, wanted.key, sizeof wanted.key) == 0) {
            *compilation = copy_of(&recent->builds[i].compilation);
            return true;
        }
    }
    return false;
}

void recent_store(struct recent_builds *recent, const struct compile_request *request,
                  const struct compilation *compilation)
{
    if (compilation->library.bytes + compilation->device_code.bytes <= LARGEST_BYTES) {
        struct recent_build *oldest = &recent->builds[recent->stored++ % RECENT_BUILDS];
        compilation_free(&oldest->compilation);
        make_key(request, oldest);
        oldest->compilation = copy_of(compilation);
    }
}

void recent_free(struct recent_builds *recent)
{
    for (size_t i = 0; i < RECENT_BUILDS; i++) {
        compilation_free(&recent->builds[i].compilation);
    }
}
