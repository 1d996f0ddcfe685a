// Variables at a module's top level: their place in the arena and their first values.
#include "emulator/ptx/module.h"

#define MAX_INITIAL_BYTES (256 * MIB)

// Reads "name+4" or "generic(name)+4".
static bool read_pointer(const struct emulator_module *module, struct lexer *lexer, uint64_t *value)
{
    bool wrapped = lexer_accept(lexer, "generic") && lexer_accept(lexer, "(");
    struct slice name = lexer_next(lexer);
    uint32_t index = 0;
    if (names_get(&module->names, NAMES_OF_VARIABLES, name, &index)) {
        *value = module->variables.items[index].address;
    } else if (names_get(&module->names, NAMES_OF_FUNCTIONS, name, &index)) {
        *value = FUNCTION_WINDOW + index;
    } else {
        return false;
    }
    if (wrapped && !lexer_accept(lexer, ")")) {
        return false;
    }
    *value += lexer_offset(lexer);
    return *value != 0;
}

static bool read_element(const struct emulator_module *module, struct lexer *lexer, enum type type,
                         uint64_t *value)
{
    struct number number;
    if (!lexer_number(lexer, &number)) {
        return read_pointer(module, lexer, value);
    }
    if (!lexer_accept(lexer, "(")) {
        *value = type_literal(type, number);
        return true;
    }
    // 0xFF00(pointer) is one byte of a pointer in a packed struct.
    if (!number.bits || !read_pointer(module, lexer, value)) {
        return false;
    }
    *value = (*value & number.bits) >> __builtin_ctzll(number.bits);
    return lexer_accept(lexer, ")");
}

static bool read_initial(const struct emulator_module *module, struct lexer *lexer,
                         struct variable *variable)
{
    enum type type = variable->declared.type;
    bool braced = lexer_accept(lexer, "{");
    do {
        uint64_t value[2] = {0};
        if (!read_element(module, lexer, type, value)) {
            return false;
        }
        buffer_append(&variable->initial, value, type_bytes(type));
    } while (braced && lexer_accept(lexer, ","));
    if (!variable->declared.bytes) {
        variable->declared.bytes = variable->initial.bytes;
    }
    return (!braced || lexer_accept(lexer, "}")) && !variable->initial.overflowed &&
           variable->initial.bytes <= variable->declared.bytes;
}

static bool claim_arena(struct emulator_module *module, struct variable *variable,
                        struct error *err)
{
    struct slice name = name_unmangled(variable->declared.name);
    module->arena_next = variable->address + variable->declared.bytes + VARIABLE_MARGIN_BYTES;
    if (module->arena_next > module->arena_end) {
        return error_set(err, ERROR_TOO_LARGE,
                         "the variable %.*s, of %llu bytes, does not fit in the memory for "
                         "__device__ and __constant__ variables",
                         SLICE_ARGUMENTS(name), (unsigned long long)variable->declared.bytes);
    }
    variable->label = string_format("%.*s", SLICE_ARGUMENTS(name));
    LIST_ADD(module->regions,
             (struct emulator_region){variable->address, variable->declared.bytes,
                                      VARIABLE_MARGIN_BYTES, .name = variable->label});
    LIST_ADD(module->region_is_constant, variable->space == SPACE_CONST);
    return true;
}

bool variable_read(struct emulator_module *module, struct lexer *lexer, enum space space,
                   struct error *err)
{
    struct variable read = {.space = space, .initial.limit_bytes = MAX_INITIAL_BYTES};
    if (!declaration_read(lexer, &read.declared)) {
        return module_unreadable(module, lexer, err);
    }
    if (space != SPACE_SHARED) {
        uint64_t alignment = read.declared.alignment < 16 ? 16 : read.declared.alignment;
        read.address = align_up(module->arena_next + VARIABLE_MARGIN_BYTES, alignment);
    }
    names_set(&module->names, NAMES_OF_VARIABLES, read.declared.name, module->variables.count);
    LIST_ADD(module->variables, read);
    struct variable *variable = LIST_LAST(module->variables);
    bool initialised = space != SPACE_SHARED && lexer_accept(lexer, "=");
    if ((initialised && !read_initial(module, lexer, variable)) || !lexer_accept(lexer, ";")) {
        return module_unreadable(module, lexer, err);
    }
    return space == SPACE_SHARED || claim_arena(module, variable, err);
}

bool emulator_variable_find(const struct emulator_module *module, const char *name,
                            uint64_t *address, size_t *bytes)
{
    uint32_t index = 0;
    if (!names_get(&module->names, NAMES_OF_VARIABLES, slice_of(name), &index) ||
        !module->variables.items[index].address) {
        return false;
    }
    *address = module->variables.items[index].address;
    *bytes = module->variables.items[index].declared.bytes;
    return true;
}
