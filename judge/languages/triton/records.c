#include "judge/languages/triton/records.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
// cJSON takes many times a line's bytes for a long list, which no record has.
#define MOST_VALUES 1000
#define MOST_LINES 4096

// PTX has its commas inside a string.
static bool has_few_values(const char *line, size_t bytes)
{
    size_t values = 0;
    bool quoted = false;
    for (size_t i = 0; i < bytes; i++) {
        quoted ^= line[i] == '"';
        values += !quoted && line[i] == ',';
        i += line[i] == '\\';
    }
    return values <= MOST_VALUES;
}

cJSON *triton_record_take(const char **rest)
{
    const char *line = *rest;
    *rest = text_next_line(line);
    size_t bytes = (size_t)(*rest - line);
    cJSON *record = NULL;
    return has_few_values(line, bytes) && json_parse(line, bytes, &record, &(struct error){0})
               ? record
               : NULL;
}

static bool is_new_name(const char *name, const cJSON *known, const struct triton_kernels *kernels)
{
    size_t bytes = strspn(name, NAME_LETTERS);
    bool fresh = bytes && bytes <= TRITON_NAME_BYTES && !name[bytes] && !json_member(known, name);
    for (size_t i = 0; fresh && i < kernels->count; i++) {
        fresh = strcmp(kernels->items[i].name, name) != 0;
    }
    return fresh;
}

bool triton_metadata_fits(const cJSON *metadata)
{
    AUTO_FREE char *text = cJSON_IsObject(metadata) ? json_print(metadata) : NULL;
    return text && strlen(text) <= TRITON_METADATA_BYTES;
}

void triton_kernels_read(const struct buffer *text, const cJSON *known, size_t most,
                         struct triton_kernels *kernels)
{
    kernels->items = memory_new(most + 1, sizeof *kernels->items);
    const char *rest = buffer_text(text);
    for (int lines = 0; *rest && lines < MOST_LINES; lines++) {
        AUTO_JSON cJSON *record = triton_record_take(&rest);
        kernels->started |= json_bool_or(record, "started", false);
        const char *name = json_string_or(record, "name", "");
        const char *ptx = json_string_or(record, "ptx", NULL);
        cJSON *metadata = json_member(record, "metadata");
        if (kernels->count < most && is_new_name(name, known, kernels) &&
            triton_metadata_fits(metadata)) {
            kernels->items[kernels->count++] = (struct triton_kernel){
                string_copy(name), cJSON_DetachItemViaPointer(record, metadata),
                ptx ? string_copy(ptx) : NULL};
        }
    }
}

void triton_kernels_free(struct triton_kernels *kernels)
{
    for (size_t i = 0; i < kernels->count; i++) {
        free(kernels->items[i].name);
        cJSON_Delete(kernels->items[i].metadata);
        free(kernels->items[i].ptx);
    }
    free(kernels->items);
}
