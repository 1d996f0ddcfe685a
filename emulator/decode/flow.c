// Orders a body's blocks for the machine's one rule of reconvergence: the lanes that are furthest
// behind run first. That rule joins lanes at the first place that they share if each block comes
// after all that lead to it, each loop is in one piece, and a loop's only way back is at its end.
// nvcc's own order has none of the three.
#include <stdlib.h>

#include "emulator/decode/graph.h"

struct node {
    uint32_t rank;   // in reverse postorder, from 1; 0 if unreachable
    uint32_t loop;   // the header of the innermost loop around it, other than its own; or NO_BLOCK
    uint32_t size;   // the places that it takes, with the loop that it heads
    uint32_t place;  // in the new order
    uint32_t cursor; // the next free place in the loop that it heads
    bool has_latch;  // its loop's last place is an added jump back to it
};

struct layout {
    struct graph graph;
    struct node *nodes;
    uint32_t *ranked; // the reachable blocks by rank
    uint32_t reachable;
};

static void rank_blocks(struct layout *layout)
{
    uint32_t count = layout->graph.count;
    AUTO_FREE uint32_t *stack = memory_new(count, sizeof *stack);
    AUTO_FREE bool *seen = memory_new(count, sizeof *seen);
    uint32_t depth = 1;
    uint32_t first = count;
    seen[0] = true;
    while (depth) {
        const struct basic_block *block = &layout->graph.blocks[stack[depth - 1]];
        uint32_t next =
            block->taken != NO_BLOCK && !seen[block->taken] ? block->taken : block->falls;
        if (next != NO_BLOCK && !seen[next]) {
            seen[next] = true;
            stack[depth++] = next;
        } else {
            layout->ranked[--first] = stack[--depth];
        }
    }
    layout->reachable = count - first;
    memmove(layout->ranked, layout->ranked + first, layout->reachable * sizeof *layout->ranked);
    for (uint32_t i = 0; i < layout->reachable; i++) {
        layout->nodes[layout->ranked[i]] =
            (struct node){.rank = i + 1, .loop = NO_BLOCK, .size = 1};
    }
}

// Claims for `header` each block that leads back to it. Inner loops have claimed theirs already,
// and are claimed whole.
static void find_loop(struct layout *layout, uint32_t header, uint32_t *stack)
{
    const struct graph *graph = &layout->graph;
    struct node *nodes = layout->nodes;
    uint32_t depth = 0;
    uint32_t ways_back = 0;
    for (stack[depth++] = header; depth;) {
        uint32_t b = stack[--depth];
        for (uint32_t i = graph->blocks[b].sources; i < graph->blocks[b + 1].sources; i++) {
            uint32_t source = graph->sources[i];
            if (nodes[source].rank < nodes[header].rank) {
                continue;
            }
            if (b == header) {
                bool from_inner_loop =
                    source != header && (nodes[source].size > 1 || nodes[source].loop != NO_BLOCK);
                nodes[header].has_latch |= ++ways_back > 1 || from_inner_loop;
            }
            while (nodes[source].loop != NO_BLOCK) {
                source = nodes[source].loop;
            }
            if (source != header) {
                nodes[source].loop = header;
                nodes[header].size += nodes[source].size;
                stack[depth++] = source;
            }
        }
    }
    nodes[header].size += nodes[header].has_latch;
}

// Returns the number of places.
static uint32_t place_blocks(struct layout *layout)
{
    AUTO_FREE uint32_t *stack = memory_new(layout->graph.count, sizeof *stack);
    for (uint32_t i = layout->reachable; i-- > 0;) {
        find_loop(layout, layout->ranked[i], stack);
    }
    uint32_t outermost = 0;
    for (uint32_t i = 0; i < layout->reachable; i++) {
        struct node *node = &layout->nodes[layout->ranked[i]];
        uint32_t *cursor = node->loop == NO_BLOCK ? &outermost : &layout->nodes[node->loop].cursor;
        node->place = *cursor;
        node->cursor = node->place + 1;
        *cursor += node->size;
    }
    return outermost;
}

