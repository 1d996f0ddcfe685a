// A kernel's PTX and SASS as rows, each with the line of the source that it came from. Code that
// was inlined from a header belongs to the innermost call in the source.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "judge/explain/inspection/listing.h"

#define ROW_MAX_BYTES 400
#define ROW_JSON_BYTES 24
#define NAME_MAX_BYTES 60
#define SIGNATURE_MAX_BYTES 400
#define CALLEES_MAX 16

struct walk {
    const struct listing *listing;
    const struct listed_function *function;
    const char *short_name;
    size_t room_bytes;
    struct result_code_row_list *rows;
    int instructions;
    int left_out;

    int line;
    int first_line;
    bool tensor_cores;
    int *local_accesses; // by line
};

// "cub::Reduce" for "(anonymous namespace)::cub::Reduce<float, 4>".
static char *name_without_arguments(const char *name)
{
    static const char anonymous[] = "(anonymous namespace)::";
    AUTO_BUFFER struct buffer kept = {0};
    for (const char *at = name; *at && *at != '<' && at < name + SIGNATURE_MAX_BYTES; at++) {
        if (text_starts_with(at, anonymous)) {
            at += strlen(anonymous) - 1;
        } else {
            buffer_append(&kept, at, 1);
        }
    }
    const char *text = buffer_text(&kept);
    for (const char *scope; strlen(text) > NAME_MAX_BYTES / 2 && (scope = strstr(text, "::"));) {
        text = scope + 2;
    }
    return string_format("%.*s", NAME_MAX_BYTES, text);
}

// With single spaces, and the function's short name for its mangled one.
static void tidy_row(const struct walk *walk, const char *text, struct buffer *row)
{
    const char *mangled = walk->function->mangled;
    for (const char *at = text; *at && !row->overflowed; at++) {
        if (*at == '_' && text_starts_with(at, mangled)) {
            buffer_puts(row, walk->short_name);
            at += strlen(mangled) - 1;
        } else if (isgraph((unsigned char)*at)) {
            buffer_append(row, at, 1);
        } else if (row->bytes && isgraph((unsigned char)at[1]) && at[1] != ';') {
            buffer_puts(row, " ");
        }
    }
}

static void add_row(struct walk *walk, int line, const char *text)
{
    AUTO_BUFFER struct buffer row = {.limit_bytes = ROW_MAX_BYTES};
    if (!walk->left_out) {
        tidy_row(walk, text, &row);
    }
    if (walk->left_out || row.bytes + ROW_JSON_BYTES > walk->room_bytes) {
        walk->left_out++;
        return;
    }
    walk->room_bytes -= row.bytes + ROW_JSON_BYTES;
    *ITEMS_ADD(walk->rows) = (struct result_code_row){line, string_copy(buffer_text(&row))};
}

static void move_to_line(struct walk *walk, long line)
{
    walk->line = line > 0 && line <= walk->listing->source_lines ? (int)line : 0;
}

// .loc FILE LINE COLUMN[, function_name NAME, inlined_at FILE LINE COLUMN]. The places of a chain
// of calls come outermost first, so a header that a header called keeps the line that we have.
static void follow_location(struct walk *walk, const char *directive)
{
    const char *caller = strstr(directive, "inlined_at ");
    const char *places[] = {directive + strlen(".loc"), caller ? strchr(caller, ' ') : NULL};
    for (size_t i = 0; i < ARRAY_COUNT(places) && places[i]; i++) {
        char *rest = NULL;
        if (strtol(places[i], &rest, 10) == walk->listing->file_number) {
            move_to_line(walk, strtol(rest, NULL, 10));
            walk->first_line = walk->first_line ?: walk->line;
            return;
        }
    }
    walk->line = caller ? walk->line : 0;
}

static bool is_label(const char *text)
{
    return *text && text[strlen(text) - 1] == ':';
}

static void walk_ptx(struct walk *walk, const struct listed_function *function)
{
    AUTO_FREE char *copy = string_copy(function->ptx);
    char *rest = copy;
    walk->line = 0;
    for (char *text; (text = strsep(&rest, "\n"));) {
        text += strspn(text, " \t");
        if (text_starts_with(text, ".loc\t")) {
            follow_location(walk, text);
        } else if (*text && !text_starts_with(text, "//") && !text_starts_with(text, ".reg ")) {
            bool is_code = !is_label(text) && *text != '.' && text[1];
            walk->instructions += is_code && strchr(text, ';');
            walk->tensor_cores |= strstr(text, "mma.") != NULL;
            walk->local_accesses[walk->line] += strstr(text, "ld.local") != NULL;
            add_row(walk, is_code ? walk->line : 0, text);
        }
    }
}

