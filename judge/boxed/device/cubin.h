// Reads the symbol table of a cubin, which is an ELF file made from hostile source.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/attributes.h"

struct cubin_symbol {
    const char *name;
    bool function; // or else a variable
    size_t bytes;
};

// Calls `visit` for each function and variable. False where the file is malformed.
MUST_USE bool cubin_visit_symbols(const void *cubin, size_t bytes,
                                  void (*visit)(const struct cubin_symbol *symbol, void *context),
                                  void *context);