// The place that an edge leads to.
static uint32_t place_of_edge(const struct layout *layout, uint32_t from, uint32_t to)
{
    if (to == NO_BLOCK) {
        return NO_BLOCK;
    }
    const struct node *target = &layout->nodes[to];
    bool by_latch = target->has_latch && layout->nodes[from].rank >= target->rank;
    return target->place + (by_latch ? target->size - 1 : 0);
}

static void add_jump(struct body *body, struct origin origin, uint32_t place)
{
    LIST_ADD(body->drafts,
             (struct draft){.in = {.flow = FLOW_BRANCH, .mode = place}, .origin = origin});
}

// Copies a block to the end of the body, with branches that aim at places.
static void add_block(struct body *body, const struct layout *layout, const struct draft *old,
                      uint32_t b)
{
    const struct basic_block *block = &layout->graph.blocks[b];
    uint32_t next = layout->nodes[b].place + 1;
    uint32_t taken = place_of_edge(layout, b, block->taken);
    uint32_t falls = place_of_edge(layout, b, block->falls);
    struct draft last = old[block->end - 1];
    if (taken == next && falls == NO_BLOCK) {
        last.dropped = true;
    } else if (taken == next) {
        last.in.guard_negated = !last.in.guard_negated;
        last.in.mode = falls;
        falls = next;
    } else if (taken != NO_BLOCK) {
        last.in.mode = taken;
    }
    for (uint32_t i = block->first; i < block->end; i++) {
        const struct draft *draft = i + 1 < block->end ? &old[i] : &last;
        if (!draft->dropped) {
            LIST_ADD(body->drafts, *draft);
        }
    }
    if (falls != NO_BLOCK && falls != next) {
        add_jump(body, last.origin, falls);
    }
}

// Lanes that branch to an exit leave at once, so that the rest run as a full warp.
static void exit_early(struct body *body)
{
    for (size_t i = 0; i < body->drafts.count; i++) {
        struct draft *draft = &body->drafts.items[i];
        if (draft->in.flow == FLOW_BRANCH) {
            const struct instruction *target = &body->drafts.items[draft->in.mode].in;
            draft->returns = target->flow == FLOW_EXIT && !target->guarded;
            draft->in.flow = draft->returns ? FLOW_EXIT : FLOW_BRANCH;
        }
    }
}

void flow_arrange(struct body *body)
{
    exit_early(body);
    AUTO_GRAPH struct graph graph = graph_build(body);
    AUTO_FREE struct node *nodes = memory_new(graph.count, sizeof *nodes);
    AUTO_FREE uint32_t *ranked = memory_new(graph.count, sizeof *ranked);
    struct layout layout = {graph, nodes, ranked, 0};
    rank_blocks(&layout);
    uint32_t place_count = place_blocks(&layout);

    AUTO_FREE uint32_t *block_at = memory_new(place_count, sizeof *block_at);
    for (uint32_t i = 0; i < layout.reachable; i++) {
        const struct node *node = &nodes[ranked[i]];
        block_at[node->place] = ranked[i];
        if (node->has_latch) {
            block_at[node->place + node->size - 1] = ranked[i];
        }
    }
    AUTO_FREE uint32_t *start_of = memory_new(place_count, sizeof *start_of);
    AUTO_FREE struct draft *old = TAKE(body->drafts.items);
    body->drafts.count = body->drafts.capacity = 0;
    for (uint32_t place = 0; place < place_count; place++) {
        uint32_t b = block_at[place];
        start_of[place] = body->drafts.count;
        if (nodes[b].place == place) {
            add_block(body, &layout, old, b);
        } else {
            add_jump(body, old[graph.blocks[b].first].origin, nodes[b].place);
        }
    }
    for (size_t i = 0; i < body->drafts.count; i++) {
        struct instruction *in = &body->drafts.items[i].in;
        in->mode = in->flow == FLOW_BRANCH ? start_of[in->mode] : in->mode;
    }
}
