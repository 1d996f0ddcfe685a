// What a PTX instruction comes to on a GPU of compute capability 9.0. Most are one instruction
// there; ptxas drops the moves, and expands division and its kin into sequences.
#include <fnmatch.h>
#include <stdio.h>

#include "emulator/meter/meter.h"

#define SPECIAL_LATENCY 18
#define DOUBLE_LATENCY 8

// The first row whose pattern matches the opcode gives the price.
static const struct {
    const char *pattern;
    struct price price;
} rows[] = {
    {"ld.param*", {0}},
    {"ld.const*", {0}}, // an operand of the instruction that uses it
    {"ld.*.nc*", {.slots = 1, .may_overtake = true}},
    {"tex.*", {.slots = 1, .may_overtake = true}},
    {"ld.*", {.slots = 1}},
    {"st.*", {.slots = 1}},
    {"mov.*", {0}},
    {"cvta.*", {0}},
    {"atom*.add.[us]*", {.slots = 1, .aggregated = true}},
    {"red.*add.[us]*", {.slots = 1, .aggregated = true}},
    {"atom.*", {.slots = 1}},
    {"red.*", {.slots = 1}},
    {"shfl.*", {.slots = 1, .passes = 1, .latency = L1_LATENCY}},
    {"*mma.*", {.slots = 1, .latency = L1_LATENCY}},
    {"cvt.[us]*.[us]*", {0}}, // mostly folded into a wide multiplication
    {"cvt.*f64*", {.slots = 1, .special = 1, .latency = SPECIAL_LATENCY}},
    {"cvt.r?i.*", {.slots = 1, .special = 1, .latency = SPECIAL_LATENCY}},
    {"div.*f64", {.slots = 16, .special = 1, .doubles = 8, .latency = 120}},
    {"rcp.r*f64", {.slots = 10, .special = 1, .doubles = 5, .latency = 80}},
    {"*sqrt.*f64", {.slots = 16, .special = 1, .doubles = 8, .latency = 120}},
    {"*.f64", {.slots = 1, .doubles = 1, .latency = DOUBLE_LATENCY}},
    {"div.r*", {.slots = 10, .special = 1, .latency = 50}},
    {"rcp.r*", {.slots = 10, .special = 1, .latency = 50}},
    {"sqrt.r*", {.slots = 10, .special = 1, .latency = 50}},
    {"div.[us]64", {.slots = 40, .special = 3, .latency = 200}},
    {"rem.[us]64", {.slots = 40, .special = 3, .latency = 200}},
    {"div.[us]*", {.slots = 20, .special = 3, .latency = 120}},
    {"rem.[us]*", {.slots = 20, .special = 3, .latency = 120}},
    {"*.approx.ftz*", {.slots = 1, .special = 1, .latency = SPECIAL_LATENCY}},
    {"*.approx.*", {.slots = 4, .special = 1, .latency = 30}}, // scaled, in case it is subnormal
    {"div.*", {.slots = 4, .special = 1, .latency = 30}},
    {"popc.*", {.slots = 1, .special = 1, .latency = SPECIAL_LATENCY}},
    {"clz.*", {.slots = 2, .special = 1, .latency = SPECIAL_LATENCY}},
    {"brev.*", {.slots = 1, .special = 1, .latency = SPECIAL_LATENCY}},
    {"m[ua][ld].[lh][oi].?64", {.slots = 4, .latency = 3 * ARITHMETIC_LATENCY}},
    {"*", {.slots = 1, .latency = ARITHMETIC_LATENCY}},
};

struct price price_of(const struct instruction *in, const struct origin *origin)
{
    char opcode[128];
    snprintf(opcode, sizeof opcode, "%.*s", SLICE_ARGUMENTS(origin->opcode));
    // A statement may have become several instructions, of which only one does its work.
    bool is_meeting = in->flow == FLOW_COLLECTIVE && !origin->result_count;
    bool is_atomic = !fnmatch("atom.*", opcode, 0) || !fnmatch("red.*", opcode, 0);
    // The model's copies never wait, so committing and awaiting them is free.
    bool tends_copies = !fnmatch("cp.*", opcode, 0) && !in->mode && !origin->result_count;
    if (is_meeting || tends_copies || (is_atomic && !in->access)) {
        return (struct price){0};
    }
    if (in->flow == FLOW_BRANCH) {
        return (struct price){.slots = 1};
    }
    size_t row = 0;
    while (fnmatch(rows[row].pattern, opcode, 0) != 0) {
        row++;
    }
    struct price price = rows[row].price;
    price.tensor = matrix_work(in);
    return price;
}
