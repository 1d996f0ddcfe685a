#include "catalogue/archive/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"
#include "base/text.h"

// These two count folders and hidden files too.
#define MAX_ENTRIES 1000
#define MAX_UNPACKED_BYTES (2 * PACKAGE_MAX_BYTES)

static void reader_free(struct archive **reader)
{
    archive_read_free(*reader);
}

static void writer_free(struct archive **writer)
{
    archive_write_free(*writer);
}

static bool refuse(struct archive *reader, struct error *err)
{
    return error_set(err, ERROR_INVALID,
                     "cannot read the archive (%.200s): it must be a whole zip, tar or tar.gz, "
                     "with no password",
                     archive_error_string(reader) ?: "it is damaged");
}

// Counts the bytes as they come, since a header may lie about them.
static bool read_entry(struct archive *reader, struct buffer *content, size_t *unpacked_bytes,
                       struct error *err)
{
    char chunk[32 * KIB];
    for (la_ssize_t bytes; (bytes = archive_read_data(reader, chunk, sizeof chunk));) {
        if (bytes < 0) {
            return refuse(reader, err);
        }
        if ((*unpacked_bytes += (size_t)bytes) > MAX_UNPACKED_BYTES) {
            return error_set(err, ERROR_TOO_LARGE,
                             "the archive unpacks to too much: a problem's files can take %llu MiB "
                             "in all",
                             PACKAGE_MAX_BYTES / MIB);
        }
        buffer_append(content, chunk, (size_t)bytes);
    }
    return true;
}

// libarchive's own filter would open any number of gzips in one another, and at no stated cost. So
// the filter is named, which opens one.
static bool gunzip(const char *data, size_t bytes, struct buffer *plain, struct error *err)
{
    CLEANUP(reader_free) struct archive *reader = archive_read_new();
    struct archive_entry *entry = NULL;
    size_t unpacked_bytes = 0;
    archive_read_support_format_raw(reader);
    if (archive_read_append_filter(reader, ARCHIVE_FILTER_GZIP) != ARCHIVE_OK ||
        archive_read_open_memory(reader, data, bytes) != ARCHIVE_OK ||
        archive_read_next_header(reader, &entry) != ARCHIVE_OK) {
        return refuse(reader, err);
    }
    return read_entry(reader, plain, &unpacked_bytes, err);
}

// As a listing of a folder would hide it, or as macOS adds it.
static bool is_hidden(const char *name)
{
    bool hidden = text_starts_with(name, "__MACOSX/");
    for (const char *part = name; part; part = strchr(part, '/') ? strchr(part, '/') + 1 : NULL) {
        if (strspn(part, ".") >= strcspn(part, "/")) {
            return false;
        }
        hidden |= *part == '.';
    }
    return hidden;
}

// The names are as the archive has them, and so not yet a package's.
static bool add_entry(struct archive *reader, struct archive_entry *entry, struct package *found,
                      size_t *unpacked_bytes, struct error *err)
{
    const char *name = archive_entry_pathname(entry);
    AUTO_BUFFER struct buffer content = {0};
    if (!name) {
        return error_set(err, ERROR_INVALID, "the archive has a file whose name is not UTF-8");
    }
    while (text_starts_with(name, "./")) {
        name += strlen("./");
    }
    if (!read_entry(reader, &content, unpacked_bytes, err)) {
        return false;
    }
    if (archive_entry_filetype(entry) == AE_IFDIR || is_hidden(name)) {
        return true;
    }
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry)) {
        return error_set(err, ERROR_INVALID,
                         "%.200s is a link or a device: a problem has only plain files", name);
    }
    if (package_find(found, name)) {
        return error_set(err, ERROR_INVALID, "the archive has %.200s twice", name);
    }
    found->files = memory_resize(found->files, found->count + 1, sizeof *found->files);
    found->files[found->count++] = (struct package_file){string_copy(name), content};
    content = (struct buffer){0};
    return true;
}

