#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *memory)
{
    if (!memory) {
        fputs("warpjudge: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *memory_new(size_t count, size_t item_bytes)
{
    return checked(calloc(count ? count : 1, item_bytes));
}

void *memory_resize(void *memory, size_t count, size_t item_bytes)
{
    return checked(reallocarray(memory, count ? count : 1, item_bytes));
}

char *string_copy(const char *text)
{
    return checked(strdup(text));
}

char *string_vformat(const char *format, va_list arguments)
{
    char *text = NULL;
    return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *string_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = string_vformat(format, arguments);
    va_end(arguments);
    return text;
}

void memory_free_at(void *pointer_to_pointer)
{
    free(*(void **)pointer_to_pointer);
}
