#include "judge/compiler/ptx_managed.h"

#include <string.h>

#include "base/file.h"
#include "base/words.h"
#include "judge/address_space.h"

#define ATTRIBUTE ".attribute(.managed) "

static const char *find_between(const char *from, const char *to, const char *part)
{
    return memmem(from, to - from, part, strlen(part));
}

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

static bool opens_function(const char *line)
{
    return *line == '.' && (find_between(line, next_line(line), ".entry ") ||
                            find_between(line, next_line(line), ".func "));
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
    buffer_append(into, rest, next_line(line) - rest);
}

static void rewrite_opening(const char *brace, const struct words *names, struct buffer *into)
{
    const char *end = brace;
    while (*end && !opens_function(end)) {
        end = next_line(end);
    }
    buffer_puts(into, "{");
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        if (find_between(brace, end, name)) {
            buffer_printf(into, " .reg .u64 %s; ld.global.u64 %s, [%s" MANAGED_POINTER_SUFFIX "];",
                          name, name, name);
        }
    }
    buffer_append(into, brace + 1, next_line(brace) - brace - 1);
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
    for (const char *line = ptx.data; *line; line = next_line(line)) {
        const char *attribute = find_between(line, next_line(line), ATTRIBUTE);
        awaits_body |= opens_function(line);
        if (*line == '.' && attribute) {
            rewrite_variable(line, attribute, &names, &rewritten);
        } else if (*line == '{' && awaits_body) {
            rewrite_opening(line, &names, &rewritten);
            awaits_body = false;
        } else {
            buffer_append(&rewritten, line, next_line(line) - line);
        }
    }
    return file_write(path, rewritten.data, rewritten.bytes, 0600, err);
}
