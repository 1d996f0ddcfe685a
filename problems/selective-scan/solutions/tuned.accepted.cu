// The channels and their states are parallel enough, so time stays serial, and each exponential is
// found once. A block takes 32 channels, one for each lane, and each warp takes four of their
// states.
//
// Tiles of steps arrive in shared memory ahead of their use. Within a tile, only one multiply-add
// for each state depends on the step before, so an unrolled tile keeps a lone warp busy.
#include <cuda_pipeline.h>

constexpr int CHANNELS = 32, STATES = 16; // for each block
constexpr int WARPS = STATES / 4, THREADS = 32 * WARPS;
constexpr int STEPS = 32, STAGES = 3;

struct Tile {
    float u[STEPS][CHANNELS], delta[STEPS][CHANNELS], B[STEPS][STATES], C[STEPS][STATES];
};

struct __align__(16) Shared {
    Tile tiles[STAGES];
    float parts[WARPS][STEPS][CHANNELS]; // each warp's share of y
};

__device__ float fast_exp2(float x) {
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

// Starts to copy a matrix's first `rows` x `cols`, WIDTH floats at a time, and pads it with zeros.
template <int WIDTH, int COLS>
__device__ void start_copy(float (&tile)[STEPS][COLS], const float* from, int pitch, int rows,
                           int cols) {
    constexpr int ACROSS = COLS / WIDTH, DOWN = THREADS / ACROSS;
    int col = threadIdx.x % ACROSS * WIDTH;
#pragma unroll
    for (int i = 0; i < STEPS / DOWN; i++) {
        int row = i * DOWN + threadIdx.x / ACROSS;
        if (row < rows && col < cols)
            __pipeline_memcpy_async(&tile[row][col], from + row * pitch + col, 4 * WIDTH);
        else
            for (int k = 0; k < WIDTH; k++) tile[row][col + k] = 0;
    }
}

// Handles the states from `first_state` on. Launches for later states add to y.
template <int WIDTH>
__global__ void __launch_bounds__(THREADS)
scan(const float* u, const float* delta, const float* A, const float* B, const float* C,
     const float* skip, float* y, int seq_len, int d_model, int d_state, int first_state) {
    extern __shared__ Shared shared[];
    auto& tiles = shared->tiles;
    auto& parts = shared->parts;
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int first_channel = blockIdx.x * CHANNELS, channel = first_channel + lane;

    auto fetch = [&](int start) {
        Tile& tile = tiles[start / STEPS % STAGES];
        int step = blockIdx.y * seq_len + start, rows = seq_len - start;
        int wide = step * d_model + first_channel, narrow = step * d_state + first_state;
        start_copy<WIDTH>(tile.u, u + wide, d_model, rows, d_model - first_channel);
        start_copy<WIDTH>(tile.delta, delta + wide, d_model, rows, d_model - first_channel);
        start_copy<WIDTH>(tile.B, B + narrow, d_state, rows, d_state - first_state);
        start_copy<WIDTH>(tile.C, C + narrow, d_state, rows, d_state - first_state);
        __pipeline_commit();
    };
    for (int stage = 0; stage < STAGES - 1; stage++) fetch(stage * STEPS);

    float rate[4], h[4] = {};
    for (int k = 0; k < 4; k++) {
        int n = first_state + 4 * warp + k;
        rate[k] = channel < d_model && n < d_state ? A[channel * d_state + n] * float(M_LOG2E) : 0;
    }
    float direct = channel < d_model && first_state == 0 && warp == 0 ? skip[channel] : 0;

    for (int start = 0; start < seq_len; start += STEPS) {
        __pipeline_wait_prior(STAGES - 2);
        __syncthreads();
        fetch(start + (STAGES - 1) * STEPS);

        const Tile& tile = tiles[start / STEPS % STAGES];
        float part[STEPS];
#pragma unroll
        for (int t = 0; t < STEPS; t++) {
            float dt = tile.delta[t][lane], input = tile.u[t][lane], push = dt * input;
            float4 b = reinterpret_cast<const float4*>(tile.B[t])[warp];
            float4 c = reinterpret_cast<const float4*>(tile.C[t])[warp];
            h[0] = fmaf(fast_exp2(dt * rate[0]), h[0], push * b.x);
            h[1] = fmaf(fast_exp2(dt * rate[1]), h[1], push * b.y);
            h[2] = fmaf(fast_exp2(dt * rate[2]), h[2], push * b.z);
            h[3] = fmaf(fast_exp2(dt * rate[3]), h[3], push * b.w);
            part[t] = direct * input + c.x * h[0] + c.y * h[1] + c.z * h[2] + c.w * h[3];
        }
#pragma unroll
        for (int t = 0; t < STEPS; t++) parts[warp][t][lane] = part[t];
        __syncthreads();

        struct __align__(4 * WIDTH) Piece {
            float at[WIDTH];
        };
#pragma unroll
        for (int i = 0; i < STEPS * CHANNELS; i += THREADS * WIDTH) {
            int t = (i + threadIdx.x * WIDTH) / CHANNELS, col = threadIdx.x * WIDTH % CHANNELS;
            if (start + t >= seq_len || first_channel + col >= d_model) continue;
            int step = blockIdx.y * seq_len + start + t;
            Piece* out = reinterpret_cast<Piece*>(y + step * d_model + first_channel + col);
            Piece sum = first_state ? *out : Piece{};
            for (int w = 0; w < WARPS; w++) {
                Piece share = *reinterpret_cast<Piece*>(&parts[w][t][col]);
                for (int k = 0; k < WIDTH; k++) sum.at[k] += share.at[k];
            }
            *out = sum;
        }
    }
}

extern "C" void solve(const float* u, const float* delta, const float* A, const float* B,
                      const float* C, const float* skip, float* y, int batch, int seq_len,
                      int d_model, int d_state) {
    auto kernel = d_model % 4 == 0 && d_state % 4 == 0 ? scan<4> : scan<1>;
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared));
    dim3 grid((d_model + CHANNELS - 1) / CHANNELS, batch);
    for (int first = 0; first < d_state; first += STATES)
        kernel<<<grid, THREADS, sizeof(Shared)>>>(u, delta, A, B, C, skip, y, seq_len, d_model,
                                                  d_state, first);
}
