// Many blocks share each head's tokens, and a second kernel merges their softmaxes. Sixteen lanes
// take a token, with 8 bytes each, and every lane asks for several tokens before it uses any.
#include <cfloat>
#include <stdint.h>

constexpr int THREADS = 128, LANES = 16, TEAMS = THREADS / LANES, AT_ONCE = 8, MAX_DIM = 8 * LANES;
constexpr int RUN = 1024, BLOCKS_PER_SM = 8; // a block has a run of tokens

__host__ __device__ constexpr int ceil_div(int a, int b) { return (a + b - 1) / b; }

// One instruction. exp2f adds three more, for results that are too small to count here.
__device__ float fast_exp2(float x) {
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

// A softmax over some of the tokens, for one column. Scores are in powers of 2.
struct Partial {
    float greatest, total, sum;

    __device__ void add(Partial other) {
        float top = fmaxf(greatest, other.greatest);
        float fade = fast_exp2(greatest - top), weight = fast_exp2(other.greatest - top);
        *this = {top, total * fade + other.total * weight, sum * fade + other.sum * weight};
    }
};

// Converting from an integer is slow. Instead, put the byte + 128 in the lowest bits of 2^23.
__device__ float element(uint2 bytes, int c) {
    unsigned biased = (c < 4 ? bytes.x : bytes.y) ^ 0x80808080;
    return __uint_as_float(__byte_perm(biased, 0x4B000000, 0x7440 + c % 4)) - (8388608 + 128);
}

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
attend(const float* __restrict__ Q, const int8_t* __restrict__ K, const int8_t* __restrict__ V,
       const float* __restrict__ k_scale, const float* __restrict__ v_scale, Partial* partials,
       int seq_len, int d) {
    int head = blockIdx.y, team = threadIdx.x / LANES, lane = threadIdx.x % LANES, col = 8 * lane;
    int start = head * seq_len + blockIdx.x * RUN, end = min(start + RUN, (head + 1) * seq_len);
    float q[8] = {}, sums[8] = {}, greatest = -FLT_MAX, total = 0, scale = M_LOG2E / sqrtf(d);
    for (int c = 0; c < 8; c++)
        if (col < d) q[c] = Q[head * d + col + c] * scale;

    for (int first = start; first < end; first += TEAMS * AT_ONCE) {
        int row = first + team * AT_ONCE;
        uint2 keys[AT_ONCE] = {}, values[AT_ONCE] = {};
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++)
            if (row + i < end && col < d) {
                keys[i] = *reinterpret_cast<const uint2*>(K + (row + i) * d + col);
                values[i] = *reinterpret_cast<const uint2*>(V + (row + i) * d + col);
            }
        // Each lane works out the weight of one token, whose scales it loads.
        int own = row + lane % AT_ONCE;
        float key_step = own < end ? k_scale[own] : 0, value_step = own < end ? v_scale[own] : 0;

        float dots[AT_ONCE] = {};
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++)
            for (int c = 0; c < 8; c++) dots[i] += q[c] * element(keys[i], c);
        // In each round, a lane hands half of its dot products over and adds to the other half.
#pragma unroll
        for (int half = AT_ONCE / 2; half > 0; half /= 2)
#pragma unroll
            for (int i = 0; i < half; i++) {
                float low = dots[i], high = dots[i + half];
                bool upper = lane & half;
                dots[i] = (upper ? high : low) + __shfl_xor_sync(~0u, upper ? low : high, half);
            }
        for (int step = AT_ONCE; step < LANES; step *= 2)
            dots[0] += __shfl_xor_sync(~0u, dots[0], step);

        float score = own < end ? dots[0] * key_step : -INFINITY, top = fmaxf(greatest, score);
        for (int step = 1; step < AT_ONCE; step *= 2)
            top = fmaxf(top, __shfl_xor_sync(~0u, top, step));
        float fade = fast_exp2(greatest - top), weight = fast_exp2(score - top);
        greatest = top;
        total = total * fade + weight;
        for (float& sum : sums) sum *= fade;
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++) {
            float factor = __shfl_sync(~0u, weight * value_step, i, LANES);
            for (int c = 0; c < 8; c++) sums[c] += factor * element(values[i], c);
        }
    }

    __shared__ float team_sums[TEAMS][MAX_DIM];
    __shared__ float2 team_totals[TEAMS];
    for (int step = 1; step < AT_ONCE; step *= 2) total += __shfl_xor_sync(~0u, total, step);
    for (int c = 0; c < 8; c++) team_sums[team][col + c] = sums[c];
    if (lane == 0) team_totals[team] = {greatest, total};
    __syncthreads();
    if (int c = threadIdx.x; c < d) {
        Partial all = {-FLT_MAX};
        for (int i = 0; i < TEAMS; i++)
            all.add({team_totals[i].x, team_totals[i].y, team_sums[i][c]});
        partials[(head * gridDim.x + blockIdx.x) * d + c] = all;
    }
}

// A block for each head, and a thread for each column.
__global__ void merge(const Partial* __restrict__ partials, float* output, int runs) {
    int head = blockIdx.x, d = blockDim.x;
    Partial all = {-FLT_MAX};
#pragma unroll 16
    for (int run = 0; run < runs; run++) all.add(partials[(head * runs + run) * d + threadIdx.x]);
    output[head * d + threadIdx.x] = all.sum / all.total;
}

extern "C" void solve(const float* Q, const int8_t* K_int8, const int8_t* V_int8,
                      const float* k_scale, const float* v_scale, float* output, int num_heads,
                      int seq_len, int head_dim) {
    int runs = ceil_div(seq_len, RUN);
    Partial* partials;
    cudaMalloc(&partials, sizeof(Partial) * num_heads * runs * head_dim);
    attend<<<dim3(runs, num_heads), THREADS>>>(Q, K_int8, V_int8, k_scale, v_scale, partials,
                                               seq_len, head_dim);
    merge<<<num_heads, head_dim>>>(partials, output, runs);
    cudaFree(partials);
}
