// One warp walks each episode backwards, 128 steps at a time, with 16-byte accesses.
//
// Every step fades by the same factor c, so a stretch of n steps fades by c^n. The scan across the
// lanes therefore shuffles only sums, and its five factors are found once.
constexpr int THREADS = 128;
constexpr int ROWS = 4; // of 128 steps, loaded together

// Zeros stand in for the steps past the end. Episodes are ALIGNED if S is a multiple of 4.
template <bool ALIGNED> __device__ float4 load(const float* episode, int t, int S) {
    if (ALIGNED) return t < S ? *reinterpret_cast<const float4*>(episode + t) : float4{};
    auto at = [&](int k) { return t + k < S ? episode[t + k] : 0; };
    return {at(0), at(1), at(2), at(3)};
}

template <bool ALIGNED> __device__ void store(float4 v, float* episode, int t, int S) {
    if (ALIGNED) {
        if (t < S) *reinterpret_cast<float4*>(episode + t) = v;
        return;
    }
    if (t < S) episode[t] = v.x;
    if (t + 1 < S) episode[t + 1] = v.y;
    if (t + 2 < S) episode[t + 2] = v.z;
    if (t + 3 < S) episode[t + 3] = v.w;
}

template <bool ALIGNED>
__global__ void __launch_bounds__(THREADS, 8)
scan(const float* __restrict__ rewards, const float* __restrict__ values,
     float* __restrict__ advantages, float gamma, float lam, int B, int S) {
    int lane = threadIdx.x % 32, episode = (blockIdx.x * THREADS + threadIdx.x) / 32;
    if (episode >= B) return;
    rewards += episode * S, values += episode * S, advantages += episode * S;

    // Squaring doubles a relative error, so the powers are found in double.
    double power = double(gamma) * lam;
    float c = power, fade[5]; // over 1, 2, 4, 8 and 16 lanes
    power *= power;
    for (int level = 0; level < 5; level++) fade[level] = power *= power;

    float later_value = 0, later_advantage = 0; // at the first step of the row just done
    for (int start = (S - 1) / (128 * ROWS) * (128 * ROWS); start >= 0; start -= 128 * ROWS) {
        float4 r[ROWS], v[ROWS];
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            r[row] = load<ALIGNED>(rewards, start + 128 * row + 4 * lane, S);
            v[row] = load<ALIGNED>(values, start + 128 * row + 4 * lane, S);
        }
#pragma unroll
        for (int row = ROWS - 1; row >= 0; row--) {
            // Returns the next lane's x. The last lane takes `later`, which moves on to this row.
            auto following = [&](float x, float& later) {
                float next = __shfl_down_sync(~0u, x, 1), last = later;
                later = __shfl_sync(~0u, x, 0);
                return lane == 31 ? last : next;
            };
            float4 d = {r[row].x + gamma * v[row].y - v[row].x,
                        r[row].y + gamma * v[row].z - v[row].y,
                        r[row].z + gamma * v[row].w - v[row].z,
                        r[row].w + gamma * following(v[row].x, later_value) - v[row].w};
            float sum = d.x + c * (d.y + c * (d.z + c * d.w));
            if (lane == 31) sum += fade[0] * later_advantage;
#pragma unroll
            for (int level = 0; level < 5; level++) {
                float above = __shfl_down_sync(~0u, sum, 1 << level);
                if (lane + (1 << level) < 32) sum += fade[level] * above;
            }
            d.w += c * following(sum, later_advantage);
            d.z += c * d.w, d.y += c * d.z, d.x += c * d.y;
            store<ALIGNED>(d, advantages, start + 128 * row + 4 * lane, S);
        }
    }
}

extern "C" void solve(const float* rewards, const float* values, float* advantages, float gamma,
                      float lam, int B, int S) {
    auto kernel = S % 4 == 0 ? scan<true> : scan<false>;
    int blocks = (32 * B + THREADS - 1) / THREADS;
    kernel<<<blocks, THREADS>>>(rewards, values, advantages, gamma, lam, B, S);
}
