#include "cli/manifest.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void manifest_entry_free(struct manifest_entry *entry)
{
    json_free_at(&entry->json);
}

void manifest_free(struct manifest *manifest)
{
    buffer_free(&manifest->text);
    free(manifest->starts);
}

static bool check_keys(const cJSON *json, struct error *err)
{
    static const char *const keys[] = {"problem", "file", "source", "language", "sizes", "id"};
    const cJSON *member;
    cJSON_ArrayForEach (member, json) {
        size_t i = 0;
        while (i < ARRAY_COUNT(keys) && strcmp(keys[i], member->string) != 0) {
            i++;
        }
        if (i == ARRAY_COUNT(keys)) {
            return error_set(
                err, ERROR_INVALID,
                "\"%.40s\" is not one of problem, file, source, language, sizes and id",
                member->string);
        }
    }
    return true;
}

static bool read_members(const struct catalogue *catalogue, struct manifest_entry *entry,
                         struct error *err)
{
    const cJSON *json = entry->json;
    const char *slug = NULL;
    if (!cJSON_IsObject(json)) {
        return error_set(err, ERROR_INVALID,
                         "expected an object, such as {\"problem\": \"relu\", \"file\": \"a.cu\"}");
    }
    if (!check_keys(json, err) || !json_get_string(json, "problem", &slug, err)) {
        return false;
    }
    entry->problem = catalogue ? catalogue_find(catalogue, slug) : NULL;
    entry->sizes = json_member(json, "sizes");
    entry->id = json_member(json, "id");
    bool inline_source = json_member(json, "source");
    if (catalogue && !entry->problem) {
        return error_set(err, ERROR_INVALID, "there is no problem \"%.40s\"", slug);
    }
    if (inline_source == (json_member(json, "file") != NULL)) {
        return error_set(err, ERROR_INVALID, "give either \"file\" or \"source\"");
    }
    struct problem_case chosen;
    const char *language = NULL;
    entry->language = language_of_path(json_string_or(json, "file", ""));
    return (inline_source ? json_get_string(json, "source", &entry->source, err)
                          : json_get_string(json, "file", &entry->file, err)) &&
           (!json_member(json, "language") || (json_get_string(json, "language", &language, err) &&
                                               language_parse(language, &entry->language, err))) &&
           (!entry->sizes || !catalogue ||
            problem_case_from_json(entry->problem, entry->sizes, &chosen, err));
}

// Leaves `json` NULL for a blank line.
static bool read_line(const struct manifest *manifest, size_t line, struct manifest_entry *entry,
                      struct error *err)
{
    const char *start = buffer_text(&manifest->text) + manifest->starts[line - 1];
    size_t bytes = manifest->starts[line] - manifest->starts[line - 1];
    *entry = (struct manifest_entry){.line = line};
    return strspn(start, " \t\r\n") >= bytes || (json_parse(start, bytes, &entry->json, err) &&
                                                 read_members(manifest->catalogue, entry, err));
}

static void find_lines(struct manifest *manifest)
{
    const struct buffer *text = &manifest->text;
    for (size_t i = 0; i < text->bytes; i++) {
        manifest->line_count += text->data[i] == '\n' || i + 1 == text->bytes;
    }
    manifest->starts = memory_new(manifest->line_count + 1, sizeof *manifest->starts);
    for (size_t i = 0, line = 0; i < text->bytes; i++) {
        if (text->data[i] == '\n' || i + 1 == text->bytes) {
            manifest->starts[++line] = i + 1;
        }
    }
}

bool manifest_parse(struct buffer *text, const struct catalogue *catalogue,
                    struct manifest *manifest, struct error *err)
{
    *manifest = (struct manifest){.catalogue = catalogue, .text = *text};
    *text = (struct buffer){0};
    find_lines(manifest);
    for (size_t line = 1; line <= manifest->line_count; line++) {
        AUTO_MANIFEST_ENTRY struct manifest_entry entry = {0};
        if (!read_line(manifest, line, &entry, err)) {
            return error_prefix(err, "entry on line %zu", line);
        }
        manifest->entry_count += entry.json != NULL;
    }
    return true;
}

bool manifest_read(const struct manifest *manifest, size_t line, struct manifest_entry *entry)
{
    struct error checked_already;
    *entry = (struct manifest_entry){0};
    return line >= 1 && line <= manifest->line_count &&
           read_line(manifest, line, entry, &checked_already) && entry->json;
}
