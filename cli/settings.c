#include "cli/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text_file.h"

#define FILE_MAX_BYTES (64 * KIB)
#define BLANKS " \t"

struct reading {
    struct invocation *invocation;
    struct words *kept;
    bool decided[COMMAND_MAX_OPTIONS]; // a switch that is off has no value to show it
    bool in_file[COMMAND_MAX_OPTIONS]; // by the options of `settings_of`
};

static bool offer(struct reading *reading, int index, const char *value, struct error *err)
{
    struct invocation *invocation = reading->invocation;
    const struct command_option *option = &invocation->command->options[index];
    bool off = !option->value && strcmp(value, "false") == 0;
    if (!option->value && !off && strcmp(value, "true") != 0) {
        return error_set(err, ERROR_INVALID, "%s must be true or false", option->name);
    }
    if (!invocation->values[index] && !reading->decided[index] && !off) {
        words_add(reading->kept, option->value ? value : "");
        invocation->values[index] = reading->kept->items[reading->kept->count - 1];
    }
    reading->decided[index] = true;
    return true;
}

static bool read_variables(struct reading *reading, struct error *err)
{
    const struct command *command = reading->invocation->command;
    for (int i = 0; i < command_option_count(command); i++) {
        if (command_option_index(command->settings_of, command->options[i].name) < 0) {
            continue;
        }
        AUTO_FREE char *name = string_format("WARPJUDGE_%s", command->options[i].name);
        for (char *letter = name; *letter; letter++) {
            *letter = (char)(*letter == '-' ? '_' : toupper(*letter));
        }
        const char *value = getenv(name);
        if (value && *value && !offer(reading, i, value, err)) {
            return error_prefix(err, "$%s", name);
        }
        unsetenv(name);
    }
    return true;
}

static char *trim(char *text)
{
    text += strspn(text, BLANKS);
    for (char *end = strchr(text, '\0'); end > text && strchr(BLANKS, end[-1]);) {
        *--end = '\0';
    }
    return text;
}

// Drops the quotes and any comment. NULL where a quote is left open, or something follows it.
static char *bare_value(char *text)
{
    text = trim(text);
    if (*text != '"' && *text != '\'') {
        char *end = text;
        while (*end && (*end != '#' || (end > text && !strchr(BLANKS, end[-1])))) {
            end++;
        }
        *end = '\0';
        return trim(text);
    }
    char *close = strchr(text + 1, *text);
    if (!close || !strchr("#", *trim(close + 1))) {
        return NULL;
    }
    *close = '\0';
    return text + 1;
}

// A message never quotes a value, which may be a secret.
static bool read_line(struct reading *reading, char *line, struct error *err)
{
    const struct command *command = reading->invocation->command;
    char *equals = strchr(line, '=');
    if (!equals) {
        return error_set(err, ERROR_INVALID, "write it as: option = value");
    }
    *equals = '\0';
    char *name = trim(line);
    for (char *letter = name; *letter; letter++) {
        *letter = (char)(*letter == '_' ? '-' : tolower((unsigned char)*letter));
    }
    int known = command_option_index(command->settings_of, name);
    if (known < 0 || strcmp(name, "config") == 0) {
        return error_set(err, ERROR_INVALID, "%.40s is not a setting; see warpjudge %s --help",
                         name, command->settings_of->name);
    }
    if (reading->in_file[known]) {
        return error_set(err, ERROR_INVALID, "%s is set twice", name);
    }
    reading->in_file[known] = true;
    const char *value = bare_value(equals + 1);
    if (!value) {
        return error_set(err, ERROR_INVALID, "the quotes of %s must enclose its whole value", name);
    }
    int own = command_option_index(command, name);
    return own < 0 || !*value || offer(reading, own, value, err);
}

static bool read_file(struct reading *reading, const char *path, struct error *err)
{
    AUTO_BUFFER struct buffer text = {.limit_bytes = FILE_MAX_BYTES};
    if (!text_file_read(path, &text, err)) {
        return false;
    }
    char *rest = text.data;
    for (int number = 1; rest; number++) {
        char *line = trim(strsep(&rest, "\n"));
        if (*line && *line != '#' && !read_line(reading, line, err)) {
            return error_prefix(err, "%s, line %d", path, number);
        }
    }
    return true;
}

bool settings_complete(struct invocation *invocation, struct words *kept, struct error *err)
{
    if (!invocation->command->settings_of) {
        return true;
    }
    struct reading reading = {.invocation = invocation, .kept = kept};
    if (!read_variables(&reading, err)) {
        return false;
    }
    const char *path = invocation_value(invocation, "config", NULL);
    return !path || read_file(&reading, path, err);
}
