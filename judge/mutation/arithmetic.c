// Mistakes in what is computed: terms, indices, operators, constants and types.
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "judge/mutation/site.h"

#define LARGEST_EPSILON 1e-3
#define CONSTANT_ERROR 1.01

static bool is_real(const struct token *token)
{
    size_t bytes = (size_t)token->bytes;
    return token->kind == TOKEN_NUMBER && !memchr(token->text, 'x', bytes) &&
           (memchr(token->text, '.', bytes) || memchr(token->text, 'e', bytes));
}

// Drops the operator here with what follows it.
static void drop_right(const struct site *site, struct span right)
{
    site_replace(site, (struct span){site->at - 1, right.last}, "%.*s",
                 SPAN_TEXT(site->tokens, span_of(site->at - 1)));
}

void mutate_epsilon(const struct site *site)
{
    const struct token *next = token_at(site->tokens, site->at + 1);
    bool small = is_real(next) ? strtod(next->text, NULL) <= LARGEST_EPSILON
                               : strncasecmp(next->text, "eps", 3) == 0;
    struct span right = operand_after(site->tokens, site->at, PRECEDENCE_ADD);
    if (small && token_at(site->tokens, site->at)->precedence == PRECEDENCE_ADD &&
        right.first == right.last) {
        drop_right(site, right);
    }
}

// A term or a factor is dropped, or a sum keeps only its last term.
void mutate_term(const struct site *site)
{
    const struct tokens *tokens = site->tokens;
    enum precedence precedence = token_at(tokens, site->at)->precedence;
    if (site_is_dull(site)) {
        return;
    }
    if (precedence >= PRECEDENCE_SHIFT) {
        drop_right(site, operand_after(tokens, site->at, precedence));
    } else if (token_is(tokens, site->at, "+= -= *= |=")) {
        site_replace(site, span_of(site->at), "=");
    } else if (token_is(tokens, site->at, "fabsf fabs abs") &&
               token_is(tokens, site->at + 1, "(")) {
        site_replace(site, span_of(site->at), "%s", "");
    }
}

// Whether the function declares the name as a pointer, or gives it a subscript.
static bool is_array(const struct tokens *tokens, int name)
{
    int last = body_around(tokens, name).last;
    for (int at = parameters_around(tokens, name).first; at <= last; at++) {
        if (!token_equals(tokens, at, name)) {
            continue;
        }
        bool starred =
            token_is(tokens, at - 1, "* __restrict__") && !token_at(tokens, at - 1)->precedence;
        if (starred || token_is(tokens, at + 1, "[")) {
            return true;
        }
    }
    return false;
}

static bool is_plain_name(const struct tokens *tokens, int at)
{
    return token_at(tokens, at)->kind == TOKEN_WORD && !token_at(tokens, at)->fixed &&
           !token_is_type(tokens, at) && !token_is(tokens, at - 1, ". -> ::") &&
           !token_is(tokens, at + 1, ". -> :: ( [");
}

// Where the function declares the name as an int parameter, or 0.
static int find_size(const struct tokens *tokens, int name)
{
    struct span parameters = parameters_around(tokens, name);
    for (int at = parameters.first; at <= parameters.last; at++) {
        if (token_equals(tokens, at, name) && token_is(tokens, at - 1, "int")) {
            return at;
        }
    }
    return 0;
}

// The int parameter that is declared next to this one, or 0.
static int neighbour_of_size(const struct tokens *tokens, int size)
{
    if (token_is(tokens, size + 2, "int") && token_is(tokens, size + 4, ", )")) {
        return size + 3;
    }
    return token_is(tokens, size - 4, "int") && token_is(tokens, size - 2, ",") ? size - 3 : 0;
}

