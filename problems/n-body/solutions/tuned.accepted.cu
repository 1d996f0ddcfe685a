// By Newton's third law a pair shares its distance, so each pair is visited once, and pulls both
// ways: 17 instructions, where two separate visits take 26.
//
// A warp takes two tiles of bodies. Each lane keeps 8 of the first in registers. Those of the
// second visit every lane in turn, and the sums of their pulls travel with them by shuffles.
constexpr int OWN = 8;
constexpr int TILE = 32 * OWN;

// Its argument is never subnormal, which rsqrtf would spend three more instructions on.
__device__ float fast_rsqrt(float x) {
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

// A tile meets itself and the next half of the tiles, around a circle. That covers each pair once,
// except that two opposite tiles would meet twice.
__global__ void __launch_bounds__(32, 16)
attract(const float4* __restrict__ bodies, float* accelerations, int N, float softening_squared) {
    __shared__ float4 visitors[64]; // twice over, so that an index need not wrap around
    int lane = threadIdx.x, tiles = gridDim.x, home = blockIdx.x;
    int away = (home + blockIdx.y) % tiles;
    if (2 * blockIdx.y == tiles && home > away) return;

    // Bodies past the end have no mass.
    auto load = [&](int i) { return i < N ? bodies[i] : float4{}; };
    auto add = [&](int i, float3 a) {
        if (i >= N) return;
        float* to = accelerations + 3 * i;
        atomicAdd(to, a.x), atomicAdd(to + 1, a.y), atomicAdd(to + 2, a.z);
    };
    float4 own[OWN];
    float3 sums[OWN] = {};
#pragma unroll
    for (int i = 0; i < OWN; i++) own[i] = load(home * TILE + 32 * i + lane);

    for (int first = away * TILE; first < min((away + 1) * TILE, N); first += 32) {
        visitors[lane] = visitors[lane + 32] = load(first + lane);
        __syncwarp();
        float3 back = {};
#pragma unroll 4
        for (int turn = 0; turn < 32; turn++) {
            float4 other = visitors[lane + turn];
#pragma unroll
            for (int i = 0; i < OWN; i++) {
                float dx = other.x - own[i].x, dy = other.y - own[i].y, dz = other.z - own[i].z;
                float inverse = fast_rsqrt(softening_squared + dx * dx + dy * dy + dz * dz);
                float cube = inverse * inverse * inverse;
                float pull = other.w * cube, reaction = own[i].w * cube;
                sums[i].x += pull * dx, sums[i].y += pull * dy, sums[i].z += pull * dz;
                back.x -= reaction * dx, back.y -= reaction * dy, back.z -= reaction * dz;
            }
            back = {__shfl_sync(~0u, back.x, lane + 1), __shfl_sync(~0u, back.y, lane + 1),
                    __shfl_sync(~0u, back.z, lane + 1)};
        }
        if (away != home) add(first + lane, back); // within a tile, each pair is met both ways
        __syncwarp();
    }
#pragma unroll
    for (int i = 0; i < OWN; i++) add(home * TILE + 32 * i + lane, sums[i]);
}

extern "C" void solve(const float* bodies, float* accelerations, int N, float softening) {
    int tiles = (N + TILE - 1) / TILE;
    cudaMemsetAsync(accelerations, 0, 3 * N * sizeof(float));
    attract<<<dim3(tiles, tiles / 2 + 1), 32>>>(reinterpret_cast<const float4*>(bodies),
                                                accelerations, N, softening * softening);
}
