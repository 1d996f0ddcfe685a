#include "emulator/ptx/lexer.h"

#include <stdlib.h>
#include <string.h>

struct slice slice_of(const char *text)
{
    return (struct slice){text, strlen(text)};
}

bool slice_is(struct slice slice, const char *text)
{
    return slice.start[0] == text[0] && strncmp(slice.start, text, slice.bytes) == 0 &&
           !text[slice.bytes];
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || is_digit(c) || c == '_' || c == '$';
}

static const char *skip_blanks(const char *at)
{
    for (;;) {
        if (*at && (unsigned char)*at <= ' ') {
            at++;
        } else if (at[0] == '/' && at[1] == '/') {
            at = strchrnul(at, '\n');
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static const char *skip_word(const char *at, bool with_dots)
{
    for (;;) {
        if (is_word(*at) || (with_dots && *at == '.')) {
            at++;
        } else if (at[0] == ':' && at[1] == ':') {
            at += 2;
        } else {
            return at;
        }
    }
}

static const char *skip_number(const char *start)
{
    const char *at = skip_word(start, true);
    bool decimal = start + strspn(start, "0123456789.") == at - 1;
    bool signed_exponent = decimal && (at[-1] | 0x20) == 'e' && (*at == '-' || *at == '+');
    return signed_exponent ? skip_word(at + 1, false) : at;
}

struct lexer lexer_start(const char *text)
{
    const char *start = skip_blanks(text);
    const char *end = start + 1;
    enum token_kind kind = TOKEN_MARK;
    if (!*start) {
        kind = TOKEN_END;
        end = start;
    } else if (is_digit(*start)) {
        kind = TOKEN_NUMBER;
        end = skip_number(start);
    } else if (is_word(*start) || *start == '%') {
        kind = TOKEN_NAME;
        end = skip_word(end, true);
    } else if (*start == '.') {
        kind = TOKEN_DIRECTIVE;
        end = skip_word(end, false);
    } else if (*start == '"') {
        kind = TOKEN_STRING;
        end += strcspn(end, "\"\n");
        end += *end == '"';
    }
    return (struct lexer){kind, {start, end - start}};
}

struct slice lexer_next(struct lexer *lexer)
{
    struct slice token = lexer->token;
    *lexer = lexer_start(token.start + token.bytes);
    return token;
}

bool lexer_accept(struct lexer *lexer, const char *text)
{
    if (!slice_is(lexer->token, text)) {
        return false;
    }
    lexer_next(lexer);
    return true;
}

void lexer_skip_past(struct lexer *lexer, const char *mark)
{
    while (lexer->kind != TOKEN_END && !lexer_accept(lexer, mark)) {
        lexer_next(lexer);
    }
}

void lexer_skip_line(struct lexer *lexer)
{
    *lexer = lexer_start(strchrnul(lexer->token.start, '\n'));
}

bool lexer_skip_braces(struct lexer *lexer)
{
    size_t depth = 0;
    do {
        depth += slice_is(lexer->token, "{");
        depth -= slice_is(lexer->token, "}");
        if (lexer->kind == TOKEN_END) {
            return false;
        }
        const char *after = lexer->token.start + lexer->token.bytes;
        *lexer = lexer_start(depth ? after + strcspn(after, "{}/\"") : after);
    } while (depth);
    return true;
}

static bool parse_literal(struct slice token, struct number *number)
{
    char *end = NULL;
    int base = token.start[0] == '0' ? token.start[1] | 0x20 : 0;
    *number = (struct number){NUMBER_INTEGER, 0};
    if (base == 'f' || base == 'd') {
        number->kind = base == 'f' ? NUMBER_SINGLE : NUMBER_DOUBLE;
        number->bits = strtoull(token.start + 2, &end, 16);
    } else if (base == 'b') {
        number->bits = strtoull(token.start + 2, &end, 2);
    } else {
        number->bits = strtoull(token.start, &end, 0);
    }
    if (*end == '.' || (*end | 0x20) == 'e') {
        double value = strtod(token.start, &end);
        number->kind = NUMBER_DOUBLE;
        memcpy(&number->bits, &value, sizeof value);
    }
    return end + (*end == 'U') == token.start + token.bytes;
}

bool lexer_number(struct lexer *lexer, struct number *number)
{
    struct lexer at = *lexer;
    bool negative = lexer_accept(&at, "-");
    if (lexer_accept(&at, "WARP_SZ")) {
        *number = (struct number){NUMBER_INTEGER, 32};
    } else if (at.kind != TOKEN_NUMBER || !parse_literal(lexer_next(&at), number)) {
        return false;
    }
    if (negative && number->kind == NUMBER_INTEGER) {
        number->bits = -number->bits;
    } else if (negative) {
        number->bits ^= 1ULL << (number->kind == NUMBER_SINGLE ? 31 : 63);
    }
    *lexer = at;
    return true;
}

bool lexer_count(struct lexer *lexer, uint64_t most, uint64_t *count)
{
    struct number number;
    if (!lexer_number(lexer, &number) || number.kind != NUMBER_INTEGER || number.bits > most) {
        return false;
    }
    *count = number.bits;
    return true;
}

uint64_t lexer_offset(struct lexer *lexer)
{
    uint64_t sum = 0;
    for (;;) {
        struct lexer at = *lexer;
        uint64_t term = 0;
        if (!(lexer_accept(&at, "+") || slice_is(at.token, "-")) ||
            !lexer_count(&at, UINT64_MAX, &term)) {
            return sum;
        }
        sum += term;
        *lexer = at;
    }
}
