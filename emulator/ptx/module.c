// Reads a module's top level. Function bodies are only stepped over: see decode/.
#include "emulator/ptx/module.h"

#include <stdlib.h>

#include "emulator/decode/program.h"

#define MAX_PTX_BYTES (256 * MIB)
#define MAX_PARAMETER_BYTES (64 * KIB)

bool module_unreadable(const struct emulator_module *module, const struct lexer *lexer,
                       struct error *err)
{
    size_t line = 1;
    for (const char *at = module->text; at < lexer->token.start; at++) {
        line += *at == '\n';
    }
    struct slice rest = {lexer->token.start, strcspn(lexer->token.start, "\r\n")};
    return error_set(err, ERROR_UNSUPPORTED,
                     "the emulator cannot read line %zu of the PTX, at `%.*s`", line,
                     SLICE_ARGUMENTS(rest));
}

struct slice name_unmangled(struct slice name)
{
    if (strncmp(name.start, "_Z", 2) != 0) {
        return name;
    }
    const char *end = name.start + name.bytes;
    const char *at = name.start + 2 + strspn(name.start + 2, "NKLZ");
    bool nested = name.start[2] == 'N';
    do {
        char *word = NULL;
        unsigned long bytes = strtoul(at, &word, 10);
        if (!bytes || word > end || bytes > (size_t)(end - word)) {
            break;
        }
        name = (struct slice){word, bytes};
        at = word + bytes;
    } while (nested);
    return name;
}

// Reads "(.param .b32 a, ...)" if it is there.
static bool read_parameters(struct lexer *lexer, struct emulator_kernel *function)
{
    if (!lexer_accept(lexer, "(") || lexer_accept(lexer, ")")) {
        return true;
    }
    do {
        struct declaration declared;
        if (!lexer_accept(lexer, ".param") || !declaration_read(lexer, &declared)) {
            return false;
        }
        uint64_t offset = align_up(function->parameter_bytes, declared.alignment);
        if (offset + declared.bytes > MAX_PARAMETER_BYTES) {
            return false;
        }
        LIST_ADD(function->parameters, (struct emulator_parameter){offset, declared.bytes});
        LIST_ADD(function->parameter_names, declared.name);
        function->parameter_bytes = offset + declared.bytes;
    } while (lexer_accept(lexer, ","));
    return lexer_accept(lexer, ")");
}

// Reads the directives between a function's parameters and its body.
static void read_tuning(struct lexer *lexer, struct emulator_kernel *function)
{
    while (lexer->kind == TOKEN_DIRECTIVE) {
        struct slice directive = lexer_next(lexer);
        if (slice_is(directive, ".pragma")) {
            lexer_skip_past(lexer, ";");
        }
        uint64_t product = 1;
        for (uint64_t factor = 0; lexer_count(lexer, UINT32_MAX, &factor);) {
            product *= factor;
            lexer_accept(lexer, ",");
        }
        if ((slice_is(directive, ".maxntid") || slice_is(directive, ".reqntid")) &&
            product < 1024) {
            function->max_threads = (int)product;
        }
        if (slice_is(directive, ".minnctapersm")) {
            function->least_blocks = product;
        }
        function->needs_clusters |= slice_is(directive, ".reqnctapercluster") && product > 1;
    }
}

static bool read_signature(struct lexer *lexer, struct emulator_kernel *function)
{
    struct lexer result = *lexer;
    function->has_result = !function->is_entry && slice_is(lexer->token, "(");
    if (function->has_result) {
        lexer_skip_past(lexer, ")");
    }
    if (lexer->kind != TOKEN_NAME) {
        return false;
    }
    function->name = lexer_next(lexer);
    if (!read_parameters(lexer, function)) {
        return false;
    }
    size_t count = function->parameters.count;
    read_tuning(lexer, function);
    return !function->has_result ||
           (read_parameters(&result, function) && function->parameters.count == count + 1);
}

static void function_free(struct emulator_kernel *function)
{
    free(function->parameters.items);
    free(function->parameter_names.items);
    program_free(function->program);
}

static bool read_function(struct emulator_module *module, struct lexer *lexer, bool is_entry)
{
    struct emulator_kernel function = {.module = module, .is_entry = is_entry, .max_threads = 1024};
    bool read = read_signature(lexer, &function);
    if (read && !lexer_accept(lexer, ";")) {
        function.body = lexer->token.start;
        read = slice_is(lexer->token, "{") && lexer_skip_braces(lexer);
    }
    uint32_t index = 0;
    if (read && !names_get(&module->names, NAMES_OF_FUNCTIONS, function.name, &index)) {
        names_set(&module->names, NAMES_OF_FUNCTIONS, function.name, module->functions.count);
        LIST_ADD(module->functions, function);
    } else if (read && function.body) {
        function_free(&module->functions.items[index]);
        module->functions.items[index] = function;
    } else {
        function_free(&function);
    }
    return read;
}

static bool path_ends_with(struct slice path, const char *end)
{
    size_t bytes = strlen(end);
    return path.bytes > bytes && memcmp(path.start + path.bytes - bytes, end, bytes) == 0;
}

static void read_file_name(struct emulator_module *module, struct lexer *lexer)
{
    struct slice number = lexer_next(lexer);
    struct slice path = lexer->token;
    // Triton's own library is Python too.
    if (path_ends_with(path, ".cu\"") || path_ends_with(path, "solution.py\"")) {
        names_set(&module->names, NAMES_OF_SOURCE_FILES, number, 0);
    }
    lexer_skip_line(lexer);
}

