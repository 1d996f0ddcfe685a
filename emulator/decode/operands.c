// Reads operands as values, adding whatever drafts it takes to give them the type asked for.
#include "emulator/instructions/instructions.h"

static enum register_class class_of_type(enum type type)
{
    return type == TYPE_pred       ? REGISTER_PREDICATE
           : type_bytes(type) >= 8 ? REGISTER_WIDE
                                   : REGISTER_NARROW;
}

static enum register_class class_of(const struct decoder *d, value reg)
{
    return d->body.registers.items[reg / 2].class;
}

value new_register(struct decoder *d, enum register_class class, bool temporary)
{
    LIST_ADD(d->body.registers, (struct virtual_register){class, temporary});
    return 2 * (d->body.registers.count - 1);
}

value temporary(struct decoder *d, enum type type)
{
    return new_register(d, class_of_type(type), true);
}

value constant_reserve(struct decoder *d, enum type type)
{
    static const char zeros[8 * LANES];
    value at = d->constants.bytes | OPERAND_CONSTANT;
    buffer_append(&d->constants, zeros, (class_of_type(type) == REGISTER_WIDE ? 8 : 4) * LANES);
    return at;
}

void constant_fill(struct decoder *d, value at, enum type type, uint64_t bits)
{
    size_t bytes = class_of_type(type) == REGISTER_WIDE ? 8 : 4;
    for (int lane = 0; lane < LANES; lane++) {
        memcpy(d->constants.data + at - OPERAND_CONSTANT + lane * bytes, &bits, bytes);
    }
}

value constant(struct decoder *d, enum type type, uint64_t bits)
{
    bool wide = class_of_type(type) == REGISTER_WIDE;
    if (type == TYPE_pred) {
        bits = bits ? ALL_LANES : 0;
    }
    bits = wide ? bits : (uint32_t)bits;
    value *recent =
        &d->recent_constants[wide][(bits * 0x9E3779B97F4A7C15 >> 40) % CONSTANT_CACHE_SIZE];
    if (!*recent ||
        memcmp(d->constants.data + *recent - OPERAND_CONSTANT, &bits, wide ? 8 : 4) != 0) {
        *recent = constant_reserve(d, type);
        constant_fill(d, *recent, type, bits);
    }
    return *recent;
}

// The register of that name, or 0.
static value register_named(const struct decoder *d, struct slice name)
{
    struct slice stem = name;
    uint64_t number = 0;
    for (uint64_t scale = 1; stem.bytes > 1 && scale < UINT32_MAX; scale *= 10) {
        unsigned digit = stem.start[stem.bytes - 1] - '0';
        if (digit > 9) {
            break;
        }
        number += digit * scale;
        stem.bytes--;
    }
    const struct symbol *symbol = symbol_find(&d->body, d->body.scope, name);
    if (symbol && symbol->kind == SYMBOL_REGISTERS && !symbol->count) {
        return 2 * symbol->at;
    }
    symbol = stem.bytes < name.bytes ? symbol_find(&d->body, d->body.scope, stem) : NULL;
    bool in_range = symbol && symbol->kind == SYMBOL_REGISTERS && number < symbol->count;
    return in_range ? 2 * (symbol->at + number) : 0;
}

bool next_is(struct decoder *d, const char *mark)
{
    lexer_accept(&d->lexer, ",");
    return slice_is(d->lexer.token, mark);
}

bool has_operand(struct decoder *d)
{
    return !next_is(d, ";");
}

bool has_two_operands(struct decoder *d)
{
    return has_operand(d) && d->lexer.token.start[strcspn(d->lexer.token.start, ",;")] == ',';
}

bool next_is_register(struct decoder *d, enum register_class class)
{
    value reg = has_operand(d) ? register_named(d, d->lexer.token) : 0;
    return reg && class_of(d, reg) == class;
}

static value narrowed(struct decoder *d, value wide)
{
    value narrow = temporary(d, TYPE_u32);
    emit_named(d, "cvt.u32.u64", narrow, wide, 0);
    return narrow;
}

