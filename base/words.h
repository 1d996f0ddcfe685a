// A growing list of strings that ends with NULL, such as a command line. A zeroed struct is empty.
#pragma once

#include <stddef.h>

#include "base/attributes.h"

struct words {
    char **items; // NULL until the first is added
    size_t count;
};

// Adds copies of a list that ends with NULL. Takes NULL.
void words_add_list(struct words *words, const char *const *list);
#define words_add(words, ...) words_add_list(words, (const char *const[]){__VA_ARGS__, NULL})
void words_printf(struct words *words, const char *format, ...) PRINTF_LIKE(2);

void words_free(struct words *words);
#define AUTO_WORDS CLEANUP(words_free)
