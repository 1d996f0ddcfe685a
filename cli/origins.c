#include "cli/origins.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define JUDGED "solution.cu"

// They hold what the program printed, or tables of the joined source's lines.
static const char *const explanations[] = {"analysis", "inspection", "profile", "check"};
static const char *const untouched[] = {"stdout", "outputs", "advice", "attachment", "new_line"};

static const struct origin *origin_of(const struct joined_source *source, double line)
{
    const struct origin *origins = (const void *)source->origins.data;
    size_t count = source->origins.bytes / sizeof *origins;
    return line >= 1 && line <= (double)count ? &origins[(size_t)line - 1] : NULL;
}

// Reads a line's number, and moves past it.
static const struct origin *read_line(const struct joined_source *source, const char **at)
{
    char *end = NULL;
    const struct origin *origin =
        isdigit((unsigned char)**at) ? origin_of(source, (double)strtol(*at, &end, 10)) : NULL;
    *at = origin ? end : *at;
    return origin;
}

// "solution.cu(12)", "solution.cu:12" or the name alone. Returns what follows.
static const char *restore_place(const struct joined_source *source, const char *at,
                                 struct buffer *into)
{
    at += strlen(JUDGED);
    const char *rest = at + (*at == '(' || *at == ':');
    const struct origin *origin = rest > at ? read_line(source, &rest) : NULL;
    buffer_puts(into, source->paths.items[origin ? origin->file : 0]);
    if (origin) {
        buffer_printf(into, "%c%d", *at, origin->line);
    }
    return origin ? rest : at;
}

// The numbers after "line " or "lines ", such as "3, 5 and 12". Returns what follows.
static const char *restore_numbers(const struct joined_source *source, const char *at,
                                   struct buffer *into)
{
    for (const struct origin *origin; (origin = read_line(source, &at));) {
        buffer_printf(into, "%d of %s", origin->line, source->paths.items[origin->file]);
        at += text_starts_with(at, " of " JUDGED) ? strlen(" of " JUDGED) : 0;
        size_t joint = text_starts_with(at, " and ") ? 5 : text_starts_with(at, " to ") ? 4 : 0;
        buffer_append(into, at, joint);
        at += joint;
        if (!joint) {
            break;
        }
    }
    return at;
}

// The length of "line " or "lines " here, unless the line is of some other file; or 0.
static size_t line_word_length(const char *text, const char *at)
{
    if ((at > text && isalpha((unsigned char)at[-1])) || strncasecmp(at, "line", 4) != 0) {
        return 0;
    }
    size_t length = at[4] == 's' ? 6 : 5;
    if (at[length - 1] != ' ') {
        return 0;
    }
    const char *after = at + length + strspn(at + length, "0123456789");
    return text_starts_with(after, " of /") || text_starts_with(after, " of warpjudge") ? 0
                                                                                        : length;
}

static void restore_text(const struct joined_source *source, cJSON *string)
{
    AUTO_BUFFER struct buffer restored = {0};
    const char *text = string->valuestring;
    for (const char *at = text; *at;) {
        size_t word = line_word_length(text, at);
        if (text_starts_with(at, JUDGED)) {
            at = restore_place(source, at, &restored);
        } else if (word) {
            buffer_append(&restored, at, word);
            at = restore_numbers(source, at + word, &restored);
        } else {
            buffer_append(&restored, at++, 1);
        }
    }
    AUTO_FREE char *clean = text_from_bytes(buffer_text(&restored), restored.bytes);
    cJSON_SetValuestring(string, clean);
}

static void restore_line(const struct joined_source *source, cJSON *json, const char *line_key,
                         const char *file_key)
{
    cJSON *line = cJSON_IsObject(json) ? json_member(json, line_key) : NULL;
    const struct origin *origin =
        line && cJSON_IsNumber(line) ? origin_of(source, line->valuedouble) : NULL;
    if (origin) {
        cJSON_SetNumberValue(line, origin->line);
        json_add_text(json, file_key, source->paths.items[origin->file]);
    }
}

static void restore_members(const struct joined_source *source, cJSON *json)
{
    for (cJSON *member = json->child; member; member = member->next) {
        const char *key = member->string ?: "";
        if (names_find(explanations, ARRAY_COUNT(explanations), key) >= 0 ||
            names_find(untouched, ARRAY_COUNT(untouched), key) >= 0) {
            continue;
        }
        if (cJSON_IsString(member)) {
            restore_text(source, member);
        }
        restore_members(source, member);
    }
    restore_line(source, json, "line", "file");
    restore_line(source, json, "other_line", "other_file");
}

void origins_restore_json(const struct joined_source *source, cJSON *result)
{
    if (!source->paths.count || !cJSON_IsObject(result)) {
        return;
    }
    restore_members(source, result);
    bool explains = false;
    for (size_t i = 0; i < ARRAY_COUNT(explanations); i++) {
        explains |= json_member(result, explanations[i]) != NULL;
    }
    if (explains) {
        json_append_format(json_member(result, "notes") ?: cJSON_AddArrayToObject(result, "notes"),
                           "Tables and advice count the lines of %s with its headers copied in.",
                           source->paths.items[0]);
    }
}

struct result origins_restored(const struct joined_source *source, const struct result *result)
{
    AUTO_JSON cJSON *json = result_to_json(result);
    origins_restore_json(source, json);
    struct result restored = {0};
    BUG_UNLESS(result_from_json(json, &restored, &(struct error){0}));
    return restored;
}

void origins_restore(const struct joined_source *source, struct result *result)
{
    if (source->paths.count) {
        AUTO_RESULT struct result joined = *result;
        *result = origins_restored(source, &joined);
    }
}
