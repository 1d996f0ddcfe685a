// Reads a function's body: scopes, declarations, labels and source positions.
#include <stdlib.h>

#include "emulator/decode/decoder.h"
#include "emulator/instructions/instructions.h"

#define MAX_VIRTUAL_REGISTERS (1U << 23)
#define MAX_SCOPE_DEPTH 256
#define MAX_CONSTANT_BYTES (256 * MIB)

const struct symbol *symbol_find(const struct body *body, uint32_t scope, struct slice name)
{
    uint32_t index = 0;
    while (!names_get(&body->names, scope, name, &index)) {
        if (!scope) {
            return NULL;
        }
        scope = body->scopes.items[scope].parent;
    }
    return &body->symbols.items[index];
}

static void define(struct body *body, struct slice name, struct symbol symbol)
{
    names_set(&body->names, body->scope, name, body->symbols.count);
    LIST_ADD(body->symbols, symbol);
}

// Reads ".b32 a, %r<9>;". A range has its name's stem, and a single register a count of 0.
static bool read_registers(struct decoder *d)
{
    struct slice word = lexer_next(&d->lexer);
    enum type type = word.bytes ? type_named((struct slice){word.start + 1, word.bytes - 1}) : 0;
    enum register_class class = type == TYPE_pred       ? REGISTER_PREDICATE
                                : type_bytes(type) >= 8 ? REGISTER_WIDE
                                                        : REGISTER_NARROW;
    if (!type || type == TYPE_b128) {
        // Such registers stay undefined, so that only the statements that use them fail.
        lexer_skip_past(&d->lexer, ";");
        return true;
    }
    do {
        struct slice name = lexer_next(&d->lexer);
        uint64_t count = 0;
        if (lexer_accept(&d->lexer, "<") &&
            !(lexer_count(&d->lexer, MAX_VIRTUAL_REGISTERS, &count) &&
              lexer_accept(&d->lexer, ">"))) {
            return false;
        }
        if (d->body.registers.count + count > MAX_VIRTUAL_REGISTERS) {
            return false;
        }
        define(&d->body, name, (struct symbol){SYMBOL_REGISTERS, d->body.registers.count, count});
        for (uint64_t i = 0; i < (count ? count : 1); i++) {
            new_register(d, class, false);
        }
    } while (lexer_accept(&d->lexer, ","));
    return lexer_accept(&d->lexer, ";");
}

static bool read_frame_variable(struct decoder *d)
{
    struct declaration declared;
    if (!declaration_read(&d->lexer, &declared)) {
        return false;
    }
    uint64_t at = align_up(d->body.frame_next, declared.alignment);
    if (at + declared.bytes > MAX_LOCAL_BYTES) {
        return false;
    }
    define(&d->body, declared.name, (struct symbol){SYMBOL_FRAME, at, declared.bytes});
    d->body.frame_next = at + declared.bytes;
    struct routine *routine = decoder_routine(d);
    if (routine->frame_bytes < d->body.frame_next) {
        routine->frame_bytes = d->body.frame_next;
    }
    if (routine->frame_alignment < declared.alignment) {
        routine->frame_alignment = declared.alignment;
    }
    return lexer_accept(&d->lexer, ";");
}

static bool read_shared_variable(struct decoder *d)
{
    struct declaration declared;
    if (!declaration_read(&d->lexer, &declared)) {
        return false;
    }
    uint32_t address = decoder_place_shared(d, &declared);
    define(&d->body, declared.name, (struct symbol){SYMBOL_SHARED, address, declared.bytes});
    return address && lexer_accept(&d->lexer, ";");
}

// Reads "file line column". Returns their text, and the line if the file is the submitted one.
static struct slice read_position(struct decoder *d, int *line)
{
    struct slice file = lexer_next(&d->lexer);
    uint64_t number = 0;
    uint32_t unused = 0;
    bool submitted = lexer_count(&d->lexer, INT32_MAX, &number) &&
                     names_get(&d->module->names, NAMES_OF_SOURCE_FILES, file, &unused);
    *line = submitted ? (int)number : 0;
    struct slice column = lexer_next(&d->lexer);
    return (struct slice){file.start, column.start + column.bytes - file.start};
}

// Code from a header takes the line of the call that it was inlined at, whose own .loc came before.
static bool read_location(struct decoder *d)
{
    int line = 0;
    struct slice position = read_position(d, &line);
    while (lexer_accept(&d->lexer, ",")) {
        if (lexer_accept(&d->lexer, "function_name")) {
            lexer_next(&d->lexer);
            lexer_offset(&d->lexer);
        } else if (lexer_accept(&d->lexer, "inlined_at")) {
            int caller_line = 0;
            struct slice caller = read_position(d, &caller_line);
            uint32_t known = 0;
            if (!line) {
                line = names_get(&d->body.lines, 0, caller, &known) ? (int)known : caller_line;
            }
        }
    }
    d->body.line = line ? line : d->body.line;
    names_set(&d->body.lines, 0, position, d->body.line);
    return true;
}

