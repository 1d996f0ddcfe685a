#include "base/words.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

static void add_owned(struct words *words, char *word)
{
    words->items = memory_resize(words->items, words->count + 2, sizeof *words->items);
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

void words_add_list(struct words *words, const char *const *list)
{
    for (; list && *list; list++) {
        add_owned(words, string_copy(*list));
    }
}

void words_printf(struct words *words, const char *format, ...)
{
    char *word;
    va_list arguments;
    va_start(arguments, format);
    BUG_UNLESS(vasprintf(&word, format, arguments) >= 0);
    va_end(arguments);
    add_owned(words, word);
}

void words_free(struct words *words)
{
    for (size_t i = 0; i < words->count; i++) {
        free(words->items[i]);
    }
    free(words->items);
    *words = (struct words){0};
}
