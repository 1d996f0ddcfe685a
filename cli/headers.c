// No condition is evaluated. A header is copied in wherever it is included, and the compiler's own
// preprocessor then decides what counts.
#include "cli/headers.h"

#include <ctype.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/source_text.h"
#include "base/text.h"
#include "base/text_file.h"
#include "protocol/verdict.h"

#define BLANKS " \t\f\v"
#define MOST_DEPTH 64
#define MOST_FILES 256

static const char *const suffixes[] = {".h", ".cuh", ".hpp", ".hh", ".hxx", ".inl", ".inc", ".cu"};

struct file {
    char *real_path;
    struct buffer text;
    char *code;     // the text, with blanks in place of comments and raw strings
    bool has_once;  // #pragma once
    bool has_guard; // one #ifndef holds all of it
    bool is_open;
    bool was_copied;
    bool is_spent; // including it again would add nothing
};

struct joining {
    const char *const *folders;
    struct words roots; // the real paths of the folders that may be read
    struct file files[MOST_FILES];
    struct joined_source joined;
    int depth;
    bool found_any;
};

void joined_source_free(struct joined_source *source)
{
    buffer_free(&source->text);
    words_free(&source->paths);
    buffer_free(&source->origins);
}

static void joining_free(struct joining *joining)
{
    for (size_t i = 0; i < joining->joined.paths.count; i++) {
        free(joining->files[i].real_path);
        buffer_free(&joining->files[i].text);
        free(joining->files[i].code);
    }
    words_free(&joining->roots);
    joined_source_free(&joining->joined);
}

static size_t length_through(const char *at, size_t from, const char *closing)
{
    const char *end = strstr(at + from, closing);
    return end ? (size_t)(end - at) + strlen(closing) : strlen(at);
}

// Of the comment or raw string that starts here, or 0.
static size_t hidden_length(const char *at)
{
    if (at[0] == '/' && at[1] == '/') {
        size_t length = strcspn(at, "\n");
        while (at[length] && at[length - 1] == '\\') {
            length += 1 + strcspn(at + length + 1, "\n");
        }
        return length;
    }
    if (at[0] == '/' && at[1] == '*') {
        return length_through(at, 2, "*/");
    }
    size_t mark = at[0] == 'R' && at[1] == '"' ? strcspn(at + 2, "( )\"\n") : 0;
    if (at[0] != 'R' || at[1] != '"' || at[2 + mark] != '(') {
        return 0;
    }
    AUTO_FREE char *closing = string_format(")%.*s\"", (int)mark, at + 2);
    return length_through(at, 3 + mark, closing);
}

// Of the string, character or number that starts here, and otherwise 1. A number may hold a quote.
static size_t literal_length(const char *at)
{
    size_t length = 1;
    if (isdigit((unsigned char)*at)) {
        return strspn(at, "0123456789abcdefABCDEFx'");
    }
    if (*at != '"' && *at != '\'') {
        return 1;
    }
    while (at[length] && at[length] != *at && at[length] != '\n') {
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    }
    return length + (at[length] == *at);
}

static char *code_of(const char *text)
{
    char *code = string_copy(text);
    for (char *at = code; *at;) {
        size_t hidden = hidden_length(at);
        at += hidden ? 0 : literal_length(at);
        for (; hidden; hidden--, at++) {
            *at = *at == '\n' ? '\n' : ' ';
        }
    }
    return code;
}

// What follows a directive whose name starts so, or NULL where the line has none.
static const char *after_directive(const char *line, const char *name)
{
    line += strspn(line, BLANKS);
    line = *line == '#' ? line + 1 + strspn(line + 1, BLANKS) : "";
    return text_starts_with(line, name) ? line + strlen(name) + strspn(line + strlen(name), BLANKS)
                                        : NULL;
}

static bool is_pragma_once(const char *line)
{
    return text_starts_with(after_directive(line, "pragma") ?: "", "once");
}

static int depth_change(const char *line)
{
    return (after_directive(line, "if") != NULL) - (after_directive(line, "endif") != NULL);
}

static const char *skip_blank_lines(const char *at)
{
    return at + strspn(at, BLANKS "\n");
}

static bool has_guard(const char *code)
{
    const char *line = skip_blank_lines(code);
    const char *tested = after_directive(line, "ifndef");
    const char *defined = after_directive(skip_blank_lines(text_next_line(line)), "define");
    size_t length = tested ? strcspn(tested, BLANKS "\n") : 0;
    if (!length || !defined || strcspn(defined, BLANKS "\n") != length ||
        strncmp(tested, defined, length) != 0) {
        return false;
    }
    int depth = 0;
    do {
        depth += depth_change(line);
        if (depth == 1 && after_directive(line, "el")) {
            return false;
        }
        line = text_next_line(line);
    } while (depth && *line);
    return !*skip_blank_lines(line);
}

