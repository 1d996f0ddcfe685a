// Conjugate gradients on the normal equations, without ever forming X'X. As X is well conditioned,
// a few iterations are enough, and each needs only X'(X p): one pass over X, in which a warp
// multiplies a row by p and then adds that multiple of the row to its sums.
//
// One cooperative kernel runs them all. Every block keeps its own copy of the short vectors and
// updates it in the same way, so an iteration has only one barrier across the grid.
#include <cooperative_groups.h>

constexpr int THREADS = 512, WARPS = THREADS / 32;
constexpr int MAX_FEATURES = 1024;

// Iteration ends when no coefficient's step, and no residual, exceeds this share of its magnitude.
constexpr float LAST_STEP = 1e-4f, LAST_RESIDUAL = 5e-6f;

// In global memory, all zero at first.
struct Totals {
    float products[3][MAX_FEATURES]; // one is added to, one may still be read, and one is cleared
    float squares[MAX_FEATURES], y_squares;
};

__device__ float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

// Adds up a vector that every warp holds, with element 32 j + lane in `own[j]`.
template <int EACH> __device__ void add_up(const float (&own)[EACH], float* total, int features) {
    constexpr int GROUP = EACH < 8 ? EACH : 8;
    __shared__ float shares[WARPS][32 * GROUP];
    int t = threadIdx.x;
#pragma unroll
    for (int first = 0; first < EACH; first += GROUP) {
        __syncthreads();
#pragma unroll
        for (int j = 0; j < GROUP; j++) shares[t / 32][32 * j + t % 32] = own[first + j];
        __syncthreads();
        if (t >= 32 * GROUP || 32 * first + t >= features) continue;
        float sum = 0;
        for (int w = 0; w < WARPS; w++) sum += shares[w][t];
        atomicAdd(&total[32 * first + t], sum);
    }
}

// A lane holds EACH features of ROWS rows at a time.
template <int EACH, int ROWS>
__global__ void __launch_bounds__(THREADS)
fit(const float* __restrict__ X, const float* __restrict__ y, float* result, int samples,
    int features, Totals* totals) {
    // Dividing by the squared lengths of the columns makes their scales irrelevant.
    __shared__ float beta[32 * EACH], residual[32 * EACH], p[32 * EACH], inverse_squares[32 * EACH];
    __shared__ bool converged;
    auto grid = cooperative_groups::this_grid();
    int t = threadIdx.x, lane = t % 32, groups = (samples + ROWS - 1) / ROWS;

    // Passes go forwards and backwards in turn, so that each begins with what is still in L2.
    auto sweep = [&](bool backwards, auto visit) {
        for (int g = blockIdx.x * WARPS + t / 32; g < groups; g += gridDim.x * WARPS) {
            int first = (backwards ? groups - 1 - g : g) * ROWS;
            float x[ROWS][EACH];
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                const float* row = X + (first + r) * features + lane;
#pragma unroll
                for (int j = 0; j < EACH; j++)
                    x[r][j] = first + r < samples && 32 * j + lane < features ? row[32 * j] : 0;
            }
#pragma unroll
            for (int r = 0; r < ROWS; r++) visit(x[r], first + r);
        }
    };

    float sums[EACH] = {}, squares[EACH] = {}, y_squares[1] = {};
    sweep(false, [&](float (&x)[EACH], int s) {
        float target = s < samples ? y[s] : 0;
        y_squares[0] += target * target;
#pragma unroll
        for (int j = 0; j < EACH; j++) sums[j] += target * x[j], squares[j] += x[j] * x[j];
    });
    add_up(sums, totals->products[0], features);
    add_up(squares, totals->squares, features);
    add_up(y_squares, &totals->y_squares, 1);
    grid.sync();

    float y_rms = 0, norm = 0; // the residual's, squared
    if (t < 32) {
        y_rms = sqrtf(totals->y_squares / samples);
        for (int i = t; i < 32 * EACH; i += 32) {
            inverse_squares[i] = i < features ? 1 / totals->squares[i] : 0;
            beta[i] = 0, residual[i] = totals->products[0][i];
            p[i] = residual[i] * inverse_squares[i], norm += p[i] * residual[i];
        }
        norm = warp_sum(norm);
        if (t == 0) converged = norm == 0;
    }
    __syncthreads();

    for (int pass = 1; !converged && pass <= 4 * features + 20; pass++) {
        float* product = totals->products[pass % 3];
        if (blockIdx.x == 0)
            for (int i = t; i < features; i += THREADS) totals->products[(pass + 1) % 3][i] = 0;
#pragma unroll
        for (int j = 0; j < EACH; j++) sums[j] = 0;
        sweep(pass % 2, [&](float (&x)[EACH], int) {
            float dot = 0;
#pragma unroll
            for (int j = 0; j < EACH; j++) dot += x[j] * p[32 * j + lane];
            dot = warp_sum(dot);
#pragma unroll
            for (int j = 0; j < EACH; j++) sums[j] += dot * x[j];
        });
        add_up(sums, product, features);
        grid.sync();

        if (t < 32) {
            float curvature = 0, new_norm = 0;
#pragma unroll
            for (int j = 0; j < EACH; j++)
                curvature += p[32 * j + t] * (sums[j] = product[32 * j + t]);
            curvature = warp_sum(curvature);
            float length = curvature > 0 ? norm / curvature : 0;
            bool small = true;
#pragma unroll
            for (int j = 0, i = t; j < EACH; j++, i += 32) {
                beta[i] += length * p[i], residual[i] -= length * sums[j];
                float scaled = residual[i] * inverse_squares[i];
                float magnitude = fabsf(beta[i]) + y_rms * sqrtf(inverse_squares[i]);
                small &= fabsf(length * p[i]) <= LAST_STEP * magnitude;
                small &= fabsf(scaled) <= LAST_RESIDUAL * magnitude;
                new_norm += scaled * residual[i];
            }
            new_norm = warp_sum(new_norm), small = __all_sync(~0u, small);
            for (int i = t; i < 32 * EACH; i += 32)
                p[i] = residual[i] * inverse_squares[i] + new_norm / norm * p[i];
            norm = new_norm;
            if (t == 0) converged = small || norm == 0;
        }
        __syncthreads();
    }
    if (blockIdx.x == 0)
        for (int i = t; i < features; i += THREADS) result[i] = beta[i];
}

extern "C" void solve(const float* X, const float* y, float* beta, int n_samples, int n_features) {
    auto kernel = n_features <= 64 ? fit<2, 8> : n_features <= 256 ? fit<8, 8> : fit<32, 1>;
    int multiprocessors;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    int blocks = min(multiprocessors, n_samples / (8 * WARPS) + 1);

    Totals* totals;
    cudaMalloc(&totals, sizeof(Totals));
    cudaMemsetAsync(totals, 0, sizeof(Totals));
    void* arguments[] = {&X, &y, &beta, &n_samples, &n_features, &totals};
    cudaLaunchCooperativeKernel(kernel, blocks, THREADS, arguments);
    cudaFree(totals);
}