// The nearest other variable in a subscript of the same line, or 0.
static int neighbour_of_index(const struct tokens *tokens, int index)
{
    int line = token_at(tokens, index)->line;
    for (int distance = 1; distance < 32; distance++) {
        for (int at = index - distance; at <= index + distance; at += 2 * distance) {
            if (token_at(tokens, at)->line == line && is_plain_name(tokens, at) &&
                !token_equals(tokens, at, index) && token_is_within(tokens, at, "[") &&
                !find_size(tokens, at) && !is_array(tokens, at)) {
                return at;
            }
        }
    }
    return 0;
}

// One index, size or axis is taken for another.
void mutate_index(const struct site *site)
{
    static const char *const axes[][2] = {{"y", "x"}, {"z", "y"}, {"w", "z"}};
    const struct tokens *tokens = site->tokens;
    int at = site->at;
    if (token_is(tokens, at - 1, ".")) {
        site_swap(site, axes, ARRAY_COUNT(axes));
    }
    if (!is_plain_name(tokens, at)) {
        return;
    }
    int size = find_size(tokens, at);
    int other = 0;
    if (size && token_at(tokens, at)->on_device) {
        other = neighbour_of_size(tokens, size);
    } else if (token_is_within(tokens, at, "[") && !is_array(tokens, at)) {
        other = neighbour_of_index(tokens, at);
    }
    if (other && !site_is_dull(site)) {
        site_replace(site, span_of(at), "%.*s", SPAN_TEXT(tokens, span_of(other)));
    }
}

// Whether the sign may stand between a pointer and its offset, or in a subscript, where the wrong
// one only makes a wild address.
static bool makes_address(const struct tokens *tokens, int at)
{
    return token_is_within(tokens, at, "[") || !token_at(tokens, at)->on_device ||
           span_find(tokens, (struct span){at - 3, at + 3}, "blockIdx blockDim threadIdx");
}

// An operator or a function is taken for a similar one.
void mutate_operator(const struct site *site)
{
    static const char *const arithmetic[][2] = {{"+", "-"}, {"-", "+"}, {"*", "+"}, {"/", "*"}};
    static const char *const signs[][2] = {{"==", "!="}, {"!=", "=="}, {"&&", "||"}, {"||", "&&"},
                                           {"%", "/"},   {"<<", ">>"}, {">>", "<<"}, {"&", "|"},
                                           {"| ^", "&"}, {"+=", "-="}, {"-=", "+="}};
    static const char *const calls[][2] = {{"min", "max"},
                                           {"max", "min"},
                                           {"fminf", "fmaxf"},
                                           {"fmaxf", "fminf"},
                                           {"sinf", "cosf"},
                                           {"cosf", "sinf"},
                                           {"floorf", "truncf"},
                                           {"ceilf", "floorf"},
                                           {"rintf roundf", "truncf"},
                                           {"expf __expf", "exp2f"},
                                           {"logf __logf", "log2f"},
                                           {"log1pf", "logf"},
                                           {"sqrtf", "rsqrtf"},
                                           {"rsqrtf", "sqrtf"},
                                           {"erff", "tanhf"},
                                           {"tanhf", "erff"},
                                           {"atomicMax", "atomicMin"},
                                           {"atomicMin", "atomicMax"},
                                           {"__shfl_xor_sync", "__shfl_up_sync"},
                                           {"__shfl_down_sync", "__shfl_up_sync"},
                                           {"__shfl_up_sync", "__shfl_down_sync"}};
    if (site_is_dull(site)) {
        return;
    }
    if (token_at(site->tokens, site->at)->precedence) {
        site_swap(site, signs, ARRAY_COUNT(signs));
        if (!makes_address(site->tokens, site->at)) {
            site_swap(site, arithmetic, ARRAY_COUNT(arithmetic));
        }
    } else if (token_is(site->tokens, site->at + 1, "(") &&
               token_at(site->tokens, site->at)->on_device) {
        site_swap(site, calls, ARRAY_COUNT(calls));
    }
}

