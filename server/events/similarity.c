#include "server/events/similarity.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"
#include "base/text.h"

// Two people may write the same tokens, apart from names, in a file that has fewer.
#define DISTINCTIVE_TOKENS 400
#define MAX_NAMES 1024

#define FNV_OFFSET 0xcbf29ce484222325ULL
#define FNV_PRIME 0x100000001b3ULL

// Names that an author cannot change, besides those that start with one of the prefixes.
static const char *const fixed_names[] = {
    "asm",       "auto",  "blockDim", "blockIdx", "bool",     "break",   "case",
    "char",      "const", "continue", "dim3",     "do",       "double",  "else",
    "extern",    "float", "float2",   "float4",   "for",      "gridDim", "half",
    "if",        "int",   "long",     "return",   "sizeof",   "struct",  "switch",
    "threadIdx", "void",  "template", "unsigned", "volatile", "while"};
static const char *const fixed_prefixes[] = {"__", "cuda", "atomic"};
static const char *const python_names[] = {"and", "as",   "assert", "def",    "elif", "else",
                                           "for", "from", "if",     "import", "in",   "lambda",
                                           "not", "or",   "range",  "return", "while"};

static bool is_word_part(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || (unsigned char)letter > 127;
}

static bool is_among(const char *word, size_t length, const char *const *names, size_t count)
{
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found |= strncmp(word, names[i], length) == 0 && !names[i][length];
    }
    return found;
}

static bool is_fixed_in_cuda(const char *word, size_t length)
{
    bool fixed = is_among(word, length, fixed_names, ARRAY_COUNT(fixed_names));
    for (size_t i = 0; i < ARRAY_COUNT(fixed_prefixes); i++) {
        fixed |= text_starts_with(word, fixed_prefixes[i]);
    }
    return fixed;
}

// A name after a dot is a library's, whatever the author calls its module.
static bool is_fixed_in_python(const char *word, size_t length, uint64_t previous)
{
    return previous == '.' || is_among(word, length, python_names, ARRAY_COUNT(python_names));
}

static uint64_t word_kind(const char *word, size_t length, bool fixed)
{
    uint64_t hash = FNV_OFFSET;
    for (size_t i = 0; fixed && i < length; i++) {
        hash = (hash ^ (unsigned char)word[i]) * FNV_PRIME;
    }
    return hash;
}

// The length of the comment that starts here, or 0. A string in triple quotes counts as one.
static size_t comment_length(const char *at, const struct language_traits *syntax)
{
    for (const struct comment_marks *marks = syntax->comments; marks->opening; marks++) {
        if (text_starts_with(at, marks->opening)) {
            const char *end = strstr(at + strlen(marks->opening), marks->closing);
            return end ? (size_t)(end - at) + strlen(marks->closing) : strlen(at);
        }
    }
    return 0;
}

// Returns the length of what starts here. Space and comments are of kind 0.
static size_t scan(const char *at, enum language language, uint64_t previous, uint64_t *kind)
{
    const struct language_traits *syntax = language_traits(language);
    size_t length = comment_length(at, syntax);
    *kind = 0;
    if (length) {
        return length;
    }
    length = 1;
    if (strchr(syntax->quotes, *at)) {
        while (at[length] && at[length] != *at && at[length] != '\n') {
            length += at[length] == '\\' && at[length + 1] ? 2 : 1;
        }
        *kind = '"';
        return length + (at[length] == *at);
    }
    if (!is_word_part(*at)) {
        *kind = isspace((unsigned char)*at) ? 0 : (unsigned char)*at;
        return 1;
    }
    bool number = isdigit((unsigned char)*at);
    while (is_word_part(at[length]) || (number && at[length] == '.')) {
        length++;
    }
    bool fixed = language == LANGUAGE_CUDA ? is_fixed_in_cuda(at, length)
                                           : is_fixed_in_python(at, length, previous);
    *kind = number ? '0' : word_kind(at, length, fixed);
    return length;
}

static void read_tokens(const char *at, enum language language, struct likeness *likeness)
{
    likeness->tokens = memory_new(strnlen(at, SIMILARITY_MAX_TOKENS) + 1, sizeof *likeness->tokens);
    uint64_t previous = 0;
    for (int line = 1; *at && likeness->token_count < SIMILARITY_MAX_TOKENS;) {
        uint64_t kind = 0;
        const char *end = at + scan(at, language, previous, &kind);
        previous = kind ?: previous;
        if (kind) {
            likeness->tokens[likeness->token_count++] = (struct source_token){kind, 0, line};
        }
        for (; at < end; at++) {
            line += *at == '\n';
        }
    }
}

static size_t run_starts(const struct likeness *likeness)
{
    size_t count = likeness->token_count;
    return count < SIMILARITY_RUN_TOKENS ? 0 : count - SIMILARITY_RUN_TOKENS + 1;
}

static void hash_runs(struct likeness *likeness)
{
    for (size_t i = 0; i < run_starts(likeness); i++) {
        uint64_t hash = FNV_OFFSET;
        for (size_t k = 0; k < SIMILARITY_RUN_TOKENS; k++) {
            hash = (hash ^ likeness->tokens[i + k].kind) * FNV_PRIME;
        }
        likeness->tokens[i].run = hash;
    }
}

