// Each thread makes a patch of 8 x 8 pixels, and works on their bytes without unpacking them.
//
// With two bytes of traffic for each pixel, instructions are scarcer than bandwidth. Both filters
// are separable: along a row, one dot product of bytes gives the difference and another the
// smoothed value, and each then serves three rows of output.
#include <stdint.h>

constexpr int THREADS = 128;
constexpr int ROWS = 8;
constexpr int COLS = 8;

// Eight pixels of a row, and the one on either side.
struct Run {
    unsigned before;
    uint2 pixels;
    unsigned after;
};

// Rows start on a multiple of 8 bytes only if ALIGNED.
template <bool ALIGNED> __device__ Run load(const uint8_t* __restrict__ row, int col, int cols) {
    auto at = [&](int k) -> unsigned { return row[min(max(col + k, 0), cols - 1)]; };
    auto word = [&](int k) { return at(k) | at(k + 1) << 8 | at(k + 2) << 16 | at(k + 3) << 24; };
    uint2 pixels = ALIGNED ? *reinterpret_cast<const uint2*>(row + col) : uint2{word(0), word(4)};
    return {at(-1), pixels, at(COLS)};
}

// The dot product of four unsigned bytes with four signed ones.
__device__ int dot4(unsigned pixels, unsigned weights) {
    int sum;
    asm("dp4a.u32.s32 %0, %1, %2, 0;" : "=r"(sum) : "r"(pixels), "r"(weights));
    return sum;
}

struct Filtered {
    int difference[COLS], smoothed[COLS];
};

__device__ Filtered filter(Run run) {
    // Each window is four pixels, and starts two after the last, from pixel -2 on.
    unsigned low = run.pixels.x, high = run.pixels.y;
    unsigned windows[] = {__byte_perm(run.before, low, 0x5400), low, __byte_perm(low, high, 0x5432),
                          high, __byte_perm(high, run.after, 0x4432)};
    Filtered f;
#pragma unroll
    for (int k = 0; k < COLS; k++) {
        int shift = k % 2 == 0 ? 8 : 0; // an even pixel is third in its window, an odd one second
        f.difference[k] = dot4(windows[(k + 1) / 2], 0x0100FFu << shift); // -1 0 1
        f.smoothed[k] = dot4(windows[(k + 1) / 2], 0x010201u << shift);   //  1 2 1
    }
    return f;
}

// The strength of an edge, in the low byte of the result.
__device__ unsigned strength(int gx, int gy) {
    // A root below 256 is at least 1/2048 from any half, which is far more than this one's error.
    float root;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(float(gx * gx + gy * gy)));
    // Floats from 2^23 on are whole numbers, so the sum rounds, and faster than a conversion would.
    return __float_as_uint(fminf(root, 255) + 0x1p23f);
}

__device__ unsigned low_bytes(const unsigned* v) {
    return __byte_perm(__byte_perm(v[0], v[1], 0x40), __byte_perm(v[2], v[3], 0x40), 0x5410);
}

template <bool ALIGNED>
__global__ void __launch_bounds__(THREADS)
sobel(const uint8_t* __restrict__ input, uint8_t* __restrict__ output, int rows, int cols) {
    int col = (blockIdx.x * THREADS + threadIdx.x) * COLS, top = blockIdx.y * ROWS;
    if (col >= cols) return;
    // Ask for everything before using anything, so that the waits overlap.
    Run runs[ROWS + 2];
#pragma unroll
    for (int j = 0; j < ROWS + 2; j++)
        runs[j] = load<ALIGNED>(input + min(max(top + j - 1, 0), rows - 1) * cols, col, cols);

    Filtered above = filter(runs[0]), here = filter(runs[1]);
#pragma unroll
    for (int j = 0; j < ROWS; j++) {
        Filtered below = filter(runs[j + 2]);
        unsigned edges[COLS];
#pragma unroll
        for (int k = 0; k < COLS; k++)
            edges[k] = strength(above.difference[k] + 2 * here.difference[k] + below.difference[k],
                                below.smoothed[k] - above.smoothed[k]);
        above = here, here = below;

        uint8_t* p = output + (top + j) * cols + col;
        if (ALIGNED) {
            uint2 packed = {low_bytes(edges), low_bytes(edges + 4)};
            if (top + j < rows) *reinterpret_cast<uint2*>(p) = packed;
        } else {
#pragma unroll
            for (int k = 0; k < COLS; k++)
                if (top + j < rows && col + k < cols) p[k] = edges[k];
        }
    }
}

extern "C" void solve(const uint8_t* input, uint8_t* output, int rows, int cols) {
    dim3 grid((cols - 1) / (THREADS * COLS) + 1, (rows - 1) / ROWS + 1);
    auto kernel = cols % COLS == 0 ? sobel<true> : sobel<false>;
    kernel<<<grid, THREADS>>>(input, output, rows, cols);
}