// Reads anything but a variable.
static bool read_directive(struct emulator_module *module, struct lexer *lexer)
{
    if (lexer_accept(lexer, ".version") || lexer_accept(lexer, ".target")) {
        do {
            lexer_next(lexer);
        } while (lexer_accept(lexer, ","));
        return true;
    }
    if (lexer_accept(lexer, ".address_size")) {
        return lexer_accept(lexer, "64");
    }
    if (lexer_accept(lexer, ".file")) {
        read_file_name(module, lexer);
        return true;
    }
    if (lexer_accept(lexer, ".section")) {
        lexer_next(lexer);
        return slice_is(lexer->token, "{") && lexer_skip_braces(lexer);
    }
    if (lexer_accept(lexer, ".pragma")) {
        lexer_skip_past(lexer, ";");
        return true;
    }
    bool is_entry = lexer_accept(lexer, ".entry");
    if (is_entry || lexer_accept(lexer, ".func")) {
        return read_function(module, lexer, is_entry);
    }
    return lexer_accept(lexer, ".visible") || lexer_accept(lexer, ".extern") ||
           lexer_accept(lexer, ".weak") || lexer_accept(lexer, ".common");
}

static bool read_module(struct emulator_module *module, struct error *err)
{
    struct lexer lexer = lexer_start(module->text);
    if (!slice_is(lexer.token, ".version")) {
        return module_unreadable(module, &lexer, err);
    }
    while (lexer.kind != TOKEN_END) {
        enum space space = lexer_accept(&lexer, ".global")   ? SPACE_GLOBAL
                           : lexer_accept(&lexer, ".const")  ? SPACE_CONST
                           : lexer_accept(&lexer, ".shared") ? SPACE_SHARED
                                                             : SPACE_GENERIC;
        if (space && !variable_read(module, &lexer, space, err)) {
            return false;
        }
        if (!space && !read_directive(module, &lexer)) {
            return module_unreadable(module, &lexer, err);
        }
    }
    return true;
}

static void write_variables(const struct emulator_module *module, bool clear)
{
    for (size_t i = 0; i < module->variables.count; i++) {
        const struct variable *variable = &module->variables.items[i];
        if (variable->address) {
            memset((void *)variable->address, 0, clear ? variable->declared.bytes : 0);
            memcpy((void *)variable->address, buffer_text(&variable->initial),
                   variable->initial.bytes);
        }
    }
}

bool emulator_module_load(const char *ptx, size_t ptx_bytes, void *arena, size_t arena_bytes,
                          struct emulator_module **module, struct error *err)
{
    if (ptx_bytes > MAX_PTX_BYTES) {
        return error_set(err, ERROR_TOO_LARGE, "the PTX is larger than %llu MiB",
                         MAX_PTX_BYTES / MIB);
    }
    struct emulator_module *loaded = memory_new(1, sizeof *loaded);
    loaded->text = memcpy(memory_new(ptx_bytes + 1, 1), ptx, ptx_bytes);
    loaded->arena_next = (uintptr_t)arena;
    loaded->arena_end = (uintptr_t)arena + arena_bytes;
    if (!read_module(loaded, err)) {
        emulator_module_free(loaded);
        return false;
    }
    heap_init(&loaded->heap, loaded->arena_next, loaded->arena_end);
    LIST_ADD(loaded->regions, (struct emulator_region){loaded->heap.start, loaded->heap.bytes,
                                                       .name = "the heap of device malloc"});
    LIST_ADD(loaded->region_is_constant, false);
    write_variables(loaded, false);
    *module = loaded;
    return true;
}

void emulator_module_reset(struct emulator_module *module)
{
    write_variables(module, true);
    heap_empty(&module->heap);
}

void emulator_module_free(struct emulator_module *module)
{
    if (!module) {
        return;
    }
    for (size_t i = 0; i < module->variables.count; i++) {
        buffer_free(&module->variables.items[i].initial);
        free(module->variables.items[i].label);
    }
    for (size_t i = 0; i < module->functions.count; i++) {
        function_free(&module->functions.items[i]);
    }
    heap_empty(&module->heap);
    names_free(&module->names);
    free(module->variables.items);
    free(module->functions.items);
    free(module->regions.items);
    free(module->region_is_constant.items);
    free(module->text);
    free(module);
}

struct emulator_kernel *emulator_kernel_find(struct emulator_module *module, const char *name)
{
    uint32_t index = 0;
    if (!names_get(&module->names, NAMES_OF_FUNCTIONS, slice_of(name), &index)) {
        return NULL;
    }
    struct emulator_kernel *function = &module->functions.items[index];
    return function->is_entry && function->body ? function : NULL;
}

struct emulator_kernel_info emulator_kernel_describe(const struct emulator_kernel *kernel)
{
    const struct program *program = program_of((struct emulator_kernel *)kernel);
    return (struct emulator_kernel_info){
        .parameters = kernel->parameters.items,
        .parameter_count = kernel->parameters.count,
        .static_shared_bytes = program->shared_bytes,
        .local_bytes = program->routines.items[0].frame_bytes,
        .max_threads = kernel->max_threads,
    };
}
