// ldmatrix, stmatrix and movmatrix, which move tiles of 8 by 8 halves. A lane's register holds two
// neighbours in a row, and four lanes hold the row.
#include "emulator/analysis/watch.h"
#include "emulator/instructions/lanes.h"

#define ROWS 8
#define ROW_BYTES 16

// Copies between the registers and rows that each lane in turn has the address of.
static void move_tile(uint16_t registers[LANES][2], uint16_t *rows[ROWS], uint32_t mask,
                      bool transposes, bool stores)
{
    FOR_LANES_IN (lane, mask) {
        for (unsigned half = 0; half < 2; half++) {
            unsigned along = lane % 4 * 2 + half;
            uint16_t *place = transposes ? &rows[along][lane / 4] : &rows[lane / 4][along];
            *(stores ? place : &registers[lane][half]) = *(stores ? &registers[lane][half] : place);
        }
    }
}

enum {
    TILE_TRANSPOSES = 1,
    TILE_STORES = 2,
};

// The operands are `count` tiles and then the address.
HANDLER(transfer_tiles)
{
    bool stores = in->mode & TILE_STORES;
    uint16_t *rows[LANES];
    uint64_t generic[LANES] = {0};
    for (unsigned lane = 0; lane < ROWS * in->count; lane++) {
        uint64_t address = address_of_lane(warp, in, in->operands[in->count], lane);
        rows[lane] = (uint16_t *)access_checked(warp, in, lane, in->space, address, ROW_BYTES,
                                                ROW_BYTES, stores);
        generic[lane] = address + (in->space == SPACE_SHARED ? WINDOW_OF(SPACE_SHARED) : 0);
    }
    if (warp->grid->watch) {
        watch_transfer(warp, in, (1ULL << ROWS * in->count) - 1, generic, ROW_BYTES, stores);
    }
    for (int i = 0; i < in->count; i++) {
        move_tile(OPERAND(i), rows + ROWS * i, mask, in->mode & TILE_TRANSPOSES, stores);
    }
}

HANDLER(transpose_tile)
{
    uint16_t tile[ROWS][ROWS];
    uint16_t *rows[ROWS];
    memcpy(tile, OPERAND(1), sizeof tile);
    for (int i = 0; i < ROWS; i++) {
        rows[i] = tile[i];
    }
    move_tile(OPERAND(0), rows, mask, true, false);
}

static void take_tile_modifiers(struct decoder *d)
{
    require(d, take(d, "sync") && take(d, "aligned") && take(d, "m8n8") && take(d, "b16"));
    emit_warp_meeting(d, constant(d, TYPE_u32, ALL_LANES));
}

static void decode_transfer(struct decoder *d)
{
    bool stores = d->statement.opcode.start[0] == 's';
    take_tile_modifiers(d);
    int count = 1 << (1 + take_one_of(d, "x2 x4"));
    require(d, count > 1 || take(d, "x1"));
    enum space space = take_space(d);
    require(d, space == SPACE_SHARED || space == SPACE_GENERIC);
    value operands[5];
    struct address address = stores ? read_address(d, space) : (struct address){0};
    read_vector(d, TYPE_b32, !stores, operands, count);
    address = stores ? address : read_address(d, space);
    operands[count] = address.base;
    struct instruction *in = emit_list(d, transfer_tiles, stores ? 0 : count, operands, count + 1);
    instruction_address(in, address, 4, count);
    in->mode = (take(d, "trans") ? TILE_TRANSPOSES : 0) | (stores ? TILE_STORES : 0);
}

static void decode_movmatrix(struct decoder *d)
{
    take_tile_modifiers(d);
    require(d, take(d, "trans"));
    value result = read_result(d, TYPE_b32);
    value source = read_source(d, TYPE_b32);
    EMIT(d, transpose_tile, 1, result, source);
}

const struct row tile_rows[] = {
    {"ldmatrix", .decode = decode_transfer},
    {"stmatrix", .decode = decode_transfer},
    {"movmatrix", .decode = decode_movmatrix},
    {0},
};
