// A loaded module: its variables, and its functions with their bodies still unread.
#pragma once

#include "base/buffer.h"
#include "base/list.h"
#include "emulator/emulator.h"
#include "emulator/machine/heap.h"
#include "emulator/ptx/names.h"
#include "emulator/ptx/types.h"

// Unused bytes on each side of a variable, which stand for a buffer's margins.
#define VARIABLE_MARGIN_BYTES 128

struct variable {
    struct declaration declared;
    enum space space;
    uint64_t address;      // of a global or constant variable
    struct buffer initial; // its first bytes; the rest start as zero
    char *label;           // for messages
};

// Every function, though only a kernel leaves the library.
struct emulator_kernel {
    struct emulator_module *module;
    struct slice name;
    bool is_entry;
    const char *body; // at its "{"; NULL where it is only declared
    // The parameters, and then any result.
    LIST(struct emulator_parameter) parameters;
    LIST(struct slice) parameter_names;
    bool has_result;
    uint32_t parameter_bytes;
    int max_threads;
    uint32_t least_blocks; // that __launch_bounds__ wants on a multiprocessor, or 0
    bool needs_clusters;
    struct program *program; // of a kernel, once it has been needed
};

// The scopes of a module's names.
enum {
    NAMES_OF_VARIABLES,
    NAMES_OF_FUNCTIONS,
    NAMES_OF_SOURCE_FILES, // the numbers of the .file directives that name a .cu file
};

struct emulator_module {
    char *text;
    struct names names;
    LIST(struct variable) variables;
    LIST(struct emulator_kernel) functions;
    uint64_t arena_next;
    uint64_t arena_end;
    LIST(struct emulator_region) regions; // the variables and the heap, by address
    LIST(bool) region_is_constant;
    struct heap heap;
};

// Reads a variable's declaration and first value, from after its state space, and places it.
MUST_USE bool variable_read(struct emulator_module *module, struct lexer *lexer, enum space space,
                            struct error *err);
// Fails with ERROR_UNSUPPORTED, quoting the text at `lexer`.
MUST_USE bool module_unreadable(const struct emulator_module *module, const struct lexer *lexer,
                                struct error *err);
// The last plain name in a mangled one: "scan" for _ZN3cub4scanIiEEvPT_.
struct slice name_unmangled(struct slice name);
