// Finds a row by its name, and decodes the rows that are whole opcodes.
#include <pthread.h>

#include "emulator/instructions/instructions.h"

static const struct row *const tables[] = {
    integer_rows, bit_rows,    float_rows,  half_rows,   compare_rows, convert_rows,
    move_rows,    memory_rows, atomic_rows, warp_rows,   control_rows, call_rows,
    async_rows,   matrix_rows, tile_rows,   packed_rows, texture_rows,
};

#define ROW_BITS 16

static struct names index_of_rows;

static void build_index(void)
{
    for (uint32_t table = 0; table < ARRAY_COUNT(tables); table++) {
        for (uint32_t row = 0; tables[table][row].name; row++) {
            names_set(&index_of_rows, 0, slice_of(tables[table][row].name),
                      table << ROW_BITS | row);
        }
    }
}

const struct row *row_find(struct slice name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, build_index);
    uint32_t found = 0;
    if (!names_get(&index_of_rows, 0, name, &found)) {
        return NULL;
    }
    return &tables[found >> ROW_BITS][found & ((1U << ROW_BITS) - 1)];
}

void row_decode(struct decoder *d, const struct row *row)
{
    bool flush = (row->flags & MAY_FLUSH) && take(d, "ftz");
    bool saturate = (row->flags & MAY_SATURATE) && take(d, "sat");
    int rounding = row->flags & MAY_ROUND ? take_one_of(d, "rn rz rm rp") : -1;
    // The host's own flushing is quicker, and sees a result that only rounding made normal.
    bool host_flushes = flush && (row->flags & MAY_ROUND) && row->types[1] == row->types[0];
    flush &= !host_flushes;
    value operands[MAX_ROW_OPERANDS] = {read_result(d, row->types[0])};
    int count = 1;
    for (; count < MAX_ROW_OPERANDS && row->types[count]; count++) {
        value source = read_source(d, row->types[count]);
        operands[count] = flush && row->types[count] == TYPE_f32 ? emit_flushed(d, source) : source;
    }
    struct instruction *in = emit_list(d, row->run, 1, operands, count);
    if (rounding > ROUND_NEAREST || host_flushes) {
        instruction_round(in, rounding < 0 ? ROUND_NEAREST : rounding, host_flushes);
    }
    if (row->types[0] == TYPE_f32) {
        emit_finish(d, operands[0], flush, saturate);
    }
}