static int by_hash(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a;
    uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static void drop_starter(struct likeness *likeness, const struct likeness *starter)
{
    size_t kept = 0;
    for (size_t i = 0, covered_to = 0; i < likeness->token_count; i++) {
        if (bsearch(&likeness->tokens[i].run, starter->runs, starter->run_count, sizeof(uint64_t),
                    by_hash)) {
            covered_to = i + SIMILARITY_RUN_TOKENS;
        }
        if (i >= covered_to) {
            likeness->tokens[kept++] = likeness->tokens[i];
        }
    }
    likeness->token_count = kept;
}

void likeness_make(const char *source, enum language language, const struct likeness *starter,
                   struct likeness *likeness)
{
    *likeness = (struct likeness){0};
    read_tokens(source, language, likeness);
    hash_runs(likeness);
    if (starter) {
        drop_starter(likeness, starter);
        hash_runs(likeness);
    }
    size_t count = run_starts(likeness);
    uint64_t *runs = likeness->runs = memory_new(count + 1, sizeof *runs);
    for (size_t i = 0; i < count; i++) {
        runs[i] = likeness->tokens[i].run;
    }
    qsort(runs, count, sizeof *runs, by_hash);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || runs[i] != runs[likeness->run_count - 1]) {
            runs[likeness->run_count++] = runs[i];
        }
    }
}

void likeness_free(struct likeness *likeness)
{
    free(TAKE(likeness->tokens));
    free(TAKE(likeness->runs));
}

double likeness_share(const struct likeness *a, const struct likeness *b)
{
    size_t common = 0;
    for (size_t i = 0, j = 0; i < a->run_count && j < b->run_count;) {
        uint64_t left = a->runs[i];
        uint64_t right = b->runs[j];
        common += left == right;
        i += left <= right;
        j += right <= left;
    }
    return common ? (double)common / (double)MIN(a->run_count, b->run_count) : 0;
}

// The longest passage of b, among its tokens not yet taken, that a has from `start` on.
static size_t longest_match(const struct likeness *a, size_t start, const struct likeness *b,
                            const bool *taken, size_t *place)
{
    size_t longest = 0;
    for (size_t j = 0; j < run_starts(b); j++) {
        size_t length = 0;
        while (a->tokens[start].run == b->tokens[j].run && start + length < a->token_count &&
               j + length < b->token_count && !taken[j + length] &&
               a->tokens[start + length].kind == b->tokens[j + length].kind) {
            length++;
        }
        if (length > longest) {
            longest = length;
            *place = j;
        }
    }
    return longest;
}

void likeness_add_matches(const struct likeness *a, const struct likeness *b, cJSON *into)
{
    cJSON *matches = cJSON_AddArrayToObject(into, "matches");
    AUTO_FREE bool *taken = memory_new(b->token_count + 1, sizeof *taken);
    for (size_t i = 0; i < run_starts(a); i++) {
        size_t j = 0;
        size_t length = longest_match(a, i, b, taken, &j);
        if (length >= SIMILARITY_RUN_TOKENS) {
            cJSON *match = json_append_object(matches);
            cJSON_AddNumberToObject(match, "a_first", a->tokens[i].line);
            cJSON_AddNumberToObject(match, "a_last", a->tokens[i + length - 1].line);
            cJSON_AddNumberToObject(match, "b_first", b->tokens[j].line);
            cJSON_AddNumberToObject(match, "b_last", b->tokens[j + length - 1].line);
            memset(taken + j, true, length);
            i += length - 1;
        }
    }
}

struct token {
    const char *text;
    size_t length; // 0 at the end
    uint64_t kind;
};

static struct token token_after(struct token last, enum language language)
{
    for (const char *at = last.text + last.length;;) {
        struct token token = {.text = at};
        token.length = *at ? scan(at, language, last.kind, &token.kind) : 0;
        if (token.kind || !token.length) {
            return token;
        }
        at += token.length;
    }
}

static bool is_spelt_alike(struct token a, struct token b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

struct renaming {
    struct token pairs[MAX_NAMES][2];
    size_t count;
};

// Each name of one source must stand for one name of the other throughout.
static bool follows_renaming(struct renaming *renaming, struct token a, struct token b)
{
    for (size_t i = 0; i < renaming->count; i++) {
        bool has_a = is_spelt_alike(renaming->pairs[i][0], a);
        bool has_b = is_spelt_alike(renaming->pairs[i][1], b);
        if (has_a || has_b) {
            return has_a && has_b;
        }
    }
    if (renaming->count == MAX_NAMES) {
        return is_spelt_alike(a, b);
    }
    renaming->pairs[renaming->count][0] = a;
    renaming->pairs[renaming->count++][1] = b;
    return true;
}

// How many tokens the two have if those are the same, and otherwise 0. The members x and y are no
// names of the author's: swapping them is what makes a kernel's accesses coalesce.
static size_t count_if_renamed(const char *source, const char *original, enum language language)
{
    AUTO_FREE struct renaming *renaming = memory_new(1, sizeof *renaming);
    struct token a = {.text = source};
    struct token b = {.text = original};
    for (size_t count = 0;; count++) {
        bool is_axis = a.kind == '.';
        a = token_after(a, language);
        b = token_after(b, language);
        is_axis &= a.length == 1;
        if (!a.length || !b.length) {
            return a.length == b.length ? count : 0;
        }
        bool are_names = a.kind == FNV_OFFSET && b.kind == FNV_OFFSET && !is_axis;
        if (!(are_names ? follows_renaming(renaming, a, b) : is_spelt_alike(a, b))) {
            return 0;
        }
    }
}

static bool differs_only_in_space(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " \t\r\n");
        b += strspn(b, " \t\r\n");
        if (*a != *b || !*a) {
            return *a == *b;
        }
    }
}

bool source_is_copy(const char *source, const char *original, enum language language)
{
    source += text_starts_with(source, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    bool has_comment = strstr(original, language_traits(language)->comments[0].opening) != NULL;
    return (has_comment && differs_only_in_space(source, original)) ||
           count_if_renamed(source, original, language) >= DISTINCTIVE_TOKENS;
}
