#include "judge/compiler/cache.h"

#include <libgen.h>
#include <sodium.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "judge/compiler/driver.h"

#define PARTS(compilation)                                                                         \
    {                                                                                              \
        &(compilation)->library, &(compilation)->device_code, &(compilation)->output               \
    }

// The parts follow it.
struct header {
    unsigned char digest[crypto_generichash_BYTES]; // of all that comes after it
    uint64_t part_bytes[3];
};

static void hash(unsigned char *digest, const char *data, size_t bytes)
{
    BUG_UNLESS(sodium_init() >= 0);
    crypto_generichash(digest, crypto_generichash_BYTES, (const unsigned char *)data, bytes, NULL,
                       0);
}

static void hash_entry(unsigned char *digest, const struct buffer *entry)
{
    hash(digest, entry->data + crypto_generichash_BYTES, entry->bytes - crypto_generichash_BYTES);
}

static void add_identity(struct buffer *key, const char *program)
{
    struct stat status = {0};
    stat(program, &status);
    buffer_printf(key, "%lld %lld\n", (long long)status.st_size, (long long)status.st_mtime);
}

char *cache_path(const struct toolchain *toolchain, const struct buffer *inputs)
{
    AUTO_BUFFER struct buffer key = {0};
    AUTO_FREE char *driver = path_of_helper(DRIVER_HELPER);
    buffer_printf(&key, WARPJUDGE_VERSION " %s %s\n", toolchain->version,
                  toolchain->cutlass.version);
    add_identity(&key, toolchain->nvcc);
    add_identity(&key, "/usr/bin/g++");
    add_identity(&key, driver);
    buffer_append(&key, inputs->data, inputs->bytes);

    unsigned char digest[crypto_generichash_BYTES];
    char name[2 * sizeof digest + 1];
    hash(digest, key.data, key.bytes);
    AUTO_FREE char *cache = path_of_cache();
    return string_format("%s/compiled/%s", cache,
                         sodium_bin2hex(name, sizeof name, digest, sizeof digest));
}

bool cache_load(const char *path, struct compilation *compilation)
{
    AUTO_BUFFER struct buffer entry = {0};
    struct error ignored;
    struct header header;
    if (!file_read(path, &entry, &ignored) || entry.bytes < sizeof header) {
        return false;
    }
    memcpy(&header, entry.data, sizeof header);
    unsigned char digest[sizeof header.digest];
    hash_entry(digest, &entry);
    if (memcmp(digest, header.digest, sizeof digest) != 0) {
        return false;
    }
    struct buffer *parts[] = PARTS(compilation);
    size_t offset = sizeof header;
    for (size_t i = 0; i < ARRAY_COUNT(parts); i++) {
        BUG_UNLESS(header.part_bytes[i] <= entry.bytes - offset);
        buffer_append(parts[i], entry.data + offset, header.part_bytes[i]);
        offset += header.part_bytes[i];
    }
    compilation->outcome = COMPILE_DONE;
    return true;
}

void cache_store(const char *path, const struct compilation *compilation)
{
    const struct buffer *parts[] = PARTS(compilation);
    struct header header = {.part_bytes = {parts[0]->bytes, parts[1]->bytes, parts[2]->bytes}};
    AUTO_BUFFER struct buffer entry = {0};
    buffer_append(&entry, &header, sizeof header);
    for (size_t i = 0; i < ARRAY_COUNT(parts); i++) {
        buffer_append(&entry, buffer_text(parts[i]), parts[i]->bytes);
    }
    hash_entry((unsigned char *)entry.data, &entry);

    AUTO_FREE char *copy = string_copy(path);
    struct error ignored;
    (void)(folder_make(dirname(copy), 0700, &ignored) &&
           file_write(path, entry.data, entry.bytes, 0600, &ignored));
}
