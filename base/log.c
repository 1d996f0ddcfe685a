#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/text.h"

#define FORMAT_VARIABLE "WARPJUDGE_LOG_FORMAT"

static char *as_json(const char *date, const char *level, const char *message, const cJSON *fields)
{
    AUTO_JSON cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "time", date);
    cJSON_AddStringToObject(entry, "level", level);
    json_add_text(entry, "message", message);
    const cJSON *field = NULL;
    cJSON_ArrayForEach (field, fields) {
        cJSON_AddItemToObject(entry, field->string, cJSON_Duplicate(field, false));
    }
    return json_print_escaped(entry);
}

static char *as_text(const char *date, const char *level, const char *message, const cJSON *fields)
{
    AUTO_BUFFER struct buffer line = {0};
    buffer_printf(&line, "%s %s %s", date, level, message);
    const cJSON *field = NULL;
    cJSON_ArrayForEach (field, fields) {
        AUTO_FREE char *value = json_print(field);
        buffer_printf(&line, " %s=%s", field->string, value);
    }
    // A message may quote an outsider, who must not forge a line or steer the terminal.
    char *printable = memory_new(line.bytes + 1, TEXT_PRINTABLE_GROWTH);
    text_printable(line.data, line.bytes, printable);
    for (char *at = printable; (at = strpbrk(at, "\n\t"));) {
        *at = ' ';
    }
    return printable;
}

void log_write(const char *level, const cJSON *fields, const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    char date[32];
    struct tm parts;
    time_t now = time(NULL);
    strftime(date, sizeof date, "%FT%TZ", gmtime_r(&now, &parts));
    bool json = strcmp(getenv(FORMAT_VARIABLE) ?: "", "json") == 0;
    AUTO_FREE char *line = (json ? as_json : as_text)(date, level, message, fields);
    fprintf(stderr, "%s\n", line);
}

bool log_choose_format(const char *name, struct error *err)
{
    if (strcmp(name, "text") != 0 && strcmp(name, "json") != 0) {
        return error_set(err, ERROR_INVALID, "the log format must be text or json, not %s", name);
    }
    setenv(FORMAT_VARIABLE, name, true);
    return true;
}
