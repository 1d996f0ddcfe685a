// The tensor cores: mma and wmma. A matrix is spread over a warp in tiles of 8 lines, where four
// neighbouring lanes share a line. PTX fixes that layout for mma; wmma's is the one that Hopper
// has, since kernels rely on it.
#include <stdio.h>

#include "emulator/instructions/minifloat.h"
#include "emulator/meter/meter.h"

#define MAX_SIDE 32
#define MAX_DEPTH 64 // of a sparse product
#define MAX_FRAGMENT_REGISTERS 8
#define TILE_LINES 8

enum role {
    ROLE_A,
    ROLE_B,
    ROLE_C,
    ROLE_D,
};

// It travels in an instruction's `offset`.
union product {
    struct {
        uint8_t m, n, k;
        uint8_t types[4];     // by role
        bool padded : 1;      // wmma gives f16 factors 8 registers, with copies if need be
        bool sparse : 1;      // A holds half of each row, and metadata says which
        uint8_t selector : 2; // the lanes of each four whose metadata counts
    };
    int64_t packed;
};

struct fragment {
    enum type type;
    unsigned bytes;    // of an element
    unsigned run;      // a lane's elements in a tile
    unsigned lines;    // of the matrix
    unsigned length;   // of a line
    bool by_columns;   // a line is a column
    bool paired;       // tiles come in pairs of 16 lines
    unsigned elements; // a lane's distinct ones
    unsigned registers;
};

static struct fragment fragment_of(union product p, enum role role)
{
    struct fragment f = {.type = p.types[role], .bytes = MOST(type_bytes(p.types[role]), 1)};
    bool wide = p.n > p.m; // such a product is done transposed
    f.run = role >= ROLE_C ? 2 : MOST(4 / f.bytes, 1);
    f.by_columns = role == ROLE_B || (role >= ROLE_C && wide);
    f.lines = f.by_columns ? p.n : p.m;
    f.length = role < ROLE_C ? p.k : wide ? p.m : p.n;
    f.length /= p.sparse && role == ROLE_A ? 2 : 1;
    f.paired = f.lines > TILE_LINES && f.by_columns == wide;
    f.elements = f.lines * f.length / LANES;
    f.registers = f.bytes == 8 ? f.elements : f.elements * f.bytes / 4;
    if (p.padded && role < ROLE_C && f.type == TYPE_f16) {
        f.registers = MAX_FRAGMENT_REGISTERS;
    }
    return f;
}

struct cell {
    unsigned row;
    unsigned column;
};

// Where lane 0's element is.
static struct cell cell_of_element(const struct fragment *f, unsigned element)
{
    unsigned tile = element / f->run;
    unsigned pair = f->paired ? 2 : 1;
    unsigned tiles_along = MOST(f->length / (4 * f->run), 1);
    unsigned line = TILE_LINES * (tile % pair + tile / pair / tiles_along * pair);
    unsigned along = tile / pair % tiles_along * 4 * f->run + element % f->run;
    return f->by_columns ? (struct cell){along, line} : (struct cell){line, along};
}

ALWAYS_INLINE struct cell cell_of_lane(const struct fragment *f, struct cell first, unsigned lane)
{
    unsigned line = lane / 4;
    unsigned along = lane % 4 * f->run;
    return (struct cell){first.row + (f->by_columns ? along : line),
                         first.column + (f->by_columns ? line : along)};
}

// Lane 0's copy of an element in the registers from `operands`; the other lanes' follow at `step`.
static char *element_at(const struct warp *warp, const uint32_t *operands, const struct fragment *f,
                        unsigned element, size_t *step)
{
    *step = MOST(f->bytes, 4);
    size_t at = element * f->bytes;
    return (char *)operand_at(warp, operands[at / *step]) + at % *step;
}

static const uint32_t *all_operands(const struct warp *warp, const struct instruction *in)
{
    return &warp->grid->program->operands.items[in->all_operands];
}

ALWAYS_INLINE double number_at(enum type type, const char *at)
{
    switch (type) {
    case TYPE_f16:
        return f32_of_f16(*(const uint16_t *)at);
    case TYPE_bf16:
        return f32_of_bf16(*(const uint16_t *)at);
    case TYPE_tf32:
        return f32_of_bits(*(const uint32_t *)at & ~0x1FFFU);
    case TYPE_f32:
        return *(const float *)at;
    case TYPE_f64:
        return *(const double *)at;
    case TYPE_s32:
        return *(const int32_t *)at;
    case TYPE_s8:
        return *(const int8_t *)at;
    case TYPE_u8:
        return *(const uint8_t *)at;
    default:
        return minifloat_widen(type, *(const uint8_t *)at);
    }
}

