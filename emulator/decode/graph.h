// A body's drafts as basic blocks. Block 0 is the entry.
#pragma once

#include "emulator/decode/decoder.h"

#define NO_BLOCK UINT32_MAX

struct basic_block {
    uint32_t first; // draft
    uint32_t end;
    uint32_t taken;   // where its branch goes, or NO_BLOCK
    uint32_t falls;   // where control goes otherwise, or NO_BLOCK
    uint32_t sources; // where its predecessors start in the graph's list; the next block's end them
};

struct graph {
    struct basic_block *blocks; // and one more, which only ends the last one's predecessors
    uint32_t count;
    uint32_t *block_of; // for each draft
    uint32_t *sources;
};

// The last draft must not pass control on.
struct graph graph_build(const struct body *body);
void graph_free(struct graph *graph);
#define AUTO_GRAPH CLEANUP(graph_free)
