#include "cli/results_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

cJSON *results_record(const struct manifest_entry *entry, const struct result *result)
{
    cJSON *record = result_to_json(result);
    json_add_integer(record, "line", (int64_t)entry->line);
    if (!result->problem) {
        json_add_text(record, "problem", json_string_or(entry->json, "problem", ""));
    }
    if (entry->file) {
        json_add_text(record, "file", entry->file);
    }
    if (entry->id) {
        cJSON_AddItemToObject(record, "id", cJSON_Duplicate(entry->id, true));
    }
    return record;
}

static bool is_same(const cJSON *record, const cJSON *entry, const char *key)
{
    const cJSON *ours = json_member(record, key);
    const cJSON *theirs = json_member(entry, key);
    return ours == theirs || cJSON_Compare(ours, theirs, true);
}

static bool read_record(const char *text, size_t bytes, const struct manifest *manifest,
                        results_found *found, void *context, struct error *err)
{
    AUTO_JSON cJSON *record = NULL;
    AUTO_RESULT struct result result = {0};
    AUTO_MANIFEST_ENTRY struct manifest_entry entry = {0};
    int64_t number = 0;
    if (!json_parse(text, bytes, &record, err) || !result_from_json(record, &result, err) ||
        !json_get_integer(record, "line", 1, INT32_MAX, &number, err)) {
        return false;
    }
    size_t line = (size_t)number;
    if (!(manifest_read(manifest, line, &entry) && is_same(record, entry.json, "problem") &&
          is_same(record, entry.json, "file") && is_same(record, entry.json, "id"))) {
        return error_set(err, ERROR_CONFLICT,
                         "it is for line %zu of another manifest; name a new file for the results",
                         line);
    }
    found(context, &entry, &result);
    return true;
}

static bool read_records(FILE *stream, const char *path, int fd, const struct manifest *manifest,
                         results_found *found, void *context, struct error *err)
{
    AUTO_FREE char *text = NULL;
    size_t capacity = 0;
    off_t whole_bytes = 0;
    ssize_t bytes = 0;
    for (size_t count = 1; (bytes = getline(&text, &capacity, stream)) > 0; count++) {
        // Anything else without a line end is not ours to remove.
        if (text[bytes - 1] != '\n' &&
            strncmp(text, "{\"verdict\"", bytes < 10 ? bytes : 10) == 0) {
            return ftruncate(fd, whole_bytes) == 0 || error_errno(err, "cannot mend %s", path);
        }
        if (!read_record(text, (size_t)bytes, manifest, found, context, err)) {
            return error_prefix(err, "%s, result %zu", path, count);
        }
        whole_bytes += bytes;
    }
    return !ferror(stream) || error_errno(err, "cannot read %s", path);
}

bool results_file_open(const char *path, const struct manifest *manifest, results_found *found,
                       void *context, int *fd, struct error *err)
{
    *fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (*fd >= 0 && flock(*fd, LOCK_EX | LOCK_NB) != 0) {
        return error_set(err, ERROR_CONFLICT, "another batch is writing to %s", path);
    }
    FILE *stream = *fd < 0 ? NULL : fopen(path, "re");
    if (!stream) {
        return error_errno(err, "cannot open %s", path);
    }
    bool read = read_records(stream, path, *fd, manifest, found, context, err);
    fclose(stream);
    return read;
}

bool results_file_add(int fd, const cJSON *record, struct error *err)
{
    AUTO_FREE char *json = json_print_escaped(record);
    AUTO_FREE char *line = string_format("%s\n", json);
    return fd_write_all(fd, line, strlen(line), err) || error_prefix(err, "cannot write a result");
}