// A tensor core cuts an f32 sum short rather than rounding it.
ALWAYS_INLINE void set_number(enum type type, char *at, double x, bool saturates)
{
    if (type == TYPE_f32) {
        float near = canonical_f32((float)x);
        *(uint32_t *)at = bits_of_f32(near) - (fabsf(near) > fabs(x) && !isinf(near));
    } else if (type == TYPE_f64) {
        *(double *)at = x;
    } else if (type == TYPE_f16) {
        *(uint16_t *)at = minifloat_narrow(TYPE_f16, x, ROUND_NEAREST, false);
    } else {
        *(uint32_t *)at = (int64_t)(saturates ? CLAMP(x, INT32_MIN, INT32_MAX) : x);
    }
}

// The column of a sparse A's stored element. Four bits place two elements in a chunk of four, or
// the halves of one tf32 in a chunk of two.
static unsigned sparse_column(union product p, const uint32_t *metadata, unsigned row,
                              unsigned stored)
{
    unsigned bytes = type_bytes(p.types[ROLE_A]);
    unsigned chunk = bytes == 4 ? stored : stored / 2;
    unsigned chunks = bytes == 4 ? p.k / 2 : p.k / 4;
    unsigned half = row / TILE_LINES;
    unsigned holder = p.selector * chunks / 4 + (bytes == 1 ? chunk / 8 * 2 + half : chunk / 4);
    unsigned nibble = bytes == 1 ? chunk % 8 : half * 4 + chunk % 4;
    uint32_t bits = metadata[row % TILE_LINES * 4 + holder % 4] >> 4 * nibble;
    return bytes == 4 ? 2 * chunk + (bits >> 1 & 1) : 4 * chunk + (bits >> stored % 2 * 2 & 3);
}

// The operands are the registers of D, A, B and C, and any metadata; `mode` says if integers
// saturate. Doubles hold every product of narrower types, and every integer sum, exactly.
VECTOR_HANDLER(multiply)
{
    union product p = {.packed = in->offset};
    double matrices[3][MAX_DEPTH][MAX_SIDE];
    struct fragment result = fragment_of(p, ROLE_D);
    const uint32_t *operands = all_operands(warp, in) + result.registers;
    size_t step = 0;
    for (enum role role = ROLE_A; role <= ROLE_C; role++) {
        struct fragment f = fragment_of(p, role);
        for (unsigned e = 0; e < f.elements; e++) {
            struct cell first = cell_of_element(&f, e);
            const char *lanes = element_at(warp, operands, &f, e, &step);
            for (unsigned lane = 0; lane < LANES; lane++) {
                struct cell cell = cell_of_lane(&f, first, lane);
                matrices[role][cell.row][cell.column] = number_at(f.type, lanes + lane * step);
            }
        }
        operands += f.registers;
    }
    const uint32_t *metadata = p.sparse ? operand_at(warp, *operands) : NULL;
    unsigned stored = fragment_of(p, ROLE_A).length;
    for (unsigned row = 0; row < p.m; row++) {
        for (unsigned tile = 0; tile < p.n; tile += TILE_LINES) {
            double *sums = &matrices[ROLE_C][row][tile];
            for (unsigned k = 0; k < stored; k++) {
                const double *b =
                    matrices[ROLE_B][metadata ? sparse_column(p, metadata, row, k) : k];
                for (unsigned i = 0; i < TILE_LINES; i++) {
                    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): fragments cover matrices
                    sums[i] = fma(matrices[ROLE_A][row][k], b[tile + i], sums[i]);
                }
            }
        }
    }
    for (unsigned e = 0; e < result.elements; e++) {
        struct cell first = cell_of_element(&result, e);
        char *lanes = element_at(warp, all_operands(warp, in), &result, e, &step);
        FOR_LANES_IN (lane, mask) {
            struct cell cell = cell_of_lane(&result, first, lane);
            set_number(result.type, lanes + lane * step, matrices[ROLE_C][cell.row][cell.column],
                       in->mode);
        }
    }
}

// A tensor core's rate halves as its factors double in width, and falls to 1/16 for f64.
uint32_t matrix_work(const struct instruction *in)
{
    if (in->run != multiply) {
        return 0;
    }
    union product p = {.packed = in->offset};
    uint32_t bytes = fragment_of(p, ROLE_A).bytes;
    return p.m * p.n * p.k * (bytes == 8 ? 32 : bytes) / 2;
}

