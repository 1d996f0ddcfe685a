#include "judge/boxed/compiler/ptx_managed.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "base/address_space.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/words.h"

#define ATTRIBUTE ".attribute(.managed) "
// A register could hide the variable under its own name, but that crashes CUDA 12's ptxas.
#define REGISTER_SUFFIX "$at"

static const char *find_between(const char *from, const char *to, const char *part)
{
    return memmem(from, to - from, part, strlen(part));
}

static bool word_is(const char *word, size_t bytes, const char *name)
{
    return strncmp(word, name, bytes) == 0 && !name[bytes];
}

static bool opens_function(const char *line)
{
    return *line == '.' && (find_between(line, text_next_line(line), ".entry ") ||
                            find_between(line, text_next_line(line), ".func "));
}

static void rewrite_variable(const char *line, const char *attribute, struct words *names,
                             struct buffer *into)
{
    const char *rest = attribute + strlen(ATTRIBUTE);
    // The name is the first word that is neither a directive nor an alignment.
    const char *name = rest;
    while (*name && strchr(".0123456789 ", *name)) {
        name += strcspn(name, " \n");
        name += strspn(name, " ");
    }
    words_printf(names, "%.*s", (int)strcspn(name, "[ ;\n"), name);
    buffer_printf(into, ".visible .global .align 8 .u64 %s" MANAGED_POINTER_SUFFIX "; ",
                  names->items[names->count - 1]);
    buffer_append(into, line, attribute - line);
    buffer_append(into, rest, text_next_line(line) - rest);
}

// An instruction that needs no modifier is spelt like a name, but never follows a comma or bracket.
static bool is_instruction(const char *word, size_t bytes)
{
    static const char *const bare[] = {"bra", "brkpt", "call", "exit", "ret", "trap"};
    const char *before = word - 1;
    while (isspace((unsigned char)*before)) {
        before--;
    }
    for (size_t i = 0; i < ARRAY_COUNT(bare); i++) {
        if (word_is(word, bytes, bare[i])) {
            return *before != ',' && *before != '[';
        }
    }
    return false;
}

// A comment, a word with its modifiers, or one other character.
static size_t token_bytes(const char *text)
{
    size_t bytes = 0;
    while (isalnum((unsigned char)text[bytes]) || (text[bytes] && strchr("_$%.", text[bytes]))) {
        bytes++;
    }
    return text[0] == '/' && text[1] == '/' ? strcspn(text, "\n") : MAX(bytes, 1);
}

// Returns what follows the function's closing brace.
static const char *rewrite_body(const char *brace, const struct words *names, struct buffer *into)
{
    AUTO_BUFFER struct buffer body = {0};
    AUTO_FREE bool *loaded = memory_new(names->count, sizeof *loaded);
    buffer_puts(into, "{");
    const char *token = brace + 1;
    for (size_t depth = 1, bytes; *token && depth; token += bytes) {
        bytes = token_bytes(token);
        depth += (*token == '{') - (*token == '}');
        buffer_append(&body, token, bytes);
        for (size_t i = 0; i < names->count; i++) {
            const char *name = names->items[i];
            if (!word_is(token, bytes, name) || is_instruction(token, bytes)) {
                continue;
            }
            buffer_puts(&body, REGISTER_SUFFIX);
            if (!loaded[i]) {
                buffer_printf(into,
                              " .reg .u64 %s" REGISTER_SUFFIX "; ld.global.u64 %s" REGISTER_SUFFIX
                              ", [%s" MANAGED_POINTER_SUFFIX "];",
                              name, name, name);
            }
            loaded[i] = true;
        }
    }
    buffer_puts(into, buffer_text(&body));
    return token;
}

bool ptx_managed_rewrite(const char *path, struct error *err)
{
    AUTO_BUFFER struct buffer ptx = {0};
    if (!file_read(path, &ptx, err)) {
        return false;
    }
    if (!strstr(buffer_text(&ptx), ATTRIBUTE)) {
        return true;
    }
    AUTO_BUFFER struct buffer rewritten = {0};
    AUTO_WORDS struct words names = {0};
    bool awaits_body = false;
    for (const char *line = ptx.data, *end; *line; line = end) {
        end = text_next_line(line);
        const char *attribute = find_between(line, end, ATTRIBUTE);
        awaits_body |= opens_function(line);
        if (*line == '.' && attribute) {
            rewrite_variable(line, attribute, &names, &rewritten);
        } else if (*line == '{' && awaits_body) {
            end = rewrite_body(line, &names, &rewritten);
            awaits_body = false;
        } else {
            buffer_append(&rewritten, line, end - line);
        }
    }
    return file_write(path, rewritten.data, rewritten.bytes, 0600, err);
}