// The address of a variable or function in its own space: a base, or 0, and an offset.
static struct address address_of_global(struct decoder *d, struct slice name, bool narrow)
{
    uint32_t index = 0;
    if (names_get(&d->module->names, NAMES_OF_FUNCTIONS, name, &index)) {
        return (struct address){.offset = FUNCTION_WINDOW + index, .space = SPACE_GLOBAL};
    }
    if (!require(d, names_get(&d->module->names, NAMES_OF_VARIABLES, name, &index))) {
        return (struct address){0};
    }
    const struct variable *variable = &d->module->variables.items[index];
    if (variable->space != SPACE_SHARED) {
        return (struct address){.offset = variable->address, .space = variable->space};
    }
    if (!variable->declared.bytes) {
        if (d->dynamic_shared_alignment < variable->declared.alignment) {
            d->dynamic_shared_alignment = variable->declared.alignment;
        }
        return (struct address){.base = d->dynamic_shared[!narrow], .space = SPACE_SHARED};
    }
    if (!d->shared_address_of[index]) {
        d->shared_address_of[index] = decoder_place_shared(d, &variable->declared);
        require(d, d->shared_address_of[index] != 0);
    }
    return (struct address){.offset = d->shared_address_of[index], .space = SPACE_SHARED};
}

static struct address address_of(struct decoder *d, struct slice name, bool narrow)
{
    const struct symbol *symbol = symbol_find(&d->body, d->body.scope, name);
    if (!symbol) {
        return address_of_global(d, name, narrow);
    }
    struct address address = {.offset = symbol->at, .space = SPACE_SHARED};
    if (symbol->kind == SYMBOL_FRAME) {
        address.space = SPACE_LOCAL;
        address.base = d->body.routine ? emit_frame_address(d) : 0;
        address.base = address.base && narrow ? narrowed(d, address.base) : address.base;
    } else if (symbol->kind == SYMBOL_PARAMETER) {
        address.space = SPACE_PARAM;
    } else {
        require(d, symbol->kind == SYMBOL_SHARED);
    }
    return address;
}

static value sum_of(struct decoder *d, value base, uint64_t offset, bool narrow)
{
    enum type type = narrow ? TYPE_u32 : TYPE_u64;
    if (!base || !offset) {
        return base ? base : constant(d, type, offset);
    }
    value sum = temporary(d, type);
    emit_named(d, narrow ? "add.i32" : "add.i64", sum, base, constant(d, type, offset));
    return sum;
}

static value read_name(struct decoder *d, enum type type)
{
    enum register_class class = class_of_type(type);
    struct slice name = lexer_next(&d->lexer);
    value reg = register_named(d, name);
    if (reg && class == REGISTER_NARROW && class_of(d, reg) == REGISTER_WIDE) {
        return narrowed(d, reg);
    }
    if (reg) {
        require(d, class_of(d, reg) == class);
        return reg;
    }
    value special = emit_special(d, name, type);
    if (special || !require(d, class != REGISTER_PREDICATE)) {
        return special;
    }
    bool narrow = class == REGISTER_NARROW;
    struct address address = address_of(d, name, narrow);
    require(d, !narrow || address.space >= SPACE_SHARED);
    return sum_of(d, address.base, address.offset + lexer_offset(&d->lexer), narrow);
}

value read_source(struct decoder *d, enum type type)
{
    require(d, type != TYPE_b128);
    lexer_accept(&d->lexer, ",");
    struct number number;
    if (lexer_number(&d->lexer, &number)) {
        return constant(d, type, type_literal(type, number));
    }
    if (type == TYPE_pred && lexer_accept(&d->lexer, "!")) {
        value negated = temporary(d, TYPE_pred);
        emit_named(d, "not.pred", negated, read_name(d, type), 0);
        return negated;
    }
    return read_name(d, type);
}

