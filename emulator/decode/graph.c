#include "emulator/decode/graph.h"

#include <stdlib.h>

static bool leaves(const struct draft *draft)
{
    return draft->returns || draft->in.flow == FLOW_BRANCH;
}

static void find_blocks(struct graph *graph, const struct body *body)
{
    const struct draft *drafts = body->drafts.items;
    size_t count = body->drafts.count;
    AUTO_FREE bool *starts = memory_new(count + 1, sizeof *starts);
    starts[0] = true;
    for (size_t i = 0; i < count; i++) {
        starts[i + 1] |= leaves(&drafts[i]);
        if (drafts[i].in.flow == FLOW_BRANCH) {
            starts[drafts[i].in.mode] = true;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (starts[i]) {
            graph->blocks[graph->count++].first = i;
        }
        graph->block_of[i] = graph->count - 1;
        graph->blocks[graph->count - 1].end = i + 1;
    }
    for (uint32_t b = 0; b < graph->count; b++) {
        struct basic_block *block = &graph->blocks[b];
        const struct draft *last = &drafts[block->end - 1];
        block->taken = last->in.flow == FLOW_BRANCH ? graph->block_of[last->in.mode] : NO_BLOCK;
        block->falls = leaves(last) && !last->in.guarded ? NO_BLOCK : b + 1;
    }
}

// A counting sort of the edges by their target.
static void find_sources(struct graph *graph)
{
    struct basic_block *blocks = graph->blocks;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t b = 0; b < graph->count; b++) {
            uint32_t targets[] = {blocks[b].taken, blocks[b].falls};
            for (int i = 0; i < 2; i++) {
                if (targets[i] != NO_BLOCK && pass == 0) {
                    blocks[targets[i]].sources++;
                } else if (targets[i] != NO_BLOCK) {
                    graph->sources[--blocks[targets[i]].sources] = b;
                }
            }
        }
        for (uint32_t b = 1; pass == 0 && b <= graph->count; b++) {
            blocks[b].sources += blocks[b - 1].sources;
        }
    }
}

struct graph graph_build(const struct body *body)
{
    size_t count = body->drafts.count;
    struct graph graph = {.blocks = memory_new(count + 1, sizeof *graph.blocks),
                          .block_of = memory_new(count, sizeof *graph.block_of)};
    find_blocks(&graph, body);
    graph.sources = memory_new(2 * graph.count, sizeof *graph.sources);
    find_sources(&graph);
    return graph;
}

void graph_free(struct graph *graph)
{
    free(graph->blocks);
    free(graph->block_of);
    free(graph->sources);
}