static int add_file(struct joining *joining, const char *path, const char *real_path,
                    const struct buffer *text)
{
    struct file *file = &joining->files[joining->joined.paths.count];
    words_add(&joining->joined.paths, path);
    file->real_path = string_copy(real_path);
    source_text_clean(buffer_text(text), text->bytes, &file->text);
    file->code = code_of(buffer_text(&file->text));
    file->has_guard = has_guard(file->code);
    for (const char *line = file->code; *line; line = text_next_line(line)) {
        file->has_once |= is_pragma_once(line);
    }
    return (int)(file - joining->files);
}

static bool find_or_read(struct joining *joining, const char *path, const char *real_path,
                         int *index, struct error *err)
{
    for (*index = 0; (size_t)*index < joining->joined.paths.count; ++*index) {
        if (strcmp(joining->files[*index].real_path, real_path) == 0) {
            return true;
        }
    }
    AUTO_BUFFER struct buffer text = {.limit_bytes = SOURCE_MAX_BYTES};
    if (*index == MOST_FILES) {
        return error_set(err, ERROR_TOO_LARGE, "it includes more than %d files", MOST_FILES);
    }
    if (!file_read(path, &text, err) || !text_file_to_utf8(path, &text, err)) {
        return false;
    }
    if (memchr(buffer_text(&text), '\0', text.bytes)) {
        return error_set(err, ERROR_INVALID, "%s has NUL bytes, so it is not text", path);
    }
    add_file(joining, path, real_path, &text);
    return true;
}

// Adds a line, which is the two texts.
static void emit(struct joining *joining, struct origin origin, const char *ours,
                 const char *theirs, size_t bytes)
{
    buffer_printf(&joining->joined.text, "%s%.*s\n", ours, (int)bytes, theirs);
    buffer_append(&joining->joined.origins, &origin, sizeof origin);
}

static char *path_if_file(const char *folder, const char *name)
{
    AUTO_FREE char *path = *name == '/' || strcmp(folder, ".") == 0
                               ? string_copy(name)
                               : string_format("%s/%s", folder, name);
    struct stat found;
    return stat(path, &found) == 0 && S_ISREG(found.st_mode) ? TAKE(path) : NULL;
}

// NULL where the compiler is to look for it.
static char *search(const struct joining *joining, int includer, const char *name, bool quoted)
{
    AUTO_FREE char *own = string_copy(joining->joined.paths.items[includer]);
    char *path = quoted ? path_if_file(dirname(own), name) : NULL;
    for (size_t i = 0; !path && joining->folders[i]; i++) {
        path = path_if_file(joining->folders[i], name);
    }
    return path;
}

// The #error for a file that may not be read, or NULL.
static const char *find_objection(const struct joining *joining, const char *real_path)
{
    bool is_within = false;
    for (size_t i = 0; i < joining->roots.count; i++) {
        is_within |= text_starts_with(real_path, joining->roots.items[i]);
    }
    bool is_source = false;
    for (size_t i = 0; i < ARRAY_COUNT(suffixes); i++) {
        is_source |= strcmp(strrchr(real_path, '.') ?: "", suffixes[i]) == 0;
    }
    if (!is_source) {
        return "#error The name of a header must end in .h, .cuh, .hpp, .hh, .hxx, .inl, .inc or "
               ".cu: ";
    }
    if (!is_within) {
        return "#error This header is outside the folder of the source, so name its folder with "
               "-I: ";
    }
    return joining->depth == MOST_DEPTH ? "#error The headers include each other without end: "
                                        : NULL;
}

static bool copy_file(struct joining *joining, int index, struct origin from, bool is_certain,
                      struct error *err);

// `spelling` is the header's name, with its quotes or angle brackets.
static bool include(struct joining *joining, struct origin origin, const char *spelling,
                    size_t bytes, const char *path, bool is_certain, struct error *err)
{
    AUTO_FREE char *real_path = realpath(path, NULL);
    if (!real_path) {
        return error_errno(err, "cannot find %s", path);
    }
    const char *objection = find_objection(joining, real_path);
    int index = 0;
    joining->found_any = true;
    emit(joining, origin, objection ?: "// #include ", spelling, bytes);
    if (objection || !find_or_read(joining, path, real_path, &index, err)) {
        return objection != NULL;
    }
    const struct file *file = &joining->files[index];
    if (file->is_spent || (file->is_open && (file->has_once || file->has_guard))) {
        return true;
    }
    bool copied = copy_file(joining, index, origin, is_certain, err);
    emit(joining, origin, "// end of ", spelling, bytes);
    return copied;
}

