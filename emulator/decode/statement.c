// Reads one instruction: its guard and modifiers, and the choice of its row.
#include "emulator/instructions/instructions.h"

#define MAX_OPCODE_BYTES 64

bool require(struct decoder *d, bool condition)
{
    d->statement.failed |= !condition;
    return condition;
}

static void drop_modifier(struct statement *statement, int index)
{
    statement->modifier_count--;
    memmove(&statement->modifiers[index], &statement->modifiers[index + 1],
            (statement->modifier_count - index) * sizeof(struct slice));
}

static int index_among(struct slice word, const char *choices)
{
    for (int index = 0; *choices; index++) {
        size_t bytes = strchrnul(choices, ' ') - choices;
        if (bytes == word.bytes && memcmp(choices, word.start, bytes) == 0) {
            return index;
        }
        choices += bytes + (choices[bytes] == ' ');
    }
    return -1;
}

int take_one_of(struct decoder *d, const char *choices)
{
    for (int i = 0; i < d->statement.modifier_count; i++) {
        int index = index_among(d->statement.modifiers[i], choices);
        if (index >= 0) {
            drop_modifier(&d->statement, i);
            return index;
        }
    }
    return -1;
}

bool take(struct decoder *d, const char *modifier)
{
    return take_one_of(d, modifier) >= 0;
}

enum type take_type(struct decoder *d)
{
    for (int i = 0; i < d->statement.modifier_count; i++) {
        enum type type = type_named(d->statement.modifiers[i]);
        if (type > TYPE_pred) {
            drop_modifier(&d->statement, i);
            return type;
        }
    }
    require(d, false);
    return TYPE_b32;
}

enum space take_space(struct decoder *d)
{
    // Every block is a cluster of its own.
    static const enum space spaces[] = {SPACE_GENERIC, SPACE_GLOBAL, SPACE_CONST,  SPACE_LOCAL,
                                        SPACE_SHARED,  SPACE_SHARED, SPACE_SHARED, SPACE_PARAM,
                                        SPACE_PARAM,   SPACE_PARAM};
    return spaces[1 + take_one_of(d, "global const local shared shared::cta shared::cluster "
                                     "param param::entry param::func")];
}

struct instruction *emit_list(struct decoder *d, handler *run, int result_count,
                              const value *operands, int operand_count)
{
    const struct statement *statement = &d->statement;
    struct draft draft = {
        .in = {.run = run,
               .all_operands = d->body.values.count,
               .guard = statement->guard,
               .guarded = statement->guarded,
               .guard_negated = statement->guard_negated},
        .origin = {.opcode = statement->opcode, .line = d->body.line},
        .operand_count = operand_count,
        .result_count = result_count,
    };
    for (int i = 0; i < operand_count; i++) {
        LIST_ADD(d->body.values, operands[i]);
    }
    LIST_ADD(d->body.drafts, draft);
    return &LIST_LAST(d->body.drafts)->in;
}

void emit_named(struct decoder *d, const char *name, value result, value a, value b)
{
    const struct row *row = row_find(slice_of(name));
    BUG_UNLESS(row && row->run);
    emit_list(d, row->run, 1, (value[]){result, a, b}, row->types[2] ? 3 : 2);
}

// Splits the opcode at its dots, and returns the mnemonic.
static struct slice read_opcode(struct decoder *d)
{
    struct statement *statement = &d->statement;
    struct slice opcode = statement->opcode = d->lexer.token;
    if (!require(d, d->lexer.kind == TOKEN_NAME)) {
        return opcode;
    }
    lexer_next(&d->lexer);
    const char *end = opcode.start + opcode.bytes;
    const char *dot = memchr(opcode.start, '.', opcode.bytes);
    struct slice mnemonic = {opcode.start, (dot ? dot : end) - opcode.start};
    while (dot && require(d, statement->modifier_count < MAX_MODIFIERS)) {
        const char *word = dot + 1;
        dot = memchr(word, '.', end - word);
        statement->modifiers[statement->modifier_count++] =
            (struct slice){word, (dot ? dot : end) - word};
    }
    return mnemonic;
}

// Finds the row of a whole opcode, and takes the modifiers that are a part of its name.
static const struct row *find_whole_opcode(struct statement *statement, struct slice mnemonic)
{
    if (statement->opcode.bytes >= MAX_OPCODE_BYTES || !statement->modifier_count) {
        return NULL;
    }
    char name[MAX_OPCODE_BYTES];
    char *end = mempcpy(name, mnemonic.start, mnemonic.bytes);
    char *last = name;
    struct slice optional[MAX_MODIFIERS];
    int optional_count = 0;
    unsigned needed = 0;
    for (int i = 0; i < statement->modifier_count; i++) {
        struct slice word = statement->modifiers[i];
        int kind = index_among(word, "ftz sat rn rz rm rp");
        if (kind >= 0) {
            needed |= kind == 0 ? MAY_FLUSH : kind == 1 ? MAY_SATURATE : MAY_ROUND;
            optional[optional_count++] = word;
        } else {
            *end = '.';
            last = end + 1;
            end = mempcpy(last, word.start, word.bytes);
        }
    }
    const struct row *row = row_find(statement->opcode);
    if (row) {
        statement->modifier_count = 0;
        return row;
    }
    row = row_find((struct slice){name, end - name});
    if (!row &&
        index_among((struct slice){last, end - last}, "b16 b32 b64 u16 u32 u64 s16 s32 s64") >= 0) {
        *last = 'i';
        row = row_find((struct slice){name, end - name});
    }
    if (!row || !row->run || (needed & ~row->flags)) {
        return NULL;
    }
    memcpy(statement->modifiers, optional, optional_count * sizeof *optional);
    statement->modifier_count = optional_count;
    return row;
}

static void decode_instruction(struct decoder *d)
{
    struct statement *statement = &d->statement;
    struct slice mnemonic = read_opcode(d);
    const struct row *row = statement->failed ? NULL : find_whole_opcode(statement, mnemonic);
    if (row) {
        row_decode(d, row);
    } else if (require(d, (row = row_find(mnemonic)) != NULL)) {
        row->decode(d);
    }
    for (int i = 0; i < statement->widening_count; i++) {
        struct widening widening = statement->widenings[i];
        emit_named(d, widening.is_signed ? "cvt.s64.s32" : "cvt.u64.u32", widening.to,
                   widening.from, 0);
    }
    require(d, statement->modifier_count == 0 && lexer_accept(&d->lexer, ";"));
}

void statement_read(struct decoder *d)
{
    struct statement *statement = &d->statement;
    *statement = (struct statement){.opcode = d->lexer.token};
    if (lexer_accept(&d->lexer, "@")) {
        statement->guard_negated = lexer_accept(&d->lexer, "!");
        statement->guard = read_source(d, TYPE_pred);
        statement->guarded = !statement->failed;
    }
    struct lexer start = d->lexer;
    size_t draft_count = d->body.drafts.count;
    decode_instruction(d);
    if (statement->failed) {
        d->body.drafts.count = draft_count;
        emit_list(d, run_unsupported, 0, NULL, 0);
        d->lexer = start;
        lexer_skip_past(&d->lexer, ";");
    }
}
