// Mistakes in what runs: bounds, guards and whole statements.
#include "judge/mutation/site.h"

// Whether the loop's variable is multiplied or divided, so that it would never leave 0.
static bool scales(const struct tokens *tokens, struct loop loop)
{
    return span_find(tokens, loop.step, "*= /= <<= >>=");
}

// A comparison takes one value more or one fewer, or a loop starts one late.
void mutate_bound(const struct site *site)
{
    static const char *const pairs[][2] = {{"<", "<="}, {"<=", "<"}, {">", ">="}, {">=", ">"}};
    const struct tokens *tokens = site->tokens;
    int at = site->at;
    struct loop loop = loop_around(tokens, at);
    if (token_is(tokens, at, "=") && at < loop.start.last && token_is(tokens, at + 1, "0") &&
        token_is(tokens, at + 2, "; ,")) {
        site_replace(site, span_of(at + 1), "1");
    }
    if (token_at(tokens, at)->precedence != PRECEDENCE_COMPARE) {
        return;
    }
    struct span limit = operand_after(tokens, at, PRECEDENCE_COMPARE);
    if (scales(tokens, loop)) {
        if (token_is(tokens, limit.first, "0")) {
            site_replace(site, limit, "1");
        } else {
            site_replace(site, limit, "(%.*s) %s 2", SPAN_TEXT(tokens, limit),
                         token_is(tokens, at, "< <=") ? "/" : "*");
        }
        return;
    }
    site_swap(site, pairs, ARRAY_COUNT(pairs));
    bool bounds_an_index = token_at(tokens, limit.first)->kind == TOKEN_WORD &&
                           !span_find(tokens, limit, "[ << >>") && !token_is(tokens, at - 1, "]");
    if (token_is(tokens, at, "< >=") && bounds_an_index) {
        site_replace(site, limit, "%.*s - 1", SPAN_TEXT(tokens, limit));
    }
}

// Keeps each side of a binary operator without the other.
static void drop_each_side(const struct site *site, struct span left, struct span right)
{
    struct span both = {left.first, right.last};
    site_replace(site, both, "%.*s", SPAN_TEXT(site->tokens, left));
    site_replace(site, both, "%.*s", SPAN_TEXT(site->tokens, right));
}

static void drop_clamp(const struct site *site)
{
    const struct tokens *tokens = site->tokens;
    struct span call = {site->at, token_at(tokens, site->at + 1)->partner};
    struct span left = operand_after(tokens, site->at + 1, PRECEDENCE_COMMA);
    struct span right = operand_after(tokens, left.last + 1, PRECEDENCE_COMMA);
    call.first -= token_is(tokens, call.first - 1, "::") ? 2 : 0;
    // On the host it mostly caps a grid that has a stride.
    if (token_at(tokens, site->at)->on_device && right.last + 1 == call.last) {
        for (int i = 0; i < 2; i++) {
            struct span kept = i ? right : left;
            if (kept.first < kept.last || token_at(tokens, kept.first)->kind == TOKEN_WORD) {
                site_replace(site, call, "(%.*s)", SPAN_TEXT(tokens, kept));
            }
        }
    }
}

// A condition, a part of one, or a clamp is dropped.
void mutate_guard(const struct site *site)
{
    const struct tokens *tokens = site->tokens;
    int at = site->at;
    enum precedence precedence = token_at(tokens, at)->precedence;
    if (token_is(tokens, at, "if") && token_is(tokens, at + 1, "(")) {
        struct span condition = span_inside(tokens, at + 1);
        int body = condition.last + 2 + token_is(tokens, condition.last + 2, "{");
        bool leaves = token_is(tokens, body, "return continue break");
        site_replace(site, condition, leaves ? "false" : "true");
    } else if (precedence == PRECEDENCE_AND || precedence == PRECEDENCE_OR) {
        drop_each_side(site, operand_before(tokens, at, precedence),
                       operand_after(tokens, at, precedence));
    } else if (token_is(tokens, at, "?")) {
        struct span condition = operand_before(tokens, at, PRECEDENCE_ASSIGN);
        bool first_is_constant =
            token_at(tokens, at + 1)->kind == TOKEN_NUMBER && token_is(tokens, at + 2, ":");
        site_replace(site, condition, first_is_constant ? "false" : "true");
    } else if (token_is(tokens, at, "min max fminf fmaxf fmin fmax") &&
               token_is(tokens, at + 1, "(")) {
        drop_clamp(site);
    }
}

// Whether no test could miss that the statement is gone: it is the only launch, a sum of elements,
// or a kernel's only use of one of its arrays.
static bool is_obvious(const struct tokens *tokens, struct span statement)
{
    if (span_find(tokens, statement, "<<<")) {
        return !span_find(tokens, (struct span){1, statement.first}, "<<<") &&
               !span_find(tokens, (struct span){statement.last, tokens->last}, "<<<");
    }
    if (token_is(tokens, statement.first + 1, "+=")) {
        return span_find(tokens, statement, "[");
    }
    struct span body = body_around(tokens, statement.first);
    int uses = 0;
    for (int at = body.first; at <= body.last; at++) {
        uses += token_equals(tokens, at, statement.first);
    }
    return uses == 1 && token_is(tokens, statement.first + 1, "[");
}

// An assignment or a call is dropped.
void mutate_statement(const struct site *site)
{
    static const char kept[] =
        "if else for while do switch case default return break continue goto "
        "using namespace cudaMalloc cudaFree cudaDeviceSynchronize "
        "cudaFuncSetAttribute cudaGetDevice cudaDeviceGetAttribute printf";
    const struct tokens *tokens = site->tokens;
    int at = site->at;
    bool starts_with_name = token_at(tokens, at)->kind == TOKEN_WORD &&
                            !token_is_type(tokens, at) && !token_is(tokens, at, kept) &&
                            token_at(tokens, at + 1)->kind == TOKEN_SIGN &&
                            !token_is(tokens, at + 1, "* & :: < :");
    if ((starts_with_name || token_is(tokens, at, "* ++ --")) && statement_starts(tokens, at)) {
        struct span statement = {at, statement_end(tokens, at)};
        if (!is_obvious(tokens, statement)) {
            site_replace(site, statement, ";");
        }
    }
}
