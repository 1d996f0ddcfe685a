#include "judge/boxed/compiler/ptx_lines.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "judge/wire/compiler.h"

#define FILE_DIRECTIVE "\t.file\t"
#define LOC_DIRECTIVE "\t.loc\t"
#define PTXAS_AT_LINE "ptxas " COMPILER_BOX_STEM ".ptx, line "
// Each costs a pass over the PTX.
#define MAX_RELOCATED 100

static const char *after_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

// With a slash at its end.
static const char *working_folder(void)
{
    static char folder[PATH_MAX + 1];
    if (!*folder) {
        BUG_UNLESS(getcwd(folder, PATH_MAX));
        folder[strlen(folder)] = '/';
    }
    return folder;
}

// For a line that declares a file directly in the working folder: its name, up to a quote.
static const char *own_file_name(const char *line, long *number)
{
    const char *directive = after_prefix(line, FILE_DIRECTIVE);
    if (!directive) {
        return NULL;
    }
    char *rest;
    *number = strtol(directive, &rest, 10);
    const char *path = after_prefix(rest, " \"");
    const char *name = path ? after_prefix(path, working_folder()) : NULL;
    return name && name[strcspn(name, "/\"\n")] == '"' ? name : NULL;
}

void ptx_lines_rename_files(const char *ptx, struct buffer *into)
{
    const char *copied = ptx;
    for (const char *line = ptx; *line; line = text_next_line(line)) {
        long number;
        const char *name = own_file_name(line, &number);
        if (name) {
            buffer_append(into, copied, name - strlen(working_folder()) - copied);
            copied = name;
        }
    }
    buffer_puts(into, copied);
}

// Appends "file(line)" for the last place in the request's own files before a line of the PTX.
static bool append_origin(const char *ptx, long ptx_line, struct buffer *into)
{
    const char *names[256] = {0};
    for (const char *line = ptx; *line; line = text_next_line(line)) {
        long file;
        const char *name = own_file_name(line, &file);
        if (name && (size_t)file < ARRAY_COUNT(names)) {
            names[file] = name;
        }
    }
    const char *name = NULL;
    long source_line = 0;
    for (const char *line = ptx; *line && ptx_line-- > 0; line = text_next_line(line)) {
        const char *directive = after_prefix(line, LOC_DIRECTIVE);
        char *rest;
        size_t file = directive ? strtoul(directive, &rest, 10) : ARRAY_COUNT(names);
        if (file < ARRAY_COUNT(names) && names[file]) {
            name = names[file];
            source_line = strtol(rest, NULL, 10);
        }
    }
    if (name) {
        buffer_printf(into, "%.*s(%ld)", (int)strcspn(name, "\""), name, source_line);
    }
    return name;
}

void ptx_lines_relocate_messages(char *messages, const char *ptx, struct buffer *into)
{
    int relocated = 0;
    for (const char *line; (line = strsep(&messages, "\n"));) {
        const char *place = after_prefix(line, PTXAS_AT_LINE);
        char *rest = NULL;
        long ptx_line = place ? strtol(place, &rest, 10) : 0;
        char severity[16];
        int message = 0;
        if (place && sscanf(rest, "; %15s : %n", severity, &message) == 1 && message &&
            relocated++ < MAX_RELOCATED && append_origin(ptx, ptx_line, into)) {
            buffer_printf(into, ": %s: ptxas: ", strcmp(severity, "warning") ? "error" : severity);
            line = rest + message;
        }
        buffer_printf(into, "%s%s", line, messages ? "\n" : "");
    }
}
