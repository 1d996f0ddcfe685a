#include "judge/mutation/tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

#define LONGEST_TEMPLATE_TOKENS 64

static const char types[] = "auto bool char const double float int long short signed unsigned void "
                            "volatile half half2 __half __half2 __nv_bfloat16 __nv_bfloat162 "
                            "__nv_fp8_e4m3 __nv_fp8_e5m2 float2 float3 float4 double2 int2 int3 "
                            "int4 uint uint2 uint4 uchar4 dim3";

const struct token *token_at(const struct tokens *tokens, int at)
{
    return &tokens->items[at > 0 && at <= tokens->last ? at : 0];
}

bool token_is(const struct tokens *tokens, int at, const char *choices)
{
    const struct token *token = token_at(tokens, at);
    while (token->kind && *choices) {
        size_t bytes = strcspn(choices, " ");
        if (bytes == (size_t)token->bytes && memcmp(choices, token->text, bytes) == 0) {
            return true;
        }
        choices += bytes + (choices[bytes] == ' ');
    }
    return false;
}

bool token_equals(const struct tokens *tokens, int at, int other)
{
    const struct token *a = token_at(tokens, at);
    const struct token *b = token_at(tokens, other);
    return a->kind && a->bytes == b->bytes && memcmp(a->text, b->text, (size_t)a->bytes) == 0;
}

bool token_is_type(const struct tokens *tokens, int at)
{
    const struct token *token = token_at(tokens, at);
    return token_is(tokens, at, types) || (token->kind == TOKEN_WORD && token->bytes > 4 &&
                                           memcmp(token->text + token->bytes - 2, "_t", 2) == 0);
}

int span_find(const struct tokens *tokens, struct span span, const char *choices)
{
    for (int at = span.first; at <= span.last; at++) {
        if (token_is(tokens, at, choices)) {
            return at;
        }
    }
    return 0;
}

static bool ends_operand(const struct tokens *tokens, int at, enum precedence precedence)
{
    const struct token *token = token_at(tokens, at);
    return !token->kind || (token->precedence && token->precedence <= precedence) ||
           token_is(tokens, at, "; return else do");
}

static bool closes_condition(const struct tokens *tokens, int at)
{
    return token_is(tokens, at, ")") &&
           token_is(tokens, token_at(tokens, at)->partner - 1, "if for while switch constexpr");
}

struct span operand_before(const struct tokens *tokens, int at, enum precedence precedence)
{
    int before = at - 1;
    while (!ends_operand(tokens, before, precedence) && !closes_condition(tokens, before) &&
           !token_is(tokens, before, "( [ { <<< }")) {
        before = (token_at(tokens, before)->partner ?: before) - 1;
    }
    return (struct span){before + 1, at - 1};
}

struct span operand_after(const struct tokens *tokens, int at, enum precedence precedence)
{
    int after = at + 1;
    while (!ends_operand(tokens, after, precedence) && !token_is(tokens, after, ") ] } >>>")) {
        after = (token_at(tokens, after)->partner ?: after) + 1;
    }
    return (struct span){at + 1, after - 1};
}

bool statement_starts(const struct tokens *tokens, int at)
{
    const struct token *token = token_at(tokens, at);
    return token->function && token_is(tokens, token->parent, "{") &&
           (token_is(tokens, at - 1, "; { } else") || closes_condition(tokens, at - 1));
}

int statement_end(const struct tokens *tokens, int at)
{
    while (token_at(tokens, at)->kind && !token_is(tokens, at, "; ) ] } >>>")) {
        at = (token_at(tokens, at)->partner ?: at) + 1;
    }
    return token_is(tokens, at, ";") ? at : 0;
}

static bool is_word_part(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || (unsigned char)letter > 127;
}

static size_t line_bytes(const char *at)
{
    size_t bytes = 0;
    while (at[bytes] && at[bytes] != '\n') {
        bytes += at[bytes] == '\\' && at[bytes + 1] ? 2 : 1;
    }
    return bytes;
}

static size_t quoted_bytes(const char *at)
{
    size_t bytes = 1;
    while (at[bytes] && at[bytes] != *at && at[bytes] != '\n') {
        bytes += at[bytes] == '\\' && at[bytes + 1] ? 2 : 1;
    }
    return bytes + (at[bytes] == *at);
}

static size_t raw_string_bytes(const char *at)
{
    int mark_bytes = (int)strcspn(at + 2, "(");
    AUTO_FREE char *closing = string_format(")%.*s\"", mark_bytes, at + 2);
    const char *end = strstr(at, closing);
    return end ? (size_t)(end - at) + strlen(closing) : strlen(at);
}