// ldmatrix takes 16 bytes from each of eight rows at a time.
static void count_pieces(struct warp *warp, const struct instruction *in, struct rows rows)
{
    struct request request = {.bytes = PIECE_BYTES};
    for (unsigned top = 0; top < rows.count; top += TILE_LINES) {
        for (unsigned left = 0; left < rows.bytes; left += PIECE_BYTES) {
            for (unsigned row = 0; row < TILE_LINES; row++) {
                request.addresses[row] = rows.address + (top + row) * rows.stride + left;
            }
            watch_wavefronts(warp, in, &request, (1U << TILE_LINES) - 1);
        }
    }
}

// Each lane moves its own elements, a run at a time where they are neighbours in memory.
static void count_elements(struct warp *warp, const struct instruction *in,
                           const struct fragment *f, struct rows rows)
{
    unsigned together = f->by_columns == in->count ? f->run : 1;
    struct request request = {.bytes = together * f->bytes};
    for (unsigned e = 0; e < f->elements; e += together) {
        FOR_LANES (lane) {
            struct cell cell = cell_of_lane(f, cell_of_element(f, e), lane);
            request.addresses[lane] = rows.address +
                                      (in->count ? cell.column : cell.row) * rows.stride +
                                      (in->count ? cell.row : cell.column) * f->bytes;
        }
        watch_wavefronts(warp, in, &request, ALL_LANES);
    }
}

// wmma.load and wmma.store. The operands are the registers, a generic address and the stride;
// `mode` is the role, and `count` says if memory holds columns.
HANDLER(transfer)
{
    struct fragment f = fragment_of((union product){.packed = in->offset}, in->mode);
    const uint32_t *operands = all_operands(warp, in);
    unsigned leader = __builtin_ctz(mask);
    uint64_t address = ((uint64_t *)operand_at(warp, operands[f.registers]))[leader];
    uint64_t stride = ((uint32_t *)operand_at(warp, operands[f.registers + 1]))[leader];
    bool stores = in->mode == ROLE_D;
    bool same_way = f.by_columns == in->count;
    // 16-bit factors come from shared memory by ldmatrix, which takes 16 bytes at a time.
    bool in_pieces = in->mode < ROLE_C && f.bytes == 2 && in->space == SPACE_SHARED;
    struct rows rows = {address, stride * f.bytes, same_way ? f.lines : f.length,
                        (same_way ? f.length : f.lines) * f.bytes, stores};
    char *lines[MAX_SIDE] = {0};
    for (unsigned i = 0; i < rows.count; i++) {
        lines[i] = access_checked(warp, in, leader, SPACE_GENERIC, address + i * rows.stride,
                                  rows.bytes, in_pieces ? PIECE_BYTES : f.bytes, stores);
    }
    if (warp->grid->watch) {
        watch_rows(warp, in, leader, rows);
        if (in_pieces) {
            count_pieces(warp, in, rows);
        } else if (address >> WINDOW_SHIFT == SPACE_SHARED) {
            count_elements(warp, in, &f, rows);
        }
    }
    for (unsigned e = 0; e < f.registers * MOST(4 / f.bytes, 1); e++) {
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): none is empty
        struct cell first = cell_of_element(&f, e % f.elements);
        size_t step = 0;
        char *lanes = element_at(warp, operands, &f, e, &step);
        FOR_LANES_IN (lane, mask) {
            struct cell cell = cell_of_lane(&f, first, lane);
            char *place = in->count ? lines[cell.column] + cell.row * f.bytes
                                    : lines[cell.row] + cell.column * f.bytes;
            copy_whole(stores ? place : lanes + lane * step, stores ? lanes + lane * step : place,
                       f.bytes);
        }
    }
    // The analyser took one lane for the whole warp.
    if (warp->block->history) {
        hazards_see_meeting(warp, mask);
    }
}

static void take_shape(struct decoder *d, union product *p)
{
    static const uint8_t shapes[][3] = {{8, 8, 4},   {8, 8, 16},  {16, 8, 4},  {16, 8, 8},
                                        {16, 8, 16}, {16, 8, 32}, {16, 16, 8}, {16, 16, 16},
                                        {32, 8, 16}, {8, 32, 16}, {16, 8, 64}};
    for (size_t i = 0; i < ARRAY_COUNT(shapes) && !p->m; i++) {
        char name[16];
        snprintf(name, sizeof name, "m%dn%dk%d", shapes[i][0], shapes[i][1], shapes[i][2]);
        if (take(d, name)) {
            p->m = shapes[i][0];
            p->n = shapes[i][1];
            p->k = shapes[i][2];
        }
    }
    require(d, p->m && take(d, "sync"));
    take(d, "aligned");
}

