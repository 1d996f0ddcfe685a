// The mistakes that are a parallel program's own: in its grid, its strides and its synchronisation.
#include <string.h>

#include "judge/mutation/site.h"

#define CAP_OF_BLOCKS 4096
#define CAP_OF_A_SIDE 64

// Whether the kernel that is launched here looks at the size of its grid, as one with a stride
// does.
static bool kernel_reads_grid(const struct tokens *tokens, int launch)
{
    int name = launch - 1;
    while (token_at(tokens, name)->fixed) {
        name--;
    }
    for (int at = 1; at <= tokens->last; at++) {
        if (token_is(tokens, at, "gridDim") &&
            token_equals(tokens, token_at(tokens, at)->function, name)) {
            return true;
        }
    }
    return false;
}

// The parenthesis after dim3 in the launch, or in the declaration of the variable that it names.
static int find_sides(const struct tokens *tokens, struct span grid)
{
    if (token_is(tokens, grid.first, "dim3")) {
        return grid.first + 1;
    }
    int function = token_at(tokens, grid.first)->function;
    for (int at = grid.first - 1; grid.first == grid.last && at > function; at--) {
        if (token_equals(tokens, at, grid.first) && token_is(tokens, at - 1, "dim3 ,") &&
            token_is(tokens, at + 1, "( {")) {
            return at + 1;
        }
    }
    return 0;
}

static void cap(const struct site *site, struct span count, int most)
{
    if (count.first < count.last || token_at(site->tokens, count.first)->kind == TOKEN_WORD) {
        site_replace(site, count, "min(int(%.*s), %d)", SPAN_TEXT(site->tokens, count), most);
    }
}

// A grid that is capped, or a count of blocks that is rounded down.
void mutate_grid(const struct site *site)
{
    const struct tokens *tokens = site->tokens;
    int rounding = rounding_in(tokens, site->at);
    if (rounding) {
        struct span dividend = {site->at + 1, rounding - 1};
        struct span whole = {site->at, token_at(tokens, site->at)->partner + 2};
        if (!token_is(tokens, whole.last, "(") && !token_is(tokens, whole.last + 1, ". ( [")) {
            site_replace(site, whole,
                         dividend.first == dividend.last ? "max(int(%.*s / %.*s), 1)"
                                                         : "max(int((%.*s) / %.*s), 1)",
                         SPAN_TEXT(tokens, dividend), SPAN_TEXT(tokens, span_of(whole.last)));
        } else {
            site_replace(site, span_inside(tokens, site->at), "%.*s", SPAN_TEXT(tokens, dividend));
        }
    }
    if (!token_is(tokens, site->at, "<<<") || kernel_reads_grid(tokens, site->at)) {
        return;
    }
    struct span grid = operand_after(tokens, site->at, PRECEDENCE_COMMA);
    int before = find_sides(tokens, grid);
    if (!before) {
        cap(site, grid, CAP_OF_BLOCKS);
    }
    while (token_is(tokens, before, "( { ,")) {
        struct span side = operand_after(tokens, before, PRECEDENCE_COMMA);
        cap(site, side, CAP_OF_A_SIDE);
        before = side.last + 1;
    }
}

// A loop that strides through its work, and now does only the first part.
void mutate_stride(const struct site *site)
{
    struct span step = loop_around(site->tokens, site->at).step;
    if (token_is(site->tokens, site->at, "+=") && step.first && site->at > step.first) {
        struct span stride = operand_after(site->tokens, site->at, PRECEDENCE_COMMA);
        site_replace(site, (struct span){site->at, stride.last}, "= 1 << 30");
    }
}

void mutate_barrier(const struct site *site)
{
    static const char waits[] =
        "__syncthreads __syncwarp __threadfence __threadfence_block __pipeline_wait_prior sync "
        "wait arrive_and_wait consumer_wait";
    const struct tokens *tokens = site->tokens;
    int name = site->at + (token_is(tokens, site->at + 1, ". ::") ? 2 : 0);
    if (token_is(tokens, name, waits) && statement_starts(tokens, site->at)) {
        site_replace(site, (struct span){site->at, statement_end(tokens, site->at)}, ";");
    }
}

// An atomic operation becomes a load and a store.
void mutate_atomic(const struct site *site)
{
    static const char *const updates[][2] = {{"atomicAdd", "+="},
                                             {"atomicSub", "-="},
                                             {"atomicOr", "|="},
                                             {"atomicAnd", "&="},
                                             {"atomicXor", "^="}};
    const struct tokens *tokens = site->tokens;
    const struct token *name = token_at(tokens, site->at);
    if (strncmp(name->text, "atomic", strlen("atomic")) != 0 ||
        !token_is(tokens, site->at + 1, "(")) {
        return;
    }
    struct span call = {site->at, token_at(tokens, site->at + 1)->partner};
    struct span address = operand_after(tokens, site->at + 1, PRECEDENCE_COMMA);
    struct span value = operand_after(tokens, address.last + 1, PRECEDENCE_COMMA);
    struct span other = operand_after(tokens, value.last + 1, PRECEDENCE_COMMA);
    bool unused = statement_starts(tokens, site->at);
    for (size_t i = 0; i < ARRAY_COUNT(updates); i++) {
        if (token_is(tokens, site->at, updates[i][0]) && unused) {
            site_replace(site, call, "*(%.*s) %s %.*s", SPAN_TEXT(tokens, address), updates[i][1],
                         SPAN_TEXT(tokens, value));
        }
    }
    if (token_is(tokens, site->at, "atomicAdd") && !unused) {
        site_replace(site, call, "((*(%.*s) += %.*s) - (%.*s))", SPAN_TEXT(tokens, address),
                     SPAN_TEXT(tokens, value), SPAN_TEXT(tokens, value));
    } else if (token_is(tokens, site->at, "atomicMax atomicMin") && unused) {
        site_replace(site, call, "*(%.*s) = %s(*(%.*s), %.*s)", SPAN_TEXT(tokens, address),
                     token_is(tokens, site->at, "atomicMax") ? "max" : "min",
                     SPAN_TEXT(tokens, address), SPAN_TEXT(tokens, value));
    } else if (token_is(tokens, site->at, "atomicCAS")) {
        site_replace(site, call,
                     "[&](auto *p) { auto old = *p; if (old == (%.*s)) *p = %.*s; "
                     "return old; }(%.*s)",
                     SPAN_TEXT(tokens, value), SPAN_TEXT(tokens, other),
                     SPAN_TEXT(tokens, address));
    }
}