static size_t number_bytes(const char *at)
{
    size_t bytes = 1;
    while (is_word_part(at[bytes]) || at[bytes] == '.' || at[bytes] == '\'' ||
           ((at[bytes] == '+' || at[bytes] == '-') && strchr("eEpP", at[bytes - 1]))) {
        bytes++;
    }
    return bytes;
}

static size_t sign_bytes(const char *at, bool in_launch)
{
    static const char *const signs[] = {"<<<", "<<=", ">>=", "...", "::", "->", "++", "--",
                                        "<<",  ">>",  "<=",  ">=",  "==", "!=", "&&", "||",
                                        "+=",  "-=",  "*=",  "/=",  "%=", "&=", "|=", "^="};
    if (text_starts_with(at, ">>>")) {
        return in_launch ? 3 : 2;
    }
    for (size_t i = 0; i < ARRAY_COUNT(signs); i++) {
        if (text_starts_with(at, signs[i])) {
            return strlen(signs[i]);
        }
    }
    return 1;
}

// Returns the length of what starts here. Space, comments and directives are of no kind.
static size_t scan_one(const char *at, bool in_launch, enum token_kind *kind)
{
    *kind = TOKEN_NONE;
    if (*at == '#' || text_starts_with(at, "//")) {
        return line_bytes(at);
    }
    if (text_starts_with(at, "/*")) {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end + 2 - at) : strlen(at);
    }
    if (isspace((unsigned char)*at)) {
        return 1;
    }
    if (*at == '"' || *at == '\'' || text_starts_with(at, "R\"")) {
        *kind = TOKEN_QUOTED;
        return *at == 'R' ? raw_string_bytes(at) : quoted_bytes(at);
    }
    if (isdigit((unsigned char)at[*at == '.'])) {
        *kind = TOKEN_NUMBER;
        return number_bytes(at);
    }
    size_t bytes = 0;
    while (is_word_part(at[bytes])) {
        bytes++;
    }
    *kind = bytes ? TOKEN_WORD : TOKEN_SIGN;
    return bytes ?: sign_bytes(at, in_launch);
}

// `*open` is the innermost bracket that is not yet closed.
static bool match_bracket(struct tokens *tokens, int *open, struct error *err)
{
    static const char *const pairs[][2] = {{"(", ")"}, {"[", "]"}, {"{", "}"}, {"<<<", ">>>"}};
    struct token *token = &tokens->items[tokens->last];
    for (size_t i = 0; i < ARRAY_COUNT(pairs); i++) {
        if (token_is(tokens, tokens->last, pairs[i][0])) {
            *open = tokens->last;
        } else if (token_is(tokens, tokens->last, pairs[i][1])) {
            if (!token_is(tokens, *open, pairs[i][0])) {
                return error_set(err, ERROR_INVALID, "line %d: this %s closes no %s", token->line,
                                 pairs[i][1], pairs[i][0]);
            }
            token->partner = *open;
            tokens->items[*open].partner = tokens->last;
            *open = token->parent = tokens->items[*open].parent;
        }
    }
    return true;
}

static bool split(const char *at, struct tokens *tokens, struct error *err)
{
    int open = 0;
    for (int line = 1; *at;) {
        enum token_kind kind;
        const char *end = at + scan_one(at, token_is(tokens, open, "<<<"), &kind);
        if (kind && tokens->last == TOKENS_MAX) {
            return error_set(err, ERROR_TOO_LARGE, "it has more than %d tokens", TOKENS_MAX);
        }
        if (kind) {
            tokens->items[++tokens->last] = (struct token){
                .kind = kind, .text = at, .bytes = (int)(end - at), .line = line, .parent = open};
            if (!match_bracket(tokens, &open, err)) {
                return false;
            }
        }
        for (; at < end; at++) {
            line += *at == '\n';
        }
    }
    const struct token *left = token_at(tokens, open);
    return !open || error_set(err, ERROR_INVALID, "line %d: this %.*s is never closed", left->line,
                              left->bytes, left->text);
}

// The > that closes a template's arguments, or 0 where the < looks like a comparison.
static int template_end(const struct tokens *tokens, int open)
{
    if (!token_is(tokens, open, "<") || token_at(tokens, open - 1)->kind != TOKEN_WORD) {
        return 0;
    }
    bool is_cast = token_is(tokens, open - 1, "static_cast reinterpret_cast const_cast");
    for (int at = open + 1, depth = 1; at < open + LONGEST_TEMPLATE_TOKENS; at++) {
        depth +=
            token_is(tokens, at, "<") - token_is(tokens, at, ">") - 2 * token_is(tokens, at, ">>");
        if (depth <= 0) {
            return depth == 0 ? at : 0;
        }
        if (token_at(tokens, at)->kind == TOKEN_SIGN && !is_cast &&
            !token_is(tokens, at, "< > >> , :: * & + - / =")) {
            break;
        }
    }
    return 0;
}

