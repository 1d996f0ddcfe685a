#include "judge/mutation/mutants.h"

#include <ctype.h>
#include <sodium.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "protocol/record.h"

// How much of a very long line is shown, on each side of the change.
#define CONTEXT_TOKENS 80
#define LONGEST_LINE_BYTES (2 * KIB)

// Keeps one space wherever the source has any space or comment between two tokens.
static void append_tokens(const struct tokens *tokens, struct span span, struct span line,
                          struct buffer *text)
{
    for (int at = span.first; at <= span.last; at++) {
        const struct token *token = token_at(tokens, at);
        const struct token *next = token_at(tokens, at + 1);
        buffer_append(text, token->text, (size_t)token->bytes);
        buffer_append(text, " ", at < line.last && next->text != token->text + token->bytes);
    }
}

static struct span lines_around(const struct tokens *tokens, struct span span)
{
    struct span lines = span;
    while (span.first - lines.first < CONTEXT_TOKENS &&
           token_at(tokens, lines.first - 1)->line == token_at(tokens, span.first)->line) {
        lines.first--;
    }
    while (lines.last - span.last < CONTEXT_TOKENS &&
           token_at(tokens, lines.last + 1)->line == token_at(tokens, span.last)->line) {
        lines.last++;
    }
    return lines;
}

static void describe(const struct tokens *tokens, const struct edit *edit, struct mutant *mutant)
{
    struct span replaced = edit->replaced;
    struct span lines = lines_around(tokens, replaced);
    AUTO_BUFFER struct buffer text = {.limit_bytes = LONGEST_LINE_BYTES};
    append_tokens(tokens, lines, lines, &text);
    mutant->before = buffer_take(&text);

    append_tokens(tokens, (struct span){lines.first, replaced.first - 1}, lines, &text);
    for (const char *at = edit->text; *at; at++) {
        bool space = isspace((unsigned char)*at);
        buffer_append(&text, space ? " " : at, !space || !isspace((unsigned char)at[1]));
    }
    const struct token *last = token_at(tokens, replaced.last);
    buffer_append(&text, " ",
                  replaced.last < lines.last &&
                      token_at(tokens, replaced.last + 1)->text != last->text + last->bytes);
    append_tokens(tokens, (struct span){replaced.last + 1, lines.last}, lines, &text);
    mutant->after = buffer_take(&text);
}

static struct mutant mutant_new(const char *source, const struct tokens *tokens, struct edit *edit)
{
    const struct token *first = token_at(tokens, edit->replaced.first);
    const struct token *last = token_at(tokens, edit->replaced.last);
    const struct token *function = token_at(tokens, first->function);
    struct mutant mutant = {
        .made_by = edit->made_by,
        .line = first->line,
        .function =
            string_format("%.*s", function->bytes < 256 ? function->bytes : 256, function->text),
        .offset = (size_t)(first->text - source),
        .bytes = (size_t)(last->text + last->bytes - first->text)};
    describe(tokens, edit, &mutant);
    mutant.text = TAKE(edit->text);
    return mutant;
}

static void mutant_free(struct mutant *mutant)
{
    free(mutant->function);
    free(mutant->before);
    free(mutant->after);
    free(mutant->text);
}

static int compare_changes(const struct mutant *a, const struct mutant *b)
{
    return strcmp(a->function, b->function) ?: strcmp(a->before, b->before) ?: strcmp(a->after, b->after);
}

static int by_change(const void *left, const void *right)
{
    const struct mutant *a = left;
    const struct mutant *b = right;
    return compare_changes(a, b) ?: a->line - b->line ?: (int)a->made_by - (int)b->made_by
           ?: (a->offset > b->offset) - (a->offset < b->offset);
}

static void set_id(struct mutant *mutant)
{
    AUTO_FREE char *name = string_format("%s\n%s\n%s\n%d", mutant->function, mutant->before,
                                         mutant->after, mutant->nth);
    unsigned char hash[crypto_generichash_BYTES];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)name, strlen(name), NULL, 0);
    sodium_bin2hex(mutant->id, sizeof mutant->id, hash, sizeof mutant->id / 2);
}

// Drops those that change nothing, or make the same change as another, and numbers the rest.
static void name_each(struct mutants *mutants)
{
    qsort(mutants->items, mutants->count, sizeof *mutants->items, by_change);
    size_t kept = 0;
    FOR_ITEMS (mutant, mutants) {
        const struct mutant *previous = kept ? &mutants->items[kept - 1] : NULL;
        bool alike = previous && compare_changes(previous, mutant) == 0;
        if ((alike && previous->line == mutant->line) ||
            strcmp(mutant->before, mutant->after) == 0) {
            mutant_free(mutant);
            continue;
        }
        mutant->nth = alike ? previous->nth + 1 : 1;
        set_id(mutant);
        mutants->items[kept++] = *mutant;
    }
    mutants->count = kept;
}

static int by_operator(const void *left, const void *right)
{
    const struct mutant *a = left;
    const struct mutant *b = right;
    return (int)a->made_by - (int)b->made_by ?: strcmp(a->id, b->id) ?: by_change(a, b);
}

// An operator's mutants are in the order of their hashes, which an edit elsewhere does not disturb.
static void interleave(struct mutants *mutants)
{
    qsort(mutants->items, mutants->count, sizeof *mutants->items, by_operator);
    size_t next[MUTATION_OPERATOR_COUNT] = {0};
    size_t left[MUTATION_OPERATOR_COUNT] = {0};
    for (size_t i = mutants->count; i-- > 0;) {
        next[mutants->items[i].made_by] = i;
        left[mutants->items[i].made_by]++;
    }
    AUTO_FREE struct mutant *sorted = mutants->items;
    mutants->items = memory_new(mutants->count + 1, sizeof *sorted);
    for (size_t placed = 0, turn = 0; placed < mutants->count;
         turn = (turn + 1) % MUTATION_OPERATOR_COUNT) {
        if (left[turn]) {
            left[turn]--;
            mutants->items[placed++] = sorted[next[turn]++];
        }
    }
}

bool mutants_make(const char *source, struct mutants *mutants, struct error *err)
{
    AUTO_TOKENS struct tokens tokens = {0};
    AUTO_EDITS struct edits edits = {0};
    if (!tokens_scan(source, &tokens, err)) {
        return false;
    }
    operators_find_edits(&tokens, &edits);
    *mutants = (struct mutants){.items = memory_new(edits.count + 1, sizeof *mutants->items)};
    FOR_ITEMS (edit, &edits) {
        mutants->items[mutants->count++] = mutant_new(source, &tokens, edit);
    }
    name_each(mutants);
    interleave(mutants);
    return true;
}

void mutants_free(struct mutants *mutants)
{
    FOR_ITEMS (mutant, mutants) {
        mutant_free(mutant);
    }
    free(mutants->items);
    *mutants = (struct mutants){0};
}

char *mutant_apply(const struct mutant *mutant, const char *source)
{
    return string_format("%.*s%s%s", (int)mutant->offset, source, mutant->text,
                         source + mutant->offset + mutant->bytes);
}
