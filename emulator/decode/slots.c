// Register allocation. PTX names thousands of registers, of which few are live at once; sharing
// slots among them keeps a block's registers in the host's cache.
#include <stdlib.h>

#include "emulator/decode/graph.h"

#define NONE UINT32_MAX

// One use of a register, in a chain of that register's uses from first to last.
struct mention {
    uint32_t draft;
    uint32_t next;
    bool reads;
    bool replaces; // every lane that gets here is given a new value
};

struct interval {
    uint32_t mentions;
    uint32_t first; // draft
    uint32_t last;
    uint32_t next_starting; // chains of the registers that start, and end, at one draft
    uint32_t next_ending;
    uint32_t slot;
};

struct allocation {
    struct body *body;
    struct graph graph;
    struct interval *intervals;
    LIST(struct mention) mentions;
    // For each block, 1 + the last register found to be replaced in it, or live at its start.
    uint32_t *replaced_in;
    uint32_t *live_into;
    uint32_t *pending;
};

static void mention(struct allocation *a, value operand, struct mention use)
{
    if (!(operand & OPERAND_CONSTANT)) {
        use.next = a->intervals[operand / 2].mentions;
        a->intervals[operand / 2].mentions = a->mentions.count;
        use.replaces |= !use.reads && a->body->registers.items[operand / 2].temporary;
        LIST_ADD(a->mentions, use);
    }
}

// Goes backwards, so that each chain runs forwards, with a draft's reads before its writes.
static void find_mentions(struct allocation *a)
{
    for (size_t r = 0; r < a->body->registers.count; r++) {
        a->intervals[r] = (struct interval){.mentions = NONE, .first = NONE};
    }
    for (uint32_t i = a->body->drafts.count; i-- > 0;) {
        const struct draft *draft = &a->body->drafts.items[i];
        for (int k = 0; k < draft->operand_count; k++) {
            bool reads = k >= draft->result_count;
            mention(a, a->body->values.items[draft->in.all_operands + k],
                    (struct mention){i, NONE, reads, !reads && !draft->in.guarded});
        }
        if (draft->in.guarded) {
            mention(a, draft->in.guard, (struct mention){i, NONE, true, false});
        }
    }
}

static void cover(struct interval *interval, uint32_t draft)
{
    interval->first = draft < interval->first ? draft : interval->first;
    interval->last = draft > interval->last ? draft : interval->last;
}

// Covers the register's mentions, and every path back from a read to the writes that reach it.
static void find_interval(struct allocation *a, uint32_t r)
{
    struct interval *interval = &a->intervals[r];
    const struct basic_block *blocks = a->graph.blocks;
    uint32_t stamp = r + 1;
    uint32_t count = 0;
    for (uint32_t m = interval->mentions; m != NONE; m = a->mentions.items[m].next) {
        struct mention use = a->mentions.items[m];
        uint32_t b = a->graph.block_of[use.draft];
        cover(interval, use.draft);
        if (use.replaces) {
            a->replaced_in[b] = stamp;
        } else if (use.reads && a->replaced_in[b] != stamp && a->live_into[b] != stamp) {
            a->live_into[b] = stamp;
            a->pending[count++] = b;
        }
    }
    while (count) {
        uint32_t b = a->pending[--count];
        cover(interval, blocks[b].first);
        for (uint32_t i = blocks[b].sources; i < blocks[b + 1].sources; i++) {
            uint32_t source = a->graph.sources[i];
            cover(interval, blocks[source].end - 1);
            if (a->replaced_in[source] != stamp && a->live_into[source] != stamp) {
                a->live_into[source] = stamp;
                a->pending[count++] = source;
            }
        }
    }
}

// A linear scan. A slot is free only after its last draft, so a result never shares one with a
// different source.
static void scan(struct allocation *a, uint32_t slot_counts[REGISTER_CLASSES])
{
    size_t draft_count = a->body->drafts.count;
    AUTO_FREE uint32_t *starting = memory_new(2 * draft_count, sizeof *starting);
    uint32_t *ending = starting + draft_count;
    memset(starting, 0xFF, 2 * draft_count * sizeof *starting);
    for (uint32_t r = 0; r < a->body->registers.count; r++) {
        struct interval *interval = &a->intervals[r];
        if (interval->mentions != NONE) {
            find_interval(a, r);
            interval->next_starting = starting[interval->first];
            interval->next_ending = ending[interval->last];
            starting[interval->first] = ending[interval->last] = r;
        }
    }
    LIST(uint32_t) spare[REGISTER_CLASSES] = {0};
    for (size_t i = 0; i < draft_count; i++) {
        for (uint32_t r = starting[i]; r != NONE; r = a->intervals[r].next_starting) {
            int class = a->body->registers.items[r].class;
            a->intervals[r].slot = spare[class].count ? spare[class].items[--spare[class].count]
                                                      : slot_counts[class]++;
        }
        for (uint32_t r = ending[i]; r != NONE; r = a->intervals[r].next_ending) {
            int class = a->body->registers.items[r].class;
            LIST_ADD(spare[class], a->intervals[r].slot);
        }
    }
    for (int class = 0; class < REGISTER_CLASSES; class ++) {
        free(spare[class].items);
    }
}

static void resolve(const struct allocation *a, const struct routine *routine, value *operand)
{
    if (!(*operand & OPERAND_CONSTANT)) {
        int class = a->body->registers.items[*operand / 2].class;
        *operand = routine->register_start[class] +
                   a->intervals[*operand / 2].slot * register_bytes(class);
    }
}

void slots_assign(struct decoder *d)
{
    struct body *body = &d->body;
    AUTO_GRAPH struct graph graph = graph_build(body);
    AUTO_FREE struct interval *intervals = memory_new(body->registers.count, sizeof *intervals);
    AUTO_FREE uint32_t *marks = memory_new(3 * graph.count, sizeof *marks);
    struct allocation a = {
        body, graph, intervals, {0}, marks, marks + graph.count, marks + 2 * graph.count};
    struct routine *routine = decoder_routine(d);
    find_mentions(&a);
    scan(&a, routine->register_count);
    free(a.mentions.items);

    uint64_t next = d->program->register_bytes;
    for (int class = 0; class < REGISTER_CLASSES; class ++) {
        routine->register_start[class] = next;
        next += (uint64_t)routine->register_count[class] * register_bytes(class);
    }
    next = align_up(next, register_bytes(REGISTER_NARROW));
    d->program->register_bytes = next < UINT32_MAX ? next : UINT32_MAX;
    for (size_t i = 0; i < body->drafts.count; i++) {
        struct draft *draft = &body->drafts.items[i];
        for (int k = 0; k < draft->operand_count; k++) {
            resolve(&a, routine, &body->values.items[draft->in.all_operands + k]);
        }
        if (draft->in.guarded) {
            resolve(&a, routine, &draft->in.guard);
        }
    }
}
