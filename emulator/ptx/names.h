// A hash table from a name in a numbered scope to a number. A zeroed table is empty. The names'
// text must outlive it.
#pragma once

#include <stddef.h>

#include "emulator/ptx/lexer.h"

struct names {
    struct name_entry *entries;
    size_t count;
    size_t capacity;
};

void names_set(struct names *names, uint32_t scope, struct slice name, uint32_t value);
MUST_USE bool names_get(const struct names *names, uint32_t scope, struct slice name,
                        uint32_t *value);
void names_free(struct names *names);
