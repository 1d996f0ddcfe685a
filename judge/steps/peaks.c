#include "judge/steps/peaks.h"

#include <sodium.h>
#include <string.h>

#include "base/embed.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "judge/slots/build.h"

// Of the memory's rated bandwidth. Less is a sign of another program, and is not kept.
#define LEAST_BELIEVED 0.75

EMBED(peaks_source, "judge/boxed/referee/peaks.cu");
EMBED(peaks_header, "judge/wire/peaks.h");

// Another GPU, driver, compiler or set of kernels is measured afresh.
static char *file_name(const struct judge *judge)
{
    AUTO_BUFFER struct buffer key = {0};
    buffer_append(&key, judge->device.uuid, sizeof judge->device.uuid);
    buffer_printf(&key, "%d %s %s%s", judge->device.driver_version, judge->toolchain.version,
                  peaks_source, peaks_header);
    unsigned char digest[crypto_generichash_BYTES_MIN];
    char name[2 * sizeof digest + 1];
    crypto_generichash(digest, sizeof digest, (const unsigned char *)key.data, key.bytes, NULL, 0);
    return string_format("peaks-%s", sodium_bin2hex(name, sizeof name, digest, sizeof digest));
}

static bool load(const char *path, struct peaks *peaks)
{
    AUTO_BUFFER struct buffer kept = {.limit_bytes = KIB};
    struct error ignored;
    if (!file_read(path, &kept, &ignored) || kept.bytes != sizeof *peaks) {
        return false;
    }
    memcpy(peaks, kept.data, sizeof *peaks);
    return peaks->per_s[PEAK_MEMORY] > 0 && peaks->per_s[PEAK_FP32] > 0;
}

static bool measure(struct judging *judging, struct peaks *peaks, struct error *err)
{
    AUTO_BUILD struct build build = {0};
    judging_end_turn(judging);
    build_start_kernels(&build, judging->judge, "peaks.cu", peaks_source,
                        (struct compile_header){"peaks.h", peaks_header});
    if (!build_finish_own(&build, err) || !judging_take_turn(judging, err)) {
        return false;
    }
    const struct buffer *code = &build.compilation.device_code;
    struct control_reply reply = {0};
    if (!result_is_decided(&judging->result) &&
        !service_ask_with(&judging->slot->referee, &(struct control_request){.call = CONTROL_PEAKS},
                          code->data, code->bytes, &reply, err)) {
        return false;
    }
    *peaks = reply.peaks;
    return true;
}

bool peaks_find(struct judging *judging, struct peaks *peaks, struct error *err)
{
    AUTO_FREE char *folder = path_of_cache();
    AUTO_FREE char *name = file_name(judging->judge);
    AUTO_FREE char *path = string_format("%s/%s", folder, name);
    if (load(path, peaks)) {
        return true;
    }
    if (!measure(judging, peaks, err)) {
        return false;
    }
    if (!judging->slot->guest.folder &&
        peaks->per_s[PEAK_MEMORY] >
            LEAST_BELIEVED * gpu_peak_bytes_per_s(&judging->judge->device)) {
        struct error ignored;
        (void)(folder_make(folder, 0700, &ignored) &&
               file_write(path, peaks, sizeof *peaks, 0600, &ignored));
    }
    return true;
}
