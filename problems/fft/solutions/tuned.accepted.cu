// Stockham's FFT with radices of up to 4,096, so that the signal crosses global memory only twice.
//
// Each such butterfly is itself a Stockham FFT, of radix 16: a thread holds 16 points in registers,
// and the block exchanges them through shared memory. A block does several neighbouring
// butterflies, so that its strided accesses use whole sectors. Other lengths go through Bluestein's
// convolution.
constexpr int THREADS = 512;
constexpr int POINTS = 16; // for each thread
constexpr int MAX_BITS = 12;
constexpr int SHARED_BYTES = THREADS * POINTS * sizeof(float2);

__device__ float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
__device__ float2 operator-(float2 a, float2 b) { return {a.x - b.x, a.y - b.y}; }
__device__ float2 operator*(float2 a, float2 b) {
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

// The FFT of v[0], v[STRIDE], ..., in place. Every index and root is a constant once unrolled.
template <int RADIX, int STRIDE> __device__ __forceinline__ void butterfly(float2* v) {
    if constexpr (RADIX > 1) {
        constexpr float A = 0.92387953f, B = 0.70710678f, C = 0.38268343f;
        constexpr float2 ROOTS[8] = {{1, 0},  {A, -C},  {B, -B},  {C, -A},
                                     {0, -1}, {-C, -A}, {-B, -B}, {-A, -C}};
        butterfly<RADIX / 2, 2 * STRIDE>(v);
        butterfly<RADIX / 2, 2 * STRIDE>(v + STRIDE);
        float2 joined[RADIX];
#pragma unroll
        for (int k = 0; k < RADIX / 2; k++) {
            float2 even = v[2 * k * STRIDE], odd = v[(2 * k + 1) * STRIDE];
            if (4 * k == RADIX) odd = {odd.y, -odd.x};
            else if (k > 0) odd = odd * ROOTS[k * 16 / RADIX];
            joined[k] = even + odd, joined[k + RADIX / 2] = even - odd;
        }
#pragma unroll
        for (int k = 0; k < RADIX; k++) v[k * STRIDE] = joined[k];
    }
}

// Turns a point clockwise by less than a whole turn, where the fast sine is good to about 1e-6.
__device__ float2 rotate(float2 v, float turns) {
    float angle = float(-2 * M_PI) * turns;
    return v * float2{__cosf(angle), __sinf(angle)};
}

// Transforms sequences of LENGTH points, given transforms of length DONE. Before and after, thread
// t of a sequence holds its points t, t + TEAM, t + 2 TEAM and so on.
template <int LENGTH, int DONE, int OWN>
__device__ __forceinline__ void block_fft(float2 (&v)[OWN], unsigned t, unsigned sequence) {
    extern __shared__ float2 exchange[];
    constexpr int TEAM = LENGTH / OWN, RADIX = LENGTH / DONE < OWN ? LENGTH / DONE : OWN;
    constexpr int GROUPS = OWN / RADIX; // butterflies for each thread
#pragma unroll
    for (int g = 0; g < GROUPS; g++) {
        float turns = float((t + g * TEAM) % DONE) / (DONE * RADIX);
#pragma unroll
        for (int r = 1; r < RADIX; r++)
            if (DONE > 1) v[g + r * GROUPS] = rotate(v[g + r * GROUPS], r * turns);
        butterfly<RADIX, GROUPS>(v + g);
    }
    if constexpr (DONE * RADIX < LENGTH) {
        // The swizzle spreads points 16 apart, which the first exchange writes, over the banks.
        constexpr int SEQUENCES = THREADS / TEAM, SPREAD = SEQUENCES < 16 ? 16 / SEQUENCES : 1;
        auto slot = [&](unsigned i) { return (i ^ i / 16 % SPREAD) * SEQUENCES + sequence; };
        if (DONE > 1) __syncthreads();
#pragma unroll
        for (int r = 0; r < OWN; r++) exchange[slot((t / DONE * OWN + r) * DONE + t % DONE)] = v[r];
        __syncthreads();
#pragma unroll
        for (int r = 0; r < OWN; r++) v[r] = exchange[slot(t + r * TEAM)];
        block_fft<LENGTH, DONE * RADIX>(v, t, sequence);
    }
}

// Joins transforms of length `done`, RADIX at a time, towards one of length n.
template <int RADIX>
__global__ void __launch_bounds__(THREADS, 2)
pass(const float2* __restrict__ from, float2* __restrict__ to, unsigned n, unsigned done) {
    constexpr int OWN = RADIX < POINTS ? RADIX : POINTS, TEAM = RADIX / OWN;
    constexpr int SEQUENCES = THREADS / TEAM;
    unsigned t = threadIdx.x / SEQUENCES, sequence = threadIdx.x % SEQUENCES, apart = n / RADIX;
    unsigned j = blockIdx.x * SEQUENCES + sequence, k = j & (done - 1);
    bool real = j < apart;
    from += real ? j : 0, to += (j - k) * RADIX + k;

    float2 v[OWN];
#pragma unroll
    for (int r = 0; r < OWN; r++) v[r] = from[(t + r * TEAM) * apart];
    if (done > 1) {
        float turns = float(k) / (done * RADIX);
#pragma unroll
        for (int r = 0; r < OWN; r++) v[r] = rotate(v[r], (t + r * TEAM) * turns);
    }
    block_fft<RADIX, 1>(v, t, sequence);
    if (!real) return;
#pragma unroll
    for (int r = 0; r < OWN; r++) to[(t + r * TEAM) * done] = v[r];
}

template <int RADIX = 1 << MAX_BITS>
void launch(int radix, const float2* from, float2* to, unsigned n, unsigned done) {
    if constexpr (RADIX > 1)
        if (radix < RADIX) return launch<RADIX / 2>(radix, from, to, n, done);
    int tile = THREADS * min(RADIX, POINTS);
    cudaFuncSetAttribute(pass<RADIX>, cudaFuncAttributeMaxDynamicSharedMemorySize, SHARED_BYTES);
    pass<RADIX><<<(n + tile - 1) / tile, THREADS, SHARED_BYTES>>>(from, to, n, done);
}

float2* allocate(unsigned count) {
    float2* array;
    cudaMalloc(&array, count * sizeof(float2));
    return array;
}

// For a length that is a power of two, up to the square of the greatest radix.
void fft(const float2* from, float2* to, unsigned n) {
    if (n <= 1 << MAX_BITS) return launch(n, from, to, n, 1);
    unsigned first = 1 << __builtin_ctz(n) / 2;
    float2* between = allocate(n);
    launch(first, from, between, n, 1);
    launch(n / first, between, to, n, first);
    cudaFree(between);
}

// Bluestein: since 2 k j = k^2 + j^2 - (k - j)^2, a transform of any length n is a multiplication
// by this chirp, a convolution with its conjugate, and another multiplication.
__device__ float2 chirp(unsigned long long j, unsigned n) {
    float2 w;
    sincospif(-float(j * j % (2 * n)) / n, &w.y, &w.x);
    return w;
}

__device__ float2 conjugate(float2 v) { return {v.x, -v.y}; }

__global__ void make_filter(float2* filter, unsigned n, unsigned padded) {
    unsigned j = blockIdx.x * THREADS + threadIdx.x;
    if (j < padded) filter[j] = conjugate(chirp(min(j, padded - j), n));
}

// Multiplies the first n points by the chirp, and makes the rest of `count` zeros.
__global__ void modulate(const float2* from, float2* to, unsigned n, unsigned count, bool inverse) {
    unsigned j = blockIdx.x * THREADS + threadIdx.x;
    if (j >= count) return;
    float2 v = j < n ? from[j] : float2{};
    to[j] = (inverse ? conjugate(v) : v) * chirp(j, n);
}

// Conjugating before and after a forward transform, and scaling, makes it the inverse one.
__global__ void apply_filter(float2* data, const float2* filter, unsigned padded) {
    unsigned j = blockIdx.x * THREADS + threadIdx.x;
    if (j < padded) data[j] = conjugate(data[j] * filter[j]) * float2{1.0f / padded, 0};
}

void transform(const float2* from, float2* to, unsigned n) {
    if ((n & (n - 1)) == 0) return fft(from, to, n);
    unsigned padded = 1;
    while (padded < 2 * n - 1) padded *= 2;
    unsigned blocks = (padded + THREADS - 1) / THREADS;
    float2 *a = allocate(padded), *b = allocate(padded), *filter = allocate(padded);
    make_filter<<<blocks, THREADS>>>(a, n, padded);
    fft(a, filter, padded);
    modulate<<<blocks, THREADS>>>(from, a, n, padded, false);
    fft(a, b, padded);
    apply_filter<<<blocks, THREADS>>>(b, filter, padded);
    fft(b, a, padded);
    modulate<<<blocks, THREADS>>>(a, to, n, n, true);
    cudaFree(a), cudaFree(b), cudaFree(filter);
}

extern "C" void solve(const float* signal, float* spectrum, int N) {
    transform(reinterpret_cast<const float2*>(signal), reinterpret_cast<float2*>(spectrum), N);
}