value read_result(struct decoder *d, enum type type)
{
    require(d, type != TYPE_b128);
    lexer_accept(&d->lexer, ",");
    if (lexer_accept(&d->lexer, "_")) {
        return temporary(d, type);
    }
    struct statement *statement = &d->statement;
    enum register_class class = class_of_type(type);
    value reg = register_named(d, lexer_next(&d->lexer));
    if (reg && class == REGISTER_NARROW && class_of(d, reg) == REGISTER_WIDE &&
        statement->widening_count < MAX_WIDENINGS) {
        value narrow = temporary(d, type);
        statement->widenings[statement->widening_count++] =
            (struct widening){reg, narrow, type_is_signed(type)};
        return narrow;
    }
    require(d, reg && class_of(d, reg) == class);
    return reg;
}

value read_second_result(struct decoder *d)
{
    return lexer_accept(&d->lexer, "|") ? read_result(d, TYPE_pred) : temporary(d, TYPE_pred);
}

void read_vector(struct decoder *d, enum type type, bool results, value *values, int count)
{
    bool braced = next_is(d, "{") && lexer_accept(&d->lexer, "{");
    for (int i = 0; i < count; i++) {
        values[i] = results ? read_result(d, type) : read_source(d, type);
    }
    require(d, braced ? lexer_accept(&d->lexer, "}") : count == 1);
}

int vector_length(struct decoder *d)
{
    if (!next_is(d, "{")) {
        return 1;
    }
    int count = 1;
    for (const char *at = d->lexer.token.start; *at && *at != '}' && *at != ';'; at++) {
        count += *at == ',';
    }
    return count;
}

uint64_t read_literal(struct decoder *d, uint64_t most)
{
    uint64_t number = 0;
    require(d, has_operand(d) && lexer_count(&d->lexer, most, &number));
    return number;
}

// Fills in the base from a register, which a shared address takes as 32 bits and any other as 64.
static void base_from_register(struct decoder *d, value reg, struct address *address)
{
    enum register_class class = class_of(d, reg);
    require(d, class != REGISTER_PREDICATE);
    address->base = reg;
    if (address->narrow && class == REGISTER_WIDE) {
        address->base = narrowed(d, reg);
    } else if (!address->narrow && class == REGISTER_NARROW) {
        address->base = temporary(d, TYPE_u64);
        emit_named(d, "cvt.u64.u32", address->base, reg, 0);
    }
}

struct address read_address(struct decoder *d, enum space space)
{
    struct address address = {.space = space, .narrow = space == SPACE_SHARED};
    require(d, has_operand(d) && lexer_accept(&d->lexer, "["));
    uint64_t offset = 0;
    if (!lexer_count(&d->lexer, UINT64_MAX, &offset)) {
        struct slice name = lexer_next(&d->lexer);
        value reg = register_named(d, name);
        if (reg) {
            base_from_register(d, reg, &address);
        } else {
            struct address named = address_of(d, name, address.narrow);
            bool in_frame = space == SPACE_PARAM && named.space == SPACE_LOCAL;
            require(d, space == named.space || space == SPACE_GENERIC || in_frame);
            address.base = named.base;
            address.space = named.space;
            offset = named.offset;
        }
    }
    address.offset = (int64_t)(offset + lexer_offset(&d->lexer));
    require(d, lexer_accept(&d->lexer, "]"));
    if (!address.base) {
        address.base = constant(d, address.narrow ? TYPE_u32 : TYPE_u64, 0);
    }
    return address;
}

value read_generic_address(struct decoder *d, enum space space)
{
    struct address address = read_address(d, space);
    uint64_t window = address.space >= SPACE_SHARED ? WINDOW_OF(address.space) : 0;
    if (!address.narrow) {
        return sum_of(d, address.base, window + address.offset, false);
    }
    value wide = temporary(d, TYPE_u64);
    emit_named(d, "cvt.u64.u32", wide, sum_of(d, address.base, address.offset, true), 0);
    return sum_of(d, wide, window, false);
}