static void change_integer(const struct site *site)
{
    const struct tokens *tokens = site->tokens;
    const struct token *token = token_at(tokens, site->at);
    char *suffix;
    unsigned long long value = strtoull(token->text, &suffix, 0);
    int suffix_bytes = (int)(token->text + token->bytes - suffix);
    // Another mask for a warp is undefined, and a loop's head is the bound operator's.
    bool is_mask = value == 0xffffffff || token_is(tokens, site->at - 1, "~");
    if (!is_mask && suffix_bytes >= 0 && !loop_around(tokens, site->at).start.first) {
        site_replace(site, span_of(site->at), "%llu%.*s", value ? value - 1 : 1, suffix_bytes,
                     suffix);
    }
}

// A real number is 1% off, a whole one is off by one, and an extreme becomes 0.
void mutate_constant(const struct site *site)
{
    const struct tokens *tokens = site->tokens;
    const struct token *token = token_at(tokens, site->at);
    if (token_is(tokens, site->at, "INFINITY FLT_MAX INT_MAX INT_MIN LLONG_MIN CUDART_INF_F")) {
        bool negative = token_is(tokens, site->at - 1, "-");
        site_replace(site, (struct span){site->at - negative, site->at}, "%s",
                     token_is(tokens, site->at, "INT_MAX INT_MIN LLONG_MIN") ? "0" : "0.0f");
    } else if (is_real(token)) {
        double value = strtod(token->text, NULL);
        site_replace(site, span_of(site->at), "%#.7g%s", value ? value * CONSTANT_ERROR : 0.01,
                     token->text[token->bytes - 1] == 'f' ? "f" : "");
    } else if (token->kind == TOKEN_NUMBER && token->on_device && !site_is_dull(site)) {
        // Whole numbers elsewhere mostly tune the solution.
        change_integer(site);
    }
}

// Whether the name that is declared here is a thread's place in a grid of one dimension. The sides
// of other grids mostly fit in 16 bits.
static bool declares_global_index(const struct tokens *tokens, int name)
{
    struct span value = operand_after(tokens, name + 1, PRECEDENCE_COMMA);
    struct span body = body_around(tokens, name);
    for (int at = body.first; at <= body.last; at++) {
        if (token_is(tokens, at, "blockIdx") && !token_is(tokens, at + 2, "x")) {
            return false;
        }
    }
    return token_is(tokens, name + 1, "=") && span_find(tokens, value, "blockIdx") &&
           span_find(tokens, value, "threadIdx");
}

static bool takes_narrow_floats(const struct tokens *tokens, int at)
{
    int type = span_find(tokens, parameters_around(tokens, at),
                         "half __half __nv_bfloat16 __nv_fp8_e4m3 __nv_fp8_e5m2");
    return type && !token_is(tokens, type + 1, ", )");
}

// A variable is narrower, or a float is rounded to the 11 bits of half precision and TF32.
void mutate_type(const struct site *site)
{
    const struct tokens *tokens = site->tokens;
    int at = site->at;
    int last = at + token_is(tokens, at + 1, "long");
    bool is_value = !token_is(tokens, last + 1, "* &") && !token_is(tokens, last + 2, "[");
    if (!token_at(tokens, at)->on_device || !is_value || token_is(tokens, at - 1, "long")) {
        return;
    }
    if (token_is(tokens, at, "double")) {
        site_replace(site, span_of(at), "float");
    } else if (token_is(tokens, at, "long int64_t")) {
        site_replace(site, (struct span){at, last}, "int");
    } else if (token_is(tokens, at, "int") && statement_starts(tokens, at) &&
               declares_global_index(tokens, at + 1)) {
        site_replace(site, span_of(at), "unsigned short");
    } else if (token_is(tokens, at, "float") && token_is(tokens, at + 2, "=")) {
        struct span value = operand_after(tokens, at + 2, PRECEDENCE_COMMA);
        if (span_find(tokens, value, "[ (") && !takes_narrow_floats(tokens, at)) {
            site_replace(site, value, "__int_as_float((__float_as_int(%.*s) + 0x1000) & ~0x1fff)",
                         SPAN_TEXT(tokens, value));
        }
    }
}
