// The board is packed 32 cells to a word, and a block runs many generations of a tile in registers.
//
// Bitwise adders count the neighbours of 32 cells at once. A tile's edge is wrong after one
// generation, and the damage spreads by one cell in each, so a tile has a halo that is thrown away.
// The wrap is handled alike: the packed board has a margin of `steps` cells, copied from the far
// side, and after that nothing needs to wrap.
#include <stdint.h>
#include <utility>

constexpr int WARPS = 16;
constexpr int ROWS = 13; // a thread has one word in each of these
constexpr int HALO = 20; // the generations in one launch: at most 32, as the side halo is one word
constexpr int TILE_ROWS = WARPS * ROWS - 2 * HALO, TILE_WORDS = 32 - 2;
constexpr int THREADS = 256; // for packing and unpacking, where a thread has 16 cells

// The packed board's size, and where in it the real board starts.
struct Layout {
    int rows, words, top, left;
};

__device__ int wrap(int i, int n) { return (i % n + n) % n; }

__global__ void pack(const uint8_t* __restrict__ input, uint16_t* __restrict__ board, Layout layout,
                     int rows, int cols) {
    int i = blockIdx.x * THREADS + threadIdx.x, across = 2 * layout.words;
    if (i >= layout.rows * across) return;
    const uint8_t* row = input + wrap(i / across - layout.top, rows) * cols;
    int col = wrap(i % across * 16 - layout.left, cols);
    unsigned bits = 0;
    if (cols % 16 == 0) {
        // The product gathers the low bits of four bytes in its top byte.
        auto gather = [](unsigned cells) { return cells * 0x01020408 >> 24; };
        uint4 v = *reinterpret_cast<const uint4*>(row + col);
        bits = gather(v.x) | gather(v.y) << 4 | gather(v.z) << 8 | gather(v.w) << 12;
    } else {
        for (int k = 0; k < 16; k++, col = col + 1 < cols ? col + 1 : 0) bits |= row[col] << k;
    }
    board[i] = bits;
}

__global__ void unpack(const uint16_t* __restrict__ board, uint8_t* __restrict__ output,
                       Layout layout, int rows, int cols) {
    int i = blockIdx.x * THREADS + threadIdx.x, across = (cols + 15) / 16;
    int row = i / across, col = i % across * 16;
    if (row >= rows) return;
    unsigned bits = board[(layout.top + row) * 2 * layout.words + (layout.left + col) / 16];
    uint8_t* p = output + row * cols + col;
    if (cols % 16 == 0) {
        auto spread = [&](int k) { return (bits >> k & 15) * 0x00204081 & 0x01010101; };
        *reinterpret_cast<uint4*>(p) = {spread(0), spread(4), spread(8), spread(12)};
    } else {
        for (int k = 0; k < min(16, cols - col); k++) p[k] = bits >> k & 1;
    }
}

// 32 numbers from 0 to 3, with one bit of each in either word.
struct __align__(8) Sum {
    unsigned ones, twos;
};

// Each half is one LOP3, which computes any function of three bits from its truth table.
__device__ Sum add(unsigned a, unsigned b, unsigned c) {
    Sum sum;
    asm("lop3.b32 %0, %1, %2, %3, 0x96;" : "=r"(sum.ones) : "r"(a), "r"(b), "r"(c)); // parity
    asm("lop3.b32 %0, %1, %2, %3, 0xE8;" : "=r"(sum.twos) : "r"(a), "r"(b), "r"(c)); // majority
    return sum;
}

// Each cell plus its left and right neighbours. The whole warp must call this.
__device__ Sum add_across(unsigned cells) {
    unsigned before = __shfl_up_sync(~0u, cells, 1), after = __shfl_down_sync(~0u, cells, 1);
    return add(__funnelshift_l(before, cells, 1), cells, __funnelshift_r(cells, after, 1));
}

// Counting itself, a cell lives on if its square of nine holds 3, or holds 4 and it is alive.
__device__ unsigned next(unsigned cells, Sum above, Sum here, Sum below) {
    Sum low = add(above.ones, here.ones, below.ones), high = add(above.twos, here.twos, below.twos);
    // The count is low.ones + 2 * (low.twos + high.ones) + 4 * high.twos.
    unsigned one_pair = (low.twos ^ high.ones) & ~high.twos;
    unsigned two_pairs = ~(low.twos ^ high.ones) & (low.twos ^ high.twos);
    return (low.ones & one_pair) | (~low.ones & two_pairs & cells);
}

__global__ void __launch_bounds__(32 * WARPS)
advance(const unsigned* __restrict__ from, unsigned* __restrict__ to, Layout layout, int steps) {
    int lane = threadIdx.x, warp = threadIdx.y;
    int word = blockIdx.x * TILE_WORDS - 1 + lane;
    int top = blockIdx.y * TILE_ROWS - HALO + warp * ROWS;
    auto on_board = [&](int j) {
        return word >= 0 && word < layout.words && top + j >= 0 && top + j < layout.rows;
    };
    unsigned cells[ROWS];
#pragma unroll
    for (int j = 0; j < ROWS; j++)
        cells[j] = on_board(j) ? from[(top + j) * layout.words + word] : 0;

    // Warps trade the sums of their first and last rows. With two sets, one barrier is enough.
    __shared__ Sum firsts[2][WARPS][32], lasts[2][WARPS][32];
    for (int step = 0; step < steps; step++) {
        Sum here = firsts[step % 2][warp][lane] = add_across(cells[0]);
        Sum last = lasts[step % 2][warp][lane] = add_across(cells[ROWS - 1]);
        __syncthreads();
        Sum above = lasts[step % 2][max(warp - 1, 0)][lane];
        Sum beyond = firsts[step % 2][min(warp + 1, WARPS - 1)][lane];
#pragma unroll
        for (int j = 0; j < ROWS; j++) {
            Sum below = j + 2 < ROWS ? add_across(cells[j + 1]) : j + 1 < ROWS ? last : beyond;
            cells[j] = next(cells[j], above, here, below);
            above = here, here = below;
        }
    }

#pragma unroll
    for (int j = 0; j < ROWS; j++) {
        int row = warp * ROWS + j - HALO;
        if (on_board(j) && row >= 0 && row < TILE_ROWS && lane >= 1 && lane <= TILE_WORDS)
            to[(top + j) * layout.words + word] = cells[j];
    }
}

extern "C" void solve(const uint8_t* input, uint8_t* output, int rows, int cols, int steps) {
    int margin = (steps + 31) / 32; // in words
    Layout layout = {rows + 2 * steps, (cols + 31) / 32 + 2 * margin, steps, 32 * margin};
    int words = layout.rows * layout.words;
    unsigned* boards;
    cudaMalloc(&boards, 2 * words * sizeof(unsigned));
    unsigned *from = boards, *to = boards + words;

    pack<<<(2 * words - 1) / THREADS + 1, THREADS>>>(input, reinterpret_cast<uint16_t*>(from),
                                                     layout, rows, cols);
    dim3 tiles((layout.words - 1) / TILE_WORDS + 1, (layout.rows - 1) / TILE_ROWS + 1);
    for (int done = 0; done < steps; done += HALO) {
        advance<<<tiles, dim3(32, WARPS)>>>(from, to, layout, min(HALO, steps - done));
        std::swap(from, to);
    }
    int pieces = rows * ((cols + 15) / 16);
    unpack<<<(pieces - 1) / THREADS + 1, THREADS>>>(reinterpret_cast<uint16_t*>(from), output,
                                                    layout, rows, cols);
    cudaFree(boards);
}
