// Reads the tools' messages:
//
//   solution.cu(12): warning #177-D: text      the EDG front end; indented lines may follow
//   solution.cu:12:5: fatal error: text        gcc; the assembler gives no column
//   ptxas error   : text                       about no line in particular
//
// An error inside a header counts at the line of the file that led there.
#include "judge/languages/cuda/compiler.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/words.h"
#include "judge/languages/cuda/fixes.h"

#define MAX_DIAGNOSTICS 50

struct diagnostic {
    size_t file_bytes; // of the name that starts its line; 0 for ptxas
    long line;
    long column;
    enum severity severity; // none for a note
    const char *message;
};

// Returns what follows the position, or NULL if `text` does not start with one.
static const char *parse_position(const char *text, struct diagnostic *diagnostic)
{
    if ((*text != '(' && *text != ':') || !isdigit((unsigned char)text[1])) {
        return NULL;
    }
    char *end;
    diagnostic->line = strtol(text + 1, &end, 10);
    diagnostic->column = 0;
    if (*text == '(') {
        return text_starts_with(end, "): ") ? end + 3 : NULL;
    }
    if (*end == ':' && isdigit((unsigned char)end[1])) {
        diagnostic->column = strtol(end + 1, &end, 10);
    }
    return text_starts_with(end, ": ") ? end + 2 : NULL;
}

// Whether the line opens a message.
static bool parse_line(const char *line, struct diagnostic *diagnostic)
{
    *diagnostic = (struct diagnostic){0};
    const char *rest = NULL;
    if (text_starts_with(line, "ptxas ") && !strstr(line, "assembly aborted")) {
        rest = line;
    }
    for (const char *c = line; !rest && *c && *line != ' '; c++) {
        rest = parse_position(c, diagnostic);
        diagnostic->file_bytes = c - line;
    }
    const char *colon = rest ? strstr(rest, ": ") : NULL;
    if (!colon) {
        return false;
    }
    AUTO_FREE char *kind = string_format("%.*s", (int)(colon - rest), rest);
    diagnostic->message = colon + 2;
    if (strcasestr(kind, "error") || strstr(kind, "fatal")) {
        diagnostic->severity = SEVERITY_ERROR;
    } else if (strcasestr(kind, "warning")) {
        diagnostic->severity = SEVERITY_WARNING;
    }
    return true;
}

static bool is_caret(const char *line)
{
    return line && line[strspn(line, " \t")] == '^';
}

// The front end goes on with lines such as "argument types are: ...", up to the quoted source.
static void append_details(char *const *lines, struct buffer *message)
{
    for (; *lines && text_starts_with(*lines, "            ") && !is_caret(lines[1]); lines++) {
        buffer_printf(message, "\n%s", *lines + strspn(*lines, " "));
    }
}

// The front end names the line after the message: "instantiation of ... at line 7 of solution.cu".
static long instantiating_line(char *const *lines, const char *file_name)
{
    struct diagnostic next;
    for (; *lines && !(parse_line(*lines, &next) && next.severity); lines++) {
        const char *at = strstr(*lines, " at line ");
        char *rest;
        long line = at ? strtol(at + strlen(" at line "), &rest, 10) : 0;
        if (line && text_starts_with(rest, " of ") && strcmp(rest + 4, file_name) == 0) {
            return line;
        }
    }
    return 0;
}

// gcc names it before: "In file included from solution.cu:7:".
static long including_line(const char *line, const char *file_name)
{
    AUTO_FREE char *mark = string_format(" from %s:", file_name);
    const char *found = line ? strstr(line, mark) : NULL;
    return found ? strtol(found + strlen(mark), NULL, 10) : 0;
}

// Moves the diagnostic of `lines[index]` into the file. False if it has nothing to do with it.
static bool place_in_file(char *const *lines, size_t index, const char *file_name,
                          struct diagnostic *diagnostic)
{
    if (diagnostic->file_bytes == 0) {
        return strcmp(file_name, COMPILER_ENTRY_FILE) != 0;
    }
    if (diagnostic->file_bytes == strlen(file_name) && text_starts_with(lines[index], file_name)) {
        return true;
    }
    diagnostic->column = 0;
    diagnostic->line = including_line(index ? lines[index - 1] : NULL, file_name);
    if (!diagnostic->line) {
        diagnostic->line = instantiating_line(lines + index + 1, file_name);
    }
    return diagnostic->line && diagnostic->severity == SEVERITY_ERROR;
}

// Host and device passes often say the same thing.
static void add_once(struct result_diagnostic_list *list, const struct diagnostic *diagnostic,
                     const char *message)
{
    FOR_ITEMS (earlier, list) {
        if (earlier->line == diagnostic->line && earlier->column == diagnostic->column &&
            earlier->severity == diagnostic->severity && strcmp(earlier->message, message) == 0) {
            return;
        }
    }
    const char *fix = fix_for_message(diagnostic->message);
    *ITEMS_ADD(list) = (struct result_diagnostic){.line = diagnostic->line,
                                                  .column = diagnostic->column,
                                                  .severity = diagnostic->severity,
                                                  .message = string_copy(message),
                                                  .fix = fix ? string_copy(fix) : NULL};
}

static void add_with_severity(struct result_diagnostic_list *list, const struct words *lines,
                              const char *file_name, enum severity severity)
{
    for (size_t i = 0; i < lines->count && list->count < MAX_DIAGNOSTICS; i++) {
        struct diagnostic diagnostic;
        if (parse_line(lines->items[i], &diagnostic) && diagnostic.severity == severity &&
            place_in_file(lines->items, i, file_name, &diagnostic)) {
            AUTO_BUFFER struct buffer message = {0};
            buffer_puts(&message, diagnostic.message);
            append_details(lines->items + i + 1, &message);
            add_once(list, &diagnostic, buffer_text(&message));
        }
    }
}

struct result_diagnostic_list compiler_diagnostics(const char *output, const char *file_name)
{
    AUTO_WORDS struct words lines = {0};
    AUTO_FREE char *copy = string_copy(output);
    char *rest = copy;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        words_add(&lines, line);
    }
    struct result_diagnostic_list list = {0};
    add_with_severity(&list, &lines, file_name, SEVERITY_ERROR);
    add_with_severity(&list, &lines, file_name, SEVERITY_WARNING);
    return list;
}
