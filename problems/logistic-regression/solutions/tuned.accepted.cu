// Newton's method, with each step found by conjugate gradients, so the Hessian is never formed. Its
// product with a vector p is X'(w * (X p)), with w = prob (1 - prob): one pass over X, like the
// gradient, in which some lanes multiply a row by a vector and then add up a multiple of the row.
//
// One cooperative kernel runs every pass. Every block keeps its own copy of the short vectors and
// updates it in the same way, so a pass has only one barrier across the grid.
#include <cooperative_groups.h>

constexpr int THREADS = 512, WARPS = THREADS / 32;
constexpr int MAX_FEATURES = 256;
constexpr int EACH = 8; // features of a row, for each lane
constexpr int MAX_STEPS = 60;
constexpr float FORCING = 0.05f;   // a step is good enough once its residual has shrunk by this
constexpr float LAST_STEP = 2e-4f; // in every coefficient

// A pass sums two vectors. Of three such totals, one is added to, one may still be read, and one is
// cleared. All are zero at first.
using Total = float[2][MAX_FEATURES];

template <int LANES = 32> __device__ float lane_sum(float value) {
    for (int mask = LANES / 2; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

// LANES lanes share a row, and load ROWS rows at a time.
template <int LANES, int ROWS>
__global__ void __launch_bounds__(THREADS)
fit(const float* __restrict__ X, const float* __restrict__ y, float* result, int samples,
    int features, float* weights, Total* totals) {
    constexpr int WIDTH = LANES * EACH, OWN = WIDTH / 32;
    __shared__ float vector[WIDTH], shares[WARPS][2][WIDTH], sums[2][WIDTH];
    int t = threadIdx.x, lane = t % 32, passes = 0;
    auto column = [&](int j) { return j / 4 * 4 * LANES + t % LANES * 4 + j % 4; };

    // Every warp holds all of each short vector, with element 32 j + lane in its register j. Given
    // beta, a pass finds the gradient and the Hessian's diagonal, and keeps each sample's weight.
    // Given any other vector, it finds the Hessian's product with that.
    auto pass = [&](const float (&input)[OWN], bool is_beta) {
        if (t < 32)
            for (int j = 0; j < OWN; j++) vector[32 * j + t] = input[j];
        if (blockIdx.x == 0) totals[(passes + 1) % 3][t / MAX_FEATURES][t % MAX_FEATURES] = 0;
        __syncthreads();
        float v[EACH], own[2][EACH] = {};
        for (int j = 0; j < EACH; j++) v[j] = vector[column(j)];

        int stride = gridDim.x * THREADS / LANES;
        for (int first = (blockIdx.x * THREADS + t) / LANES; first - lane / LANES < samples;
             first += ROWS * stride) {
            float x[ROWS][EACH] = {}, given[ROWS] = {};
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                int s = first + r * stride;
                if (s >= samples) continue;
                given[r] = is_beta ? y[s] : weights[s];
#pragma unroll
                for (int j = 0; j < EACH; j += 4) {
                    const float* from = X + s * features + column(j);
                    if (features == WIDTH) {
                        float4 four = *reinterpret_cast<const float4*>(from);
                        x[r][j] = four.x, x[r][j + 1] = four.y;
                        x[r][j + 2] = four.z, x[r][j + 3] = four.w;
                    } else {
                        for (int k = 0; k < 4; k++)
                            if (column(j) + k < features) x[r][j + k] = from[k];
                    }
                }
            }
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                float score = 0;
                for (int j = 0; j < EACH; j++) score += x[r][j] * v[j];
                score = lane_sum<LANES>(score);
                float factor = given[r] * score;
                if (is_beta) {
                    float prob = __fdividef(1, 1 + __expf(-score)), weight = prob * (1 - prob);
                    int s = first + r * stride;
                    if (s < samples && t % LANES == 0) weights[s] = weight;
                    for (int j = 0; j < EACH; j++) own[1][j] += weight * x[r][j] * x[r][j];
                    factor = given[r] - prob;
                }
                for (int j = 0; j < EACH; j++) own[0][j] += factor * x[r][j];
            }
        }

#pragma unroll
        for (int which = 0; which < 1 + is_beta; which++) {
#pragma unroll
            for (int j = 0; j < EACH; j++) {
                float sum = own[which][j];
                for (int mask = LANES; mask < 32; mask *= 2) sum += __shfl_xor_sync(~0u, sum, mask);
                if (lane < LANES) shares[t / 32][which][column(j)] = sum;
            }
        }
        __syncthreads();
        bool adds = t < (1 + is_beta) * WIDTH;
        float& total = totals[passes++ % 3][t / WIDTH % 2][t % WIDTH];
        if (adds) {
            float sum = 0;
            for (int w = 0; w < WARPS; w++) sum += shares[w][t / WIDTH][t % WIDTH];
            atomicAdd(&total, sum);
        }
        cooperative_groups::this_grid().sync();
        if (adds) sums[t / WIDTH][t % WIDTH] = total;
        __syncthreads();
    };
    auto sum_over = [&](auto term) {
        float sum = 0;
#pragma unroll
        for (int j = 0; j < OWN; j++) sum += term(j);
        return lane_sum(sum);
    };
    auto found = [&](int which, int j) { return sums[which][32 * j + lane]; };

    float beta[OWN] = {}, step[OWN] = {}, slope = 0; // along the step, at its start
    for (int round = 0; round < MAX_STEPS; round++) {
        pass(beta, true);

        // If the last step went far past the peak along its line, take half of it back.
        if (sum_over([&](int j) { return found(0, j) * step[j]; }) < -0.5f * slope) {
            for (int j = 0; j < OWN; j++) step[j] /= 2, beta[j] -= step[j];
            slope /= 2;
            continue;
        }

        // Conjugate gradients, with the Hessian's diagonal as the preconditioner.
        float gradient[OWN], residual[OWN], scale[OWN], p[OWN];
        for (int j = 0; j < OWN; j++) {
            gradient[j] = residual[j] = found(0, j);
            scale[j] = found(1, j) > 0 ? 1 / found(1, j) : 0;
            p[j] = scale[j] * residual[j], step[j] = 0;
        }
        auto squared_norm = [&] {
            return sum_over([&](int j) { return scale[j] * residual[j] * residual[j]; });
        };
        float norm = squared_norm(), goal = FORCING * FORCING * norm;
        for (int i = 0; norm > goal && i < 2 * features; i++) {
            pass(p, false);
            float curvature = sum_over([&](int j) { return p[j] * found(0, j); });
            if (curvature <= 0) break;
            float length = norm / curvature, old_norm = norm;
            for (int j = 0; j < OWN; j++)
                step[j] += length * p[j], residual[j] -= length * found(0, j);
            norm = squared_norm();
            for (int j = 0; j < OWN; j++) p[j] = scale[j] * residual[j] + norm / old_norm * p[j];
        }
        slope = sum_over([&](int j) { return gradient[j] * step[j]; });
        for (int j = 0; j < OWN; j++) beta[j] += step[j];
        if (sum_over([&](int j) { return fabsf(step[j]) > LAST_STEP; }) == 0) break;
    }
    if (blockIdx.x == 0 && t < 32)
        for (int j = 0; j < OWN; j++)
            if (32 * j + t < features) result[32 * j + t] = beta[j];
}

extern "C" void solve(const float* X, const float* y, float* beta, int n_samples, int n_features) {
    auto kernel = n_features <= 8 * EACH ? fit<8, 6> : fit<32, 2>;
    int multiprocessors;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    int blocks = min(multiprocessors, n_samples / THREADS + 1);

    float* weights;
    Total* totals;
    cudaMalloc(&weights, n_samples * sizeof(float));
    cudaMalloc(&totals, 3 * sizeof(Total));
    cudaMemsetAsync(totals, 0, 3 * sizeof(Total));
    void* arguments[] = {&X, &y, &beta, &n_samples, &n_features, &weights, &totals};
    cudaLaunchCooperativeKernel(kernel, blocks, THREADS, arguments);
    cudaFree(weights), cudaFree(totals);
}