static bool read_entries(const char *data, size_t bytes, struct package *found, struct error *err)
{
    CLEANUP(reader_free) struct archive *reader = archive_read_new();
    archive_read_support_format_tar(reader);
    archive_read_support_format_zip_seekable(reader);
    // Those are read whole, past any limit of ours.
    archive_read_set_format_option(reader, "zip", "mac-ext", NULL);
    if (archive_read_open_memory(reader, data, bytes) != ARCHIVE_OK) {
        return refuse(reader, err);
    }
    size_t unpacked_bytes = 0;
    for (int count = 0; count <= MAX_ENTRIES; count++) {
        struct archive_entry *entry = NULL;
        int status = archive_read_next_header(reader, &entry);
        if (status == ARCHIVE_EOF) {
            return true;
        }
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            return refuse(reader, err);
        }
        if (!add_entry(reader, entry, found, &unpacked_bytes, err)) {
            return false;
        }
    }
    return error_set(err, ERROR_TOO_LARGE,
                     "the archive has more than %d entries: a problem can have at most %d files",
                     MAX_ENTRIES, PACKAGE_MAX_FILES);
}

// The length of the one folder that all the files lie in, with its slash; or 0.
static size_t common_folder_bytes(const struct package *found)
{
    const char *first = found->count ? found->files[0].name : "";
    size_t bytes = strchr(first, '/') && !strchr("./", *first) ? strcspn(first, "/") + 1 : 0;
    for (size_t i = 0; i < found->count; i++) {
        bytes = strncmp(found->files[i].name, first, bytes) == 0 ? bytes : 0;
    }
    return bytes;
}

static bool refuse_layout(const struct package *found, struct error *err)
{
    for (size_t i = 0; i < found->count; i++) {
        const char *name = found->files[i].name;
        if (strcmp(strrchr(name, '/') ?: "", "/problem.json") == 0) {
            return error_set(err, ERROR_INVALID,
                             "the archive has %.200s: problem.json must lie at its top, or in one "
                             "folder that holds every file",
                             name);
        }
    }
    return error_set(err, ERROR_INVALID, "the archive has no problem.json");
}

bool package_from_archive(const char *data, size_t bytes, struct package *package,
                          struct error *err)
{
    AUTO_BUFFER struct buffer plain = {0};
    AUTO_PACKAGE struct package found = {0};
    bool gzipped = bytes > 2 && memcmp(data, "\x1f\x8b", 2) == 0;
    // libarchive gives names in the thread's locale, and the outer folder may have any name.
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!utf8) {
        return error_errno(err, "cannot load the locale C.UTF-8");
    }
    locale_t usual = uselocale(utf8);
    bool read = gzipped ? gunzip(data, bytes, &plain, err) &&
                              read_entries(buffer_text(&plain), plain.bytes, &found, err)
                        : read_entries(data, bytes, &found, err);
    uselocale(usual);
    freelocale(utf8);
    if (!read) {
        return false;
    }
    size_t folder_bytes = common_folder_bytes(&found);
    for (size_t i = 0; i < found.count; i++) {
        const struct package_file *file = &found.files[i];
        if (!package_put(package, file->name + folder_bytes, buffer_text(&file->content),
                         file->content.bytes, err)) {
            return false;
        }
    }
    return package_find(package, "problem.json") || refuse_layout(&found, err);
}

static la_ssize_t append(struct archive *writer, void *zip, const void *data, size_t bytes)
{
    (void)writer;
    buffer_append(zip, data, bytes);
    return (la_ssize_t)bytes;
}

static bool write_entry(struct archive *writer, const char *folder, const struct package_file *file)
{
    AUTO_FREE char *name = string_format("%s/%s", folder, file->name);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)file->content.bytes);
    archive_entry_set_mtime(entry, time(NULL), 0);
    bool written =
        archive_write_header(writer, entry) == ARCHIVE_OK &&
        archive_write_data(writer, buffer_text(&file->content), file->content.bytes) >= 0;
    archive_entry_free(entry);
    return written;
}

bool package_to_zip(const struct package *package, const char *folder, struct buffer *zip,
                    struct error *err)
{
    CLEANUP(writer_free) struct archive *writer = archive_write_new();
    bool ok = archive_write_set_format_zip(writer) == ARCHIVE_OK &&
              archive_write_set_bytes_per_block(writer, 0) == ARCHIVE_OK &&
              archive_write_open(writer, zip, NULL, append, NULL) == ARCHIVE_OK;
    for (size_t i = 0; ok && i < package->count; i++) {
        ok = write_entry(writer, folder, &package->files[i]);
    }
    return (ok && archive_write_close(writer) == ARCHIVE_OK) ||
           error_set(err, ERROR_SYSTEM, "cannot write a zip: %s",
                     archive_error_string(writer) ?: "libarchive gives no reason");
}
