#include "judge/compiler/compiler.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

#define MAX_DIAGNOSTICS 50

// What older tutorials teach, and what to write today. The first match in a message counts.
static const struct {
    const char *mention;
    const char *fix;
} fixes[] = {
    {"\"__shfl_down\"", "Use __shfl_down_sync(0xffffffff, value, delta). The mask names the lanes "
                        "that take part."},
    {"\"__shfl_up\"", "Use __shfl_up_sync(0xffffffff, value, delta). The mask names the lanes that "
                      "take part."},
    {"\"__shfl_xor\"", "Use __shfl_xor_sync(0xffffffff, value, lane_mask). The first mask names "
                       "the lanes that take part."},
    {"\"__shfl\"", "Use __shfl_sync(0xffffffff, value, lane). The mask names the lanes that take "
                   "part."},
};

struct diagnostic {
    long line;
    long column;
    const char *severity;
    const char *message;
};

// Reads "(12): " as the EDG front end writes it, or ":12:5: " and ":12: " as gcc does.
static const char *parse_position(const char *text, struct diagnostic *diagnostic)
{
    if ((*text != '(' && *text != ':') || !isdigit((unsigned char)text[1])) {
        return NULL;
    }
    char *end;
    diagnostic->line = strtol(text + 1, &end, 10);
    if (*text == '(') {
        return text_starts_with(end, "): ") ? end + 3 : NULL;
    }
    if (*end == ':' && isdigit((unsigned char)end[1])) {
        diagnostic->column = strtol(end + 1, &end, 10);
    }
    return text_starts_with(end, ": ") ? end + 2 : NULL;
}

static bool parse_line(const char *line, const char *file_name, struct diagnostic *diagnostic)
{
    const char *rest = text_starts_with(line, file_name)
                           ? parse_position(line + strlen(file_name), diagnostic)
                           : NULL;
    const char *colon = rest ? strstr(rest, ": ") : NULL;
    if (!colon) {
        return false;
    }
    diagnostic->message = colon + 2;
    diagnostic->severity = memmem(rest, colon - rest, "error", 5) ? "error"
                           : text_starts_with(rest, "warning")    ? "warning"
                                                                  : NULL;
    return diagnostic->severity;
}

cJSON *compiler_diagnostics(const char *output, const char *file_name)
{
    cJSON *list = cJSON_CreateArray();
    AUTO_FREE char *lines = string_copy(output);
    char *rest = lines;
    for (const char *line;
         (line = strsep(&rest, "\n")) && cJSON_GetArraySize(list) < MAX_DIAGNOSTICS;) {
        struct diagnostic diagnostic = {0};
        if (parse_line(line, file_name, &diagnostic)) {
            cJSON *item = cJSON_CreateObject();
            cJSON_AddNumberToObject(item, "line", (double)diagnostic.line);
            cJSON_AddNumberToObject(item, "column", (double)diagnostic.column);
            json_add_text(item, "severity", diagnostic.severity);
            json_add_text(item, "message", diagnostic.message);
            for (size_t i = 0; i < ARRAY_COUNT(fixes); i++) {
                if (strstr(diagnostic.message, fixes[i].mention)) {
                    json_add_text(item, "fix", fixes[i].fix);
                    break;
                }
            }
            cJSON_AddItemToArray(list, item);
        }
    }
    return list;
}
