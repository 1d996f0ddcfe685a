// What a PTX instruction comes to on a GPU of compute capability 9.0. Most are one instruction
// there; ptxas drops the moves, and expands division and its kin into sequences.
#include <fnmatch.h>
#include <stdio.h>

#include "judge/emulator/meter/meter.h"

#define SPECIAL_LATENCY 18
#define DOUBLE_LATENCY 8

// The first row whose pattern matches the opcode gives the price.
static const struct {
    const char *pattern;
    struct price price;
} rows[] = {
    {"ld.param*", {0}},
    {"ld.const*", {0}}, // an operand of the instruction that uses it
    {"ld.*.nc*", {1, .may_overtake = true}},
    {"ld.*", {1}},
    {"st.*", {1}},
    {"mov.*", {0}},
    {"cvta.*", {0}},
    {"atom*.add.[us]*", {1, .aggregated = true}},
    {"red.*add.[us]*", {1, .aggregated = true}},
    {"atom.*", {1}},
    {"red.*", {1}},
    {"shfl.*", {1, .passes = 1, .latency = L1_LATENCY}},
    {"*mma.*", {1, .latency = L1_LATENCY}},
    {"cvt.[us]*.[us]*", {0}}, // mostly folded into a wide multiplication
    {"cvt.*f64*", {1, .special = 1, .latency = SPECIAL_LATENCY}},
    {"cvt.r?i.*", {1, .special = 1, .latency = SPECIAL_LATENCY}},
    {"div.*f64", {16, .special = 1, .doubles = 8, .latency = 120}},
    {"rcp.r*f64", {10, .special = 1, .doubles = 5, .latency = 80}},
    {"*sqrt.*f64", {16, .special = 1, .doubles = 8, .latency = 120}},
    {"*.f64", {1, .doubles = 1, .latency = DOUBLE_LATENCY}},
    {"div.r*", {10, .special = 1, .latency = 50}},
    {"rcp.r*", {10, .special = 1, .latency = 50}},
    {"sqrt.r*", {10, .special = 1, .latency = 50}},
    {"div.[us]64", {40, .special = 3, .latency = 200}},
    {"rem.[us]64", {40, .special = 3, .latency = 200}},
    {"div.[us]*", {20, .special = 3, .latency = 120}},
    {"rem.[us]*", {20, .special = 3, .latency = 120}},
    {"*.approx.ftz*", {1, .special = 1, .latency = SPECIAL_LATENCY}},
    {"*.approx.*", {4, .special = 1, .latency = 30}}, // scaled, in case it is subnormal
    {"div.*", {4, .special = 1, .latency = 30}},
    {"popc.*", {1, .special = 1, .latency = SPECIAL_LATENCY}},
    {"clz.*", {2, .special = 1, .latency = SPECIAL_LATENCY}},
    {"brev.*", {1, .special = 1, .latency = SPECIAL_LATENCY}},
    {"m[ua][ld].[lh][oi].?64", {4, .latency = 3 * ARITHMETIC_LATENCY}},
    {"*", {1, .latency = ARITHMETIC_LATENCY}},
};

struct price price_of(const struct instruction *in, const struct origin *origin)
{
    char opcode[128];
    snprintf(opcode, sizeof opcode, "%.*s", SLICE_ARGUMENTS(origin->opcode));
    // A statement may have become several instructions, of which only one does its work.
    bool is_meeting = in->flow == FLOW_COLLECTIVE && !origin->result_count;
    bool is_atomic = !fnmatch("atom.*", opcode, 0) || !fnmatch("red.*", opcode, 0);
    if (is_meeting || (is_atomic && !in->access)) {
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
