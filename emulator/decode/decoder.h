// The decoder's state, and what an instruction's decoding function may ask of it.
//
// A statement becomes one or more drafts, whose operands are values: virtual registers or
// constants. Reading a statement never stops early: a step that fails sets `failed` and returns
// something harmless, and the whole statement is then replaced by one that reports it.
#pragma once

#include "emulator/decode/program.h"

// A constant operand, or twice the number of a virtual register.
typedef uint32_t value;

struct virtual_register {
    uint8_t class;
    bool temporary; // lives within one statement
};

struct draft {
    struct instruction in; // all_operands counts in the decoder's values
    struct origin origin;
    uint8_t operand_count;
    uint8_t result_count;
    bool returns; // control never passes to the next draft
    bool copies;  // its result is its one source
    bool dropped;
};

struct symbol {
    enum {
        SYMBOL_REGISTERS, // `count` virtual registers from `at`
        SYMBOL_FRAME,     // `count` bytes at `at` in the frame
        SYMBOL_PARAMETER, // the same among the kernel's parameters
        SYMBOL_SHARED,    // at the shared address `at`
        SYMBOL_LABEL,     // of the draft `at`
        SYMBOL_TARGETS,   // a list of labels, `at` bytes into the text
    } kind;
    uint32_t at;
    uint32_t count;
};

struct scope {
    uint32_t parent;
    uint32_t frame_next; // when it was opened
};

struct label_use {
    struct slice name;
    uint32_t scope;
};

// What is known of the function being read.
struct body {
    uint32_t routine;
    struct names names;
    LIST(struct symbol) symbols;
    LIST(struct scope) scopes;
    uint32_t scope;
    uint32_t frame_next;
    LIST(struct virtual_register) registers;
    LIST(struct draft) drafts;
    LIST(value) values;
    LIST(struct label_use) label_uses; // a branch's mode counts in these until the body ends
    struct names lines;                // from a .loc's position to its line in the submitted file
    int line;
    value carry; // the flag of add.cc and its kin, or 0 before its first use
};

#define MAX_MODIFIERS 16
#define MAX_WIDENINGS 4

struct statement {
    struct slice opcode;
    struct slice modifiers[MAX_MODIFIERS]; // those not yet taken, without their dots
    int modifier_count;
    bool guarded;
    bool guard_negated;
    value guard;
    bool failed;
    // Results that go to a register wider than their type, by way of a temporary.
    struct widening {
        value to;
        value from;
        bool is_signed;
    } widenings[MAX_WIDENINGS];
    int widening_count;
};

#define CONSTANT_CACHE_SIZE 1024

struct decoder {
    struct emulator_module *module;
    struct program *program;
    struct lexer lexer;
    struct body body;
    struct statement statement;
    struct buffer constants;
    value recent_constants[2][CONSTANT_CACHE_SIZE]; // narrow and wide, by a hash of their bits
    uint32_t *shared_address_of;                    // for each of the module's variables, or 0
    value dynamic_shared[2];                        // its address, narrow and wide
    uint32_t dynamic_shared_alignment;
    bool may_recurse;
};

static inline struct routine *decoder_routine(const struct decoder *d)
{
    return &d->program->routines.items[d->body.routine];
}

// program.c
// Makes one of the module's functions a part of the program.
void decoder_require(struct decoder *d, uint32_t function);
// Gives a static shared variable its address, which is 0 if it does not fit.
uint32_t decoder_place_shared(struct decoder *d, const struct declaration *declared);

// body.c
// Reads the body of the decoder's routine into drafts, with branches aimed at drafts.
MUST_USE bool body_read(struct decoder *d, struct error *err);
void body_free(struct body *body);
const struct symbol *symbol_find(const struct body *body, uint32_t scope, struct slice name);

// statement.c
// Reads one instruction, through its semicolon.
void statement_read(struct decoder *d);
// Marks the statement as one that the emulator lacks, unless `condition` holds. Returns
// `condition`.
bool require(struct decoder *d, bool condition);
// Takes a modifier if it is there. Any that is left untaken makes the statement fail.
bool take(struct decoder *d, const char *modifier);
// Takes the first modifier that is among `choices` ("lo hi wide"); returns its index there, or -1.
int take_one_of(struct decoder *d, const char *choices);
// Takes the first type other than pred, which must be there.
enum type take_type(struct decoder *d);
// Takes a state space; SPACE_GENERIC if there is none.
enum space take_space(struct decoder *d);
// Adds a draft under the statement's guard. The pointer lasts until the next one is added.
struct instruction *emit_list(struct decoder *d, handler *run, int result_count,
                              const value *operands, int operand_count);
#define EMIT(d, run, result_count, ...)                                                            \
    emit_list(d, run, result_count, (const value[]){__VA_ARGS__},                                  \
              sizeof((const value[]){__VA_ARGS__}) / sizeof(value))
// The same for a row of the instruction tables that has one result, by its name.
void emit_named(struct decoder *d, const char *name, value result, value a, value b);

// operands.c. Each reading function first steps over a comma.
value new_register(struct decoder *d, enum register_class class, bool temporary);
value temporary(struct decoder *d, enum type type);
value constant(struct decoder *d, enum type type, uint64_t bits);
// A constant that is shared with no other use, and can be filled in later.
value constant_reserve(struct decoder *d, enum type type);
void constant_fill(struct decoder *d, value at, enum type type, uint64_t bits);
// Whether the next operand is such a register, or starts with `mark`.
bool next_is_register(struct decoder *d, enum register_class class);
bool next_is(struct decoder *d, const char *mark);
// Whether the statement has another operand, or two more simple ones.
bool has_operand(struct decoder *d);
bool has_two_operands(struct decoder *d);
value read_source(struct decoder *d, enum type type);
value read_result(struct decoder *d, enum type type);
// The "|p" after a result; a temporary if there is none.
value read_second_result(struct decoder *d);
// Reads "{a, b}", where the braces around a single value may be missing.
void read_vector(struct decoder *d, enum type type, bool results, value *values, int count);
// The number of values in the braces that come next.
int vector_length(struct decoder *d);
uint64_t read_literal(struct decoder *d, uint64_t most);

struct address {
    value base;
    int64_t offset;
    enum space space; // may differ from the one asked for: a function's parameters are local
    bool narrow;
};

// Reads "[base+offset]".
struct address read_address(struct decoder *d, enum space space);
// The same as one value of 64 bits, in the generic space.
value read_generic_address(struct decoder *d, enum space space);

// copies.c: marks as dropped the copies whose source can stand in for their result.
void copies_remove(struct body *body);
// flow.c: puts the drafts in the order in which divergent lanes should run, less those dropped.
void flow_arrange(struct body *body);
// slots.c: gives the virtual registers places, from the program's register_bytes on, and turns
// the values into operands.
void slots_assign(struct decoder *d);