static bool skip_statement(struct decoder *d)
{
    lexer_skip_past(&d->lexer, ";");
    return true;
}

static const struct {
    const char *name;
    bool (*read)(struct decoder *d);
} directives[] = {
    {".loc", read_location},
    {".reg", read_registers},
    {".param", read_frame_variable},
    {".local", read_frame_variable},
    {".shared", read_shared_variable},
    {".pragma", skip_statement},
    {".callprototype", skip_statement},
    {".calltargets", skip_statement},
    {".branchtargets", skip_statement},
};

static bool read_directive(struct decoder *d)
{
    for (size_t i = 0; i < ARRAY_COUNT(directives); i++) {
        if (lexer_accept(&d->lexer, directives[i].name)) {
            return directives[i].read(d);
        }
    }
    return false;
}

static bool accept_label(struct decoder *d)
{
    struct lexer after = d->lexer;
    struct slice name = lexer_next(&after);
    if (d->lexer.kind != TOKEN_NAME || !lexer_accept(&after, ":")) {
        return false;
    }
    d->lexer = after;
    struct symbol symbol = {SYMBOL_LABEL, d->body.drafts.count, 0};
    if (lexer_accept(&after, ".branchtargets")) {
        symbol = (struct symbol){SYMBOL_TARGETS, after.token.start - d->module->text, 0};
    }
    define(&d->body, name, symbol);
    return true;
}

static void define_parameters(struct decoder *d)
{
    struct routine *routine = decoder_routine(d);
    const struct emulator_kernel *function = routine->function;
    for (size_t i = 0; i < function->parameters.count; i++) {
        struct emulator_parameter parameter = function->parameters.items[i];
        define(&d->body, function->parameter_names.items[i],
               (struct symbol){function->is_entry ? SYMBOL_PARAMETER : SYMBOL_FRAME,
                               parameter.offset, parameter.bytes});
    }
    routine->frame_bytes = d->body.frame_next = function->is_entry ? 0 : function->parameter_bytes;
    routine->frame_alignment = 16;
}

static bool read_statements(struct decoder *d)
{
    struct body *body = &d->body;
    int depth = 0;
    do {
        if (lexer_accept(&d->lexer, "{")) {
            LIST_ADD(body->scopes, (struct scope){body->scope, body->frame_next});
            body->scope = body->scopes.count - 1;
            depth++;
        } else if (lexer_accept(&d->lexer, "}")) {
            body->frame_next = body->scopes.items[body->scope].frame_next;
            body->scope = body->scopes.items[body->scope].parent;
            depth--;
        } else if (d->lexer.kind == TOKEN_DIRECTIVE) {
            if (!read_directive(d)) {
                return false;
            }
        } else if (!lexer_accept(&d->lexer, ";") && !accept_label(d)) {
            statement_read(d);
        }
        if (depth > MAX_SCOPE_DEPTH || body->drafts.count > MAX_INSTRUCTIONS ||
            d->constants.bytes > MAX_CONSTANT_BYTES || (depth && d->lexer.kind == TOKEN_END)) {
            return false;
        }
    } while (depth);
    return true;
}

static bool aim_branches(struct body *body, struct error *err)
{
    for (size_t i = 0; i < body->drafts.count; i++) {
        struct instruction *in = &body->drafts.items[i].in;
        if (in->flow != FLOW_BRANCH) {
            continue;
        }
        struct label_use use = body->label_uses.items[in->mode];
        const struct symbol *label = symbol_find(body, use.scope, use.name);
        if (!label || label->kind != SYMBOL_LABEL) {
            return error_set(err, ERROR_UNSUPPORTED, "its PTX lacks the label %.*s",
                             SLICE_ARGUMENTS(use.name));
        }
        in->mode = label->at;
    }
    return true;
}

bool body_read(struct decoder *d, struct error *err)
{
    d->lexer = lexer_start(decoder_routine(d)->function->body);
    LIST_ADD(d->body.scopes, (struct scope){0});
    // Register 0 is never a variable, so that a value of 0 can stand for none.
    new_register(d, REGISTER_WIDE, true);
    define_parameters(d);
    if (!read_statements(d)) {
        return module_unreadable(d->module, &d->lexer, err);
    }
    d->statement = (struct statement){.opcode = slice_of("ret")};
    decode_return(d);
    return aim_branches(&d->body, err);
}

void body_free(struct body *body)
{
    names_free(&body->names);
    names_free(&body->lines);
    free(body->symbols.items);
    free(body->scopes.items);
    free(body->registers.items);
    free(body->drafts.items);
    free(body->values.items);
    free(body->label_uses.items);
}
