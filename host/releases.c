#include "host/releases.h"

#include <limits.h>
#include <stdio.h>

// The limits are those of each release's crt/host_config.h and crt/math_functions.h. glibc 2.41
// added sinpi and cospi, and 2.42 rsqrt. Releases that share a row's limits need none of their own.
static const struct release {
    int version;
    int newest_gcc;
    int newest_glibc;
    int preference; // among those that suit a host equally; 13.0 is the one that the tests use
} releases[] = {
    {VERSION(12, 4), 13, VERSION(2, 40), 1}, {VERSION(12, 6), 13, VERSION(2, 40), 2},
    {VERSION(12, 8), 14, VERSION(2, 40), 3}, {VERSION(12, 9), 14, VERSION(2, 40), 4},
    {VERSION(13, 0), 15, VERSION(2, 41), 6}, {VERSION(13, 2), 15, INT_MAX, 5},
};
#define NEWEST_KNOWN VERSION(13, 3)

// From `nvcc --list-gpu-code`. A GPU takes the first row that reaches its compute capability.
static const struct generation {
    int up_to_capability;
    int first_release;
    int dropped_in;
} generations[] = {
    {72, RELEASE_OLDEST, VERSION(13, 0)}, {90, RELEASE_OLDEST, INT_MAX},
    {101, VERSION(12, 8), INT_MAX},       {103, VERSION(12, 9), INT_MAX},
    {110, VERSION(13, 0), INT_MAX},       {120, VERSION(12, 8), INT_MAX},
    {121, VERSION(12, 9), INT_MAX},       {INT_MAX, NEWEST_KNOWN + 1, INT_MAX},
};

void target_add_gpu(struct target *target, const char *name, int capability)
{
    for (size_t i = 0; i < target->count; i++) {
        if (target->gpus[i].capability == capability) {
            return;
        }
    }
    if (target->count < MOST_GPU_MODELS) {
        struct target_gpu *gpu = &target->gpus[target->count++];
        snprintf(gpu->name, sizeof gpu->name, "%s", name);
        gpu->capability = capability;
    }
}

static const struct release *row_of(int release)
{
    size_t i = ARRAY_COUNT(releases) - 1;
    while (i > 0 && releases[i].version > release) {
        i--;
    }
    return &releases[i];
}

static bool suits_gpu(int release, const struct target_gpu *gpu, struct error *err)
{
    const struct generation *generation = generations;
    while (gpu->capability > generation->up_to_capability) {
        generation++;
    }
    if (release < generation->first_release) {
        return error_set(err, ERROR_UNSUPPORTED,
                         "is too old for the %s (sm_%d), which needs CUDA %d.%d or later",
                         gpu->name, gpu->capability, VERSION_PARTS(generation->first_release));
    }
    return release < generation->dropped_in ||
           error_set(err, ERROR_UNSUPPORTED,
                     "no longer compiles for the %s (sm_%d), which CUDA %d.%d dropped", gpu->name,
                     gpu->capability, VERSION_PARTS(generation->dropped_in));
}

bool release_suits(int release, const struct target *target, struct error *err)
{
    if (release < RELEASE_OLDEST) {
        return error_set(err, ERROR_UNSUPPORTED, "is too old: warpjudge needs %d.%d or later",
                         VERSION_PARTS(RELEASE_OLDEST));
    }
    // We load only machine code, which a driver takes from any release of its own major version.
    if (target->driver && release / 100 > target->driver / 100) {
        return error_set(err, ERROR_UNSUPPORTED,
                         "is too new for the NVIDIA driver, which runs code from CUDA %d and "
                         "earlier",
                         target->driver / 100);
    }
    for (size_t i = 0; i < target->count; i++) {
        if (!suits_gpu(release, &target->gpus[i], err)) {
            return false;
        }
    }
    return true;
}

int release_newest_gcc(int release)
{
    return release > NEWEST_KNOWN ? INT_MAX : row_of(release)->newest_gcc;
}

bool release_clashes_with_glibc(int release, int glibc)
{
    return glibc > row_of(release)->newest_glibc;
}

bool release_choose(const struct target *target, int gcc, int glibc, int *release,
                    struct error *err)
{
    int best_score = 0;
    struct error why = {0};
    for (const struct release *row = releases; row < releases + ARRAY_COUNT(releases); row++) {
        bool plain = gcc <= row->newest_gcc && glibc <= row->newest_glibc;
        bool within_driver = !target->driver || row->version <= target->driver;
        int score = 100 * plain + 10 * within_driver + row->preference;
        if (release_suits(row->version, target, &why) && score > best_score) {
            best_score = score;
            *release = row->version;
        }
    }
    return best_score ||
           error_set(err, ERROR_UNSUPPORTED,
                     "no CUDA release up to %d.%d suits this driver and all of these GPUs: the "
                     "latest %s",
                     VERSION_PARTS(NEWEST_KNOWN), why.message);
}