static void mark_fixed(struct tokens *tokens)
{
    for (int at = 1; at <= tokens->last; at++) {
        int last = template_end(tokens, at);
        if (token_is(
                tokens, at,
                "asm __asm__ sizeof alignas __align__ __launch_bounds__ assert static_assert")) {
            last = token_at(tokens, at + 1 + token_is(tokens, at + 1, "volatile __volatile__"))
                       ->partner;
        }
        for (int inside = at; inside <= last; inside++) {
            tokens->items[inside].fixed = true;
        }
        at = last > at ? last : at;
    }
}

static void mark_functions(struct tokens *tokens)
{
    for (int at = 1; at <= tokens->last; at++) {
        int closing = at - 1 - token_is(tokens, at - 1, "const noexcept");
        int name = token_at(tokens, closing)->partner - 1;
        if (!token_is(tokens, at, "{") || !token_is(tokens, closing, ")") ||
            token_at(tokens, name)->kind != TOKEN_WORD) {
            continue;
        }
        bool on_device = false;
        for (int head = name; head > 0 && !token_is(tokens, head, "; { }"); head--) {
            on_device |= token_is(tokens, head, "__global__ __device__");
        }
        for (int last = tokens->items[at].partner; at < last; at++) {
            tokens->items[at].function = name;
            tokens->items[at].on_device = on_device;
        }
    }
}

static bool ends_value(const struct tokens *tokens, int at)
{
    const struct token *token = token_at(tokens, at);
    if (token_is(tokens, at, ")")) {
        bool cast = !token->fixed &&
                    (token_is(tokens, at - 1, "*") ||
                     (token_is_type(tokens, at - 1) && token_is_type(tokens, token->partner + 1)));
        return !cast && !closes_condition(tokens, at);
    }
    if (token->kind != TOKEN_WORD) {
        return token->kind != TOKEN_SIGN || token_is(tokens, at, "] ++ --");
    }
    return !token_is(tokens, at, "return else case operator");
}

// Whether this * or & is part of a declaration.
static bool declares(const struct tokens *tokens, int at)
{
    return token_is(tokens, at, "* &") &&
           (token_is_type(tokens, at - 1) || token_is(tokens, at + 1, ") const __restrict__") ||
            statement_starts(tokens, at - 1));
}

static void mark_operators(struct tokens *tokens)
{
    static const char *const by_precedence[] = {[PRECEDENCE_COMMA] = ",",
                                                [PRECEDENCE_ASSIGN] =
                                                    "? : = += -= *= /= %= &= |= ^= <<= >>=",
                                                [PRECEDENCE_OR] = "||",
                                                [PRECEDENCE_AND] = "&&",
                                                [PRECEDENCE_BITS] = "& | ^",
                                                [PRECEDENCE_EQUAL] = "== !=",
                                                [PRECEDENCE_COMPARE] = "< <= > >=",
                                                [PRECEDENCE_SHIFT] = "<< >>",
                                                [PRECEDENCE_ADD] = "+ -",
                                                [PRECEDENCE_MULTIPLY] = "* / %"};
    for (int at = 1; at <= tokens->last; at++) {
        struct token *token = &tokens->items[at];
        bool unary = token_is(tokens, at, "+ - * &") && !ends_value(tokens, at - 1);
        if (token->kind != TOKEN_SIGN || token->fixed || unary || declares(tokens, at)) {
            continue;
        }
        for (enum precedence level = PRECEDENCE_COMMA; level <= PRECEDENCE_MULTIPLY; level++) {
            token->precedence =
                token_is(tokens, at, by_precedence[level]) ? level : token->precedence;
        }
    }
}

bool tokens_scan(const char *source, struct tokens *tokens, struct error *err)
{
    tokens->items = memory_new(strnlen(source, TOKENS_MAX) + 1, sizeof *tokens->items);
    tokens->items[0].text = "";
    if (!split(source, tokens, err)) {
        return false;
    }
    mark_fixed(tokens);
    mark_functions(tokens);
    mark_operators(tokens);
    return true;
}

void tokens_free(struct tokens *tokens)
{
    free(tokens->items);
    *tokens = (struct tokens){0};
}
