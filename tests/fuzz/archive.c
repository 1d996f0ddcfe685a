// An uploaded archive. What is taken from it keeps to the limits, and survives a zip and JSON.
#include "catalogue/archive/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    AUTO_PACKAGE struct package package = {0};
    struct error err = {0};
    if (!package_from_archive((const char *)data, bytes, &package, &err)) {
        BUG_UNLESS(err.kind == ERROR_INVALID || err.kind == ERROR_TOO_LARGE);
        return 0;
    }
    BUG_UNLESS(package.count <= PACKAGE_MAX_FILES);
    for (size_t i = 0; i < package.count; i++) {
        const char *name = package.files[i].name;
        BUG_UNLESS(!strchr("./", *name) && !strstr(name, "/.") && !strstr(name, "//"));
    }
    AUTO_BUFFER struct buffer zip = {0};
    AUTO_JSON cJSON *json = package_to_json(&package);
    AUTO_PACKAGE struct package unzipped = {0};
    AUTO_PACKAGE struct package parsed = {0};
    BUG_UNLESS(package_to_zip(&package, "own", &zip, &err) &&
               package_from_archive(zip.data, zip.bytes, &unzipped, &err) &&
               package_from_json(json, &parsed, &err));
    BUG_UNLESS(strcmp(package_digest(&package).text, package_digest(&unzipped).text) == 0);
    BUG_UNLESS(strcmp(package_digest(&package).text, package_digest(&parsed).text) == 0);
    return 0;
}

static void seed(int format, int filter)
{
    static const char *const names[] = {"own/problem.json", "own/solutions/a.accepted.cu",
                                        "own/.hidden", "own/cases/a.npy"};
    static const char content[] = "\xEF\xBB\xBF{\r\n}";
    char made[16 * KIB];
    size_t bytes = 0;
    struct archive *writer = archive_write_new();
    archive_write_set_format(writer, format);
    archive_write_add_filter(writer, filter);
    archive_write_set_bytes_per_block(writer, 0);
    archive_write_open_memory(writer, made, sizeof made, &bytes);
    for (size_t i = 0; i < ARRAY_COUNT(names); i++) {
        struct archive_entry *entry = archive_entry_new();
        size_t length = strlen(content) + (strstr(names[i], ".npy") != NULL);
        archive_entry_set_pathname(entry, names[i]);
        archive_entry_set_mode(entry, AE_IFREG | 0644);
        archive_entry_set_size(entry, (la_int64_t)length);
        archive_write_header(writer, entry);
        archive_write_data(writer, content, length);
        archive_entry_free(entry);
    }
    BUG_UNLESS(archive_write_free(writer) == ARCHIVE_OK);
    fuzz_seed(made, bytes);
}

void fuzz_make_seeds(void)
{
    seed(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE);
    seed(ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_NONE);
    seed(ARCHIVE_FORMAT_TAR_PAX_INTERCHANGE, ARCHIVE_FILTER_GZIP);
}