// Reads a fragment's registers to the end of `operands`.
static void read_fragment(struct decoder *d, union product p, enum role role, bool results,
                          value *operands, int *count)
{
    struct fragment f = fragment_of(p, role);
    if (require(d, f.length >= 4 * f.run && (p.sparse || p.k <= MAX_SIDE) &&
                       f.registers <= MAX_FRAGMENT_REGISTERS && f.bytes <= 8)) {
        read_vector(d, f.bytes == 8 ? TYPE_b64 : TYPE_b32, results, operands + *count,
                    (int)f.registers);
        *count += (int)f.registers;
    }
}

static bool can_multiply(enum type factor, enum type sum)
{
    switch (factor) {
    case TYPE_f16:
    case TYPE_e4m3:
    case TYPE_e5m2:
        return sum == TYPE_f32 || sum == TYPE_f16;
    case TYPE_bf16:
    case TYPE_tf32:
        return sum == TYPE_f32;
    case TYPE_s8:
    case TYPE_u8:
        return sum == TYPE_s32;
    default:
        return factor == TYPE_f64 && sum == TYPE_f64;
    }
}

static void decode_product(struct decoder *d, union product p)
{
    bool saturates = take(d, "satfinite");
    take(d, "rn");
    p.types[ROLE_D] = take_type(d);
    bool implied = d->statement.modifier_count == 1; // wmma leaves f16 factors unsaid
    p.types[ROLE_A] = implied ? TYPE_f16 : take_type(d);
    p.types[ROLE_B] = implied ? TYPE_f16 : take_type(d);
    p.types[ROLE_C] = take_type(d);
    for (int i = 0; i < 4; i++) {
        require(d, can_multiply(p.types[ROLE_A + i % 2], p.types[ROLE_C + i / 2]));
    }
    require(d, !saturates || p.types[ROLE_D] == TYPE_s32);
    value operands[4 * MAX_FRAGMENT_REGISTERS + 1];
    int count = 0;
    read_fragment(d, p, ROLE_D, true, operands, &count);
    int result_count = count;
    for (enum role role = ROLE_A; role <= ROLE_C; role++) {
        read_fragment(d, p, role, false, operands, &count);
    }
    if (p.sparse) {
        require(d, p.m == 16 && p.n == 8 && p.k >= 8 && p.types[ROLE_A] != TYPE_f64);
        operands[count++] = read_source(d, TYPE_b32);
        p.selector = read_literal(d, 3);
    }
    emit_warp_meeting(d, constant(d, TYPE_u32, ALL_LANES));
    struct instruction *in = emit_list(d, multiply, result_count, operands, count);
    in->offset = p.packed;
    in->mode = saturates;
}

static void decode_mma(struct decoder *d)
{
    union product p = {.sparse = take_one_of(d, "sp sp::ordered_metadata") >= 0};
    take_shape(d, &p);
    require(d, take_one_of(d, "row col") == 0 && take(d, "col"));
    decode_product(d, p);
}

static void decode_transfer(struct decoder *d, union product p)
{
    int role = take_one_of(d, "a b c d");
    int by_columns = take_one_of(d, "row col");
    if (!require(d, role >= 0 && by_columns >= 0 && take(d, role == ROLE_D ? "store" : "load"))) {
        return;
    }
    enum space space = take_space(d);
    p.types[role] = take_type(d);
    value operands[MAX_FRAGMENT_REGISTERS + 2];
    int count = 0;
    value address = role == ROLE_D ? read_generic_address(d, space) : 0;
    read_fragment(d, p, role, role != ROLE_D, operands, &count);
    operands[count] = role == ROLE_D ? address : read_generic_address(d, space);
    struct fragment f = fragment_of(p, role);
    operands[count + 1] =
        has_operand(d) ? read_source(d, TYPE_u32)
                       : constant(d, TYPE_u32, f.by_columns == by_columns ? f.length : f.lines);
    emit_warp_meeting(d, constant(d, TYPE_u32, ALL_LANES));
    struct instruction *in =
        emit_list(d, transfer, role == ROLE_D ? 0 : count, operands, count + 2);
    in->offset = p.packed;
    in->mode = role;
    in->count = by_columns;
    in->space = space;
}

static void decode_wmma(struct decoder *d)
{
    union product p = {.padded = true};
    take_shape(d, &p);
    if (take(d, "mma")) {
        // A fragment is the same whichever way it lay in memory.
        take_one_of(d, "row col");
        take_one_of(d, "row col");
        decode_product(d, p);
    } else {
        decode_transfer(d, p);
    }
}

const struct row matrix_rows[] = {
    {"mma", .decode = decode_mma},
    {"wmma", .decode = decode_wmma},
    {0},
};
