#include "judge/languages/cuda/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "judge/wire/compiler.h"

#define PARTS(compilation)                                                                         \
    {&(compilation)->library, &(compilation)->device_code, &(compilation)->output}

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

static char *folder_path(void)
{
    AUTO_FREE char *cache = path_of_cache();
    return string_format("%s/compiled", cache);
}

char *cache_path(const struct toolchain *toolchain, const struct buffer *inputs)
{
    AUTO_BUFFER struct buffer key = {0};
    AUTO_FREE char *driver = path_of_helper(COMPILER_BOX_HELPER);
    buffer_printf(&key, WARPJUDGE_VERSION " %s %s\n", toolchain->version,
                  toolchain->cutlass.version);
    add_identity(&key, toolchain->nvcc);
    add_identity(&key, toolchain->host_compiler);
    add_identity(&key, "/usr/include/features.h");
    add_identity(&key, driver);
    buffer_append(&key, inputs->data, inputs->bytes);

    unsigned char digest[crypto_generichash_BYTES];
    char name[2 * sizeof digest + 1];
    hash(digest, key.data, key.bytes);
    AUTO_FREE char *folder = folder_path();
    return string_format("%s/%s", folder, sodium_bin2hex(name, sizeof name, digest, sizeof digest));
}

int cache_open(const char *path)
{
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    // A power cut can leave a new file empty.
    if (fd < 0 || fstat(fd, &status) != 0 || status.st_size == 0) {
        return -1;
    }
    futimens(fd, NULL);
    return fd_take(&fd);
}

bool cache_is_writable(void)
{
    AUTO_FREE char *folder = folder_path();
    struct error ignored;
    return folder_make(folder, 0700, &ignored) && access(folder, W_OK) == 0;
}

struct stored {
    struct dirent *name;
    struct stat status;
};

static int newest_first(const void *left, const void *right)
{
    time_t a = ((const struct stored *)left)->status.st_mtime;
    time_t b = ((const struct stored *)right)->status.st_mtime;
    return (a < b) - (a > b);
}

// Another judge may be doing the same, and one that has an entry open keeps it.
static void prune(void)
{
    AUTO_FREE char *path = folder_path();
    AUTO_CLOSE int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    AUTO_FREE struct dirent **names = NULL;
    int count = folder < 0 ? -1 : scandirat(folder, ".", &names, NULL, NULL);
    if (count <= 0) {
        return;
    }
    AUTO_FREE struct stored *all = memory_new(count, sizeof *all);
    for (int i = 0; i < count; i++) {
        all[i].name = names[i];
        fstatat(folder, names[i]->d_name, &all[i].status, AT_SYMLINK_NOFOLLOW);
    }
    qsort(all, count, sizeof *all, newest_first);
    uint64_t total_bytes = 0;
    for (int i = 0; i < count; i++) {
        if (S_ISREG(all[i].status.st_mode) &&
            (total_bytes += all[i].status.st_size) > CACHE_MOST_BYTES) {
            unlinkat(folder, all[i].name->d_name, 0);
        }
        free(all[i].name);
    }
}

void cache_write(const char *path, const struct buffer *contents)
{
    struct error ignored;
    if (cache_is_writable() && file_write(path, contents->data, contents->bytes, 0600, &ignored)) {
        prune();
    }
}

bool cache_load(const char *path, struct compilation *compilation)
{
    AUTO_BUFFER struct buffer entry = {0};
    struct error ignored;
    struct header header;
    AUTO_CLOSE int fd = cache_open(path);
    if (fd < 0 || !fd_read_all(fd, &entry, &ignored) || entry.bytes < sizeof header) {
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
    cache_write(path, &entry);
}