// A function that was not inlined follows the kernel that calls it.
static void walk_ptx_with_callees(struct walk *walk)
{
    const struct listing *listing = walk->listing;
    walk_ptx(walk, walk->function);
    int first_line = walk->first_line;
    for (size_t i = 0, tried = 0; i < listing->count && tried < CALLEES_MAX; i++) {
        const struct listed_function *callee = &listing->functions[i];
        tried += !callee->is_kernel;
        if (!callee->is_kernel && strstr(walk->function->ptx, callee->mangled)) {
            walk_ptx(walk, callee);
        }
    }
    walk->first_line = first_line;
}

// //## File "PATH", line N [inlined at ...]: one for each call of a chain, innermost first.
static void follow_sass_location(struct walk *walk, const char *quoted, bool starts_chain)
{
    const char *number = strstr(quoted, "\", line ");
    walk->line = starts_chain ? 0 : walk->line;
    if (!walk->line && number && listing_names_source(walk->listing, quoted)) {
        move_to_line(walk, strtol(number + strlen("\", line "), NULL, 10));
    }
}

static void walk_sass(struct walk *walk)
{
    AUTO_FREE char *copy = string_copy(walk->function->sass);
    char *rest = copy;
    bool in_chain = false;
    for (char *text; (text = strsep(&rest, "\n"));) {
        text += strspn(text, " \t");
        const char *code = text_starts_with(text, "/*") ? strstr(text, "*/") : NULL;
        bool is_location = text_starts_with(text, "//## File ");
        if (is_location) {
            follow_sass_location(walk, text + strlen("//## File "), !in_chain);
        } else if (code && !strstr(code, " NOP")) {
            walk->instructions++;
            walk->local_accesses[walk->line] += strstr(code, " LDL") || strstr(code, " STL");
            add_row(walk, walk->line, code + 2);
        } else if (is_label(text)) {
            // A subroutine, such as the slow path of a division, may have no lines of its own.
            walk->line = *text == '$' ? 0 : walk->line;
            add_row(walk, 0, text);
        }
        in_chain = is_location;
    }
}

// A kernel takes most of the room that is left, and never all.
static void add_code(struct walk *walk, void (*walker)(struct walk *), size_t *room_bytes,
                     struct result_inspected_code *code)
{
    walk->rows = &code->rows;
    walk->room_bytes = *room_bytes / 4 * 3;
    walk->instructions = walk->left_out = walk->line = 0;
    memset(walk->local_accesses, 0, (walk->listing->source_lines + 1) * sizeof(int));
    *room_bytes -= walk->room_bytes;
    walker(walk);
    *room_bytes += walk->room_bytes;
    code->instructions = walk->instructions;
    code->left_out = walk->left_out;
}

static int line_of_most_local_accesses(const struct walk *walk)
{
    int most = 0;
    walk->local_accesses[0] = 0;
    for (int line = 1; line <= walk->listing->source_lines; line++) {
        most = walk->local_accesses[line] > walk->local_accesses[most] ? line : most;
    }
    return most;
}

void code_describe(const struct listing *listing, const struct listed_function *function,
                   struct code_room *room, struct result_inspected_kernel *kernel)
{
    AUTO_FREE char *short_name = name_without_arguments(function->name);
    AUTO_FREE int *local_accesses = memory_new(listing->source_lines + 1, sizeof(int));
    struct walk walk = {listing, function, short_name, .local_accesses = local_accesses};
    kernel->name = string_copy(short_name);
    kernel->full_name = string_format("%.*s", SIGNATURE_MAX_BYTES, function->name);
    add_code(&walk, walk_ptx_with_callees, &room->ptx_bytes, ENSURE(kernel->ptx));
    if (*function->sass) {
        add_code(&walk, walk_sass, &room->sass_bytes, ENSURE(kernel->sass));
    }
    SET(kernel, line, walk.first_line);
    SET(kernel, local_memory_line, line_of_most_local_accesses(&walk));
    SET(kernel, launches_others, strstr(function->ptx, "LaunchDevice") != NULL);
    SET(kernel, tensor_cores, walk.tensor_cores);
}
