#include "judge/languages/cuda/recent_builds.h"

#include <poll.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "judge/languages/languages.h"

#define WAIT_POLL_MS 2
// So that the list stays short however small the builds are.
#define ENTRY_BYTES (16 * KIB)

struct recent_build {
    unsigned char key[32];
    bool finished;
    struct compilation compilation;
    struct recent_build *older;
};

// A worker has one toolchain and one device.
static void make_key(const struct compile_request *request, struct recent_build *build)
{
    AUTO_BUFFER struct buffer inputs = {0};
    buffer_printf(&inputs, "%d %d %d %d %s%c", request->device_code, request->fast_math,
                  request->debug, request->forbids_cub_and_thrust, request->entry, '\0');
    buffer_append(&inputs, request->source, request->source_bytes);
    crypto_generichash(build->key, sizeof build->key, (const unsigned char *)inputs.data,
                       inputs.bytes, NULL, 0);
}

static struct compilation copy_of(const struct compilation *original)
{
    struct compilation copy = {.outcome = original->outcome};
    buffer_append(&copy.library, buffer_text(&original->library), original->library.bytes);
    buffer_append(&copy.device_code, buffer_text(&original->device_code),
                  original->device_code.bytes);
    buffer_append(&copy.output, buffer_text(&original->output), original->output.bytes);
    return copy;
}

static struct recent_build **place_of(struct recent_builds *recent, const unsigned char *key)
{
    struct recent_build **place = &recent->newest;
    while (*place && memcmp((*place)->key, key, sizeof(*place)->key) != 0) {
        place = &(*place)->older;
    }
    return place;
}

static void forget(struct recent_build **place)
{
    struct recent_build *build = *place;
    *place = build->older;
    compilation_free(&build->compilation);
    free(build);
}

static void trim(struct recent_builds *recent)
{
    size_t total_bytes = 0;
    for (struct recent_build **place = &recent->newest; *place;) {
        const struct compilation *kept = &(*place)->compilation;
        size_t bytes =
            ENTRY_BYTES + kept->library.bytes + kept->device_code.bytes + kept->output.bytes;
        if ((*place)->finished && total_bytes + bytes > RECENT_BUILDS_BYTES) {
            forget(place);
        } else {
            total_bytes += bytes;
            place = &(*place)->older;
        }
    }
}

enum lookup {
    LOOKUP_FOUND,
    LOOKUP_BUSY,    // another thread is compiling it
    LOOKUP_CLAIMED, // this one must
};

static enum lookup look_up(struct recent_builds *recent, const struct recent_build *wanted,
                           struct compilation *compilation)
{
    pthread_mutex_lock(&recent->lock);
    struct recent_build **place = place_of(recent, wanted->key);
    struct recent_build *build = *place;
    enum lookup lookup = !build ? LOOKUP_CLAIMED : build->finished ? LOOKUP_FOUND : LOOKUP_BUSY;
    if (build) {
        *place = build->older;
    } else {
        build = memcpy(memory_new(1, sizeof *build), wanted, sizeof *build);
        recent->compiled++;
    }
    build->older = recent->newest;
    recent->newest = build;
    if (lookup == LOOKUP_FOUND) {
        *compilation = copy_of(&build->compilation);
    }
    pthread_mutex_unlock(&recent->lock);
    return lookup;
}

// `compilation` is NULL where another try might end otherwise.
static void settle(struct recent_builds *recent, const struct recent_build *wanted,
                   const struct compilation *compilation)
{
    pthread_mutex_lock(&recent->lock);
    struct recent_build **place = place_of(recent, wanted->key);
    BUG_UNLESS(*place);
    if (compilation) {
        (*place)->compilation = copy_of(compilation);
        (*place)->finished = true;
        trim(recent);
    } else {
        forget(place);
    }
    pthread_mutex_unlock(&recent->lock);
}

bool recent_compile(struct recent_builds *recent, const struct toolchain *toolchain,
                    const struct compile_request *request, int cancel_fd,
                    struct compilation *compilation, struct error *err)
{
    struct recent_build wanted = {0};
    make_key(request, &wanted);
    for (enum lookup lookup; (lookup = look_up(recent, &wanted, compilation)) != LOOKUP_CLAIMED;) {
        if (lookup == LOOKUP_FOUND) {
            return true;
        }
        if (poll(&(struct pollfd){cancel_fd, POLLIN, 0}, 1, WAIT_POLL_MS) > 0) {
            *compilation = (struct compilation){.outcome = COMPILE_CANCELLED};
            return true;
        }
    }
    bool ran = languages_compile(toolchain, request, cancel_fd, compilation, err);
    bool lasting =
        ran && (compilation->outcome == COMPILE_DONE || compilation->outcome == COMPILE_REJECTED);
    settle(recent, &wanted, lasting ? compilation : NULL);
    return ran;
}

void recent_free(struct recent_builds *recent)
{
    while (recent->newest) {
        forget(&recent->newest);
    }
}