// Any comment that ends or begins on the line of an #include stays whole.
static bool copy_line(struct joining *joining, struct origin origin, const char *code,
                      bool is_certain, struct error *err)
{
    const struct file *file = &joining->files[origin.file];
    const char *text = buffer_text(&file->text) + (code - file->code);
    size_t bytes = strcspn(code, "\n");
    const char *spelling = after_directive(code, "include") ?: "";
    bool quoted = *spelling == '"';
    size_t length = quoted || *spelling == '<' ? strcspn(spelling + 1, quoted ? "\"\n" : ">\n") : 0;
    bool is_closed = length && spelling[length + 1] && spelling[length + 1] != '\n';
    AUTO_FREE char *name = is_closed ? string_format("%.*s", (int)length, spelling + 1) : NULL;
    AUTO_FREE char *path = name ? search(joining, origin.file, name, quoted) : NULL;
    size_t start = strspn(code, BLANKS);
    if (is_pragma_once(code)) {
        size_t end = (size_t)(strstr(code, "once") - code) + strlen("once");
        AUTO_FREE char *before = string_format("%.*s", (int)start, text);
        emit(joining, origin, before, text + end, bytes - end);
        return true;
    }
    if (!path) {
        emit(joining, origin, "", text, bytes);
        return true;
    }
    if (start > strspn(text, BLANKS)) {
        emit(joining, origin, "", text, start);
    }
    size_t end = (size_t)(spelling - code) + length + 2;
    bool included = include(joining, origin, spelling, length + 2, path, is_certain, err);
    if (end + strspn(text + end, BLANKS) < bytes) {
        emit(joining, origin, "", text + end, bytes - end);
    }
    return included;
}

// It `is_certain` where no condition stands over its #include.
static bool copy_file(struct joining *joining, int index, struct origin from, bool is_certain,
                      struct error *err)
{
    struct file *file = &joining->files[index];
    AUTO_FREE char *guard = string_format("WARPJUDGE_ONCE_%d", index);
    bool needs_guard = file->has_once && (!is_certain || file->was_copied);
    if (needs_guard) {
        emit(joining, from, "#ifndef ", guard, strlen(guard));
        emit(joining, from, "#define ", guard, strlen(guard));
    }
    file->is_open = file->was_copied = true;
    joining->depth++;
    int conditions = 0;
    struct origin origin = {index, 1};
    for (const char *line = file->code; *line; line = text_next_line(line), origin.line++) {
        conditions += depth_change(line);
        if (!copy_line(joining, origin, line, is_certain && conditions <= file->has_guard, err)) {
            return false;
        }
        if (joining->found_any && joining->joined.text.bytes > SOURCE_MAX_BYTES - KIB) {
            return error_set(
                err, ERROR_TOO_LARGE,
                "with its headers it is larger than the limit of %llu KiB, which it passes in %s",
                SOURCE_MAX_BYTES / KIB, joining->joined.paths.items[index]);
        }
    }
    joining->depth--;
    file->is_open = false;
    file->is_spent = is_certain && (file->has_once || file->has_guard);
    if (needs_guard) {
        emit(joining, from, "#endif", "", 0);
    }
    return true;
}

static bool add_root(struct joining *joining, const char *folder, struct error *err)
{
    AUTO_FREE char *real_path = realpath(folder, NULL);
    if (!real_path) {
        return error_errno(err, "cannot look for headers in %s", folder);
    }
    words_printf(&joining->roots, "%s%s", real_path, real_path[1] ? "/" : "");
    return true;
}

bool headers_join(const char *path, const char *const *folders, struct joined_source *source,
                  struct error *err)
{
    // The judge says what is wrong with such a file.
    if (memchr(buffer_text(&source->text), '\0', source->text.bytes)) {
        return true;
    }
    CLEANUP(joining_free) struct joining joining = {.folders = folders};
    AUTO_FREE char *folder = string_copy(path);
    AUTO_FREE char *real_path = realpath(path, NULL);
    bool ok = add_root(&joining, dirname(folder), err);
    for (size_t i = 0; ok && folders[i]; i++) {
        ok = add_root(&joining, folders[i], err);
    }
    if (!ok || !copy_file(&joining, add_file(&joining, path, real_path ?: "", &source->text),
                          (struct origin){0, 1}, true, err)) {
        return error_prefix(err, "%s", path);
    }
    if (joining.found_any) {
        joined_source_free(source);
        *source = joining.joined;
        joining.joined.text = joining.joined.origins = (struct buffer){0};
        source->paths = (struct words){0};
        words_add_list(&source->paths, (const char *const *)joining.joined.paths.items);
    }
    return true;
}
