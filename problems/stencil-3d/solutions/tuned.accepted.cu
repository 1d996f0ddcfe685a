// A block marches a tile of the plane along z, so that each cell is loaded about once.
//
// Planes arrive in shared memory, with their halos, a few steps before they are needed. The plane
// gives a cell its neighbours in x and y. Along z the roles are turned round: each cell adds itself
// to the unfinished sums of the cells in front and behind, which wait in registers.
#include <cuda_pipeline.h>

constexpr int REACH = 4;
constexpr int TILE_COLS = 192, TILE_ROWS = 20;
constexpr int ROWS = 2; // a thread has four columns in each of these
constexpr int THREADS = TILE_COLS / 4 * TILE_ROWS / ROWS;
constexpr int BLOCKS_PER_SM = 1;
// Turing has the shared memory for only two planes.
constexpr int ARCHITECTURES[] = {__CUDA_ARCH_LIST__}, STAGES = ARCHITECTURES[0] < 800 ? 2 : 3;
constexpr int PITCH = TILE_COLS + 2 * REACH;
constexpr int PLANE = PITCH * (TILE_ROWS + 2 * REACH); // the floats of a tile with its halo

struct alignas(16) Quad {
    float v[4];
};

// Adds the neighbours within the plane to the sums of the cells from `cell` on.
__device__ void add_in_plane(const float* cell, const float (&w)[REACH + 1], Quad (&sums)[ROWS]) {
    auto quad = [&](int y, int x) { return *reinterpret_cast<const Quad*>(cell + y * PITCH + x); };
#pragma unroll
    for (int y = -REACH; y < ROWS + REACH; y++) {
        Quad u = quad(y, 0);
#pragma unroll
        for (int j = 0; j < ROWS; j++)
            if (y != j && abs(y - j) <= REACH)
                for (int k = 0; k < 4; k++) sums[j].v[k] += w[abs(y - j)] * u.v[k];
    }
#pragma unroll
    for (int j = 0; j < ROWS; j++) {
        Quad row[] = {quad(j, -4), quad(j, 0), quad(j, 4)};
        auto u = [&](int x) { return row[(x + 4) / 4].v[(x + 4) % 4]; };
#pragma unroll
        for (int k = 0; k < 4; k++)
#pragma unroll
            for (int d = 1; d <= REACH; d++) sums[j].v[k] += w[d] * (u(k - d) + u(k + d));
    }
}

// Copies move WIDTH floats, which can be 4 only if rows start on a multiple of 16 bytes.
template <int WIDTH>
__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
stencil(const float* __restrict__ input, const float* __restrict__ weights,
        float* __restrict__ output, int depth, int rows, int cols, int slab) {
    extern __shared__ Quad memory[];
    auto& planes = *reinterpret_cast<float (*)[STAGES][PLANE]>(memory);
    int t = threadIdx.x, left = blockIdx.x * TILE_COLS, top = blockIdx.y * TILE_ROWS;
    int front = blockIdx.z * slab, back = min(front + slab, depth);

    // Every other slab marches backwards, with z counted from the far end. Two slabs then want the
    // planes at their cut at the same time, and the L2 cache serves one of them.
    int stride = rows * cols;
    if (blockIdx.z % 2) {
        input += (depth - 1) * stride, output += (depth - 1) * stride, stride = -stride;
        int mirrored = depth - back;
        back = depth - front, front = mirrored;
    }
    int begin = max(front - REACH, 0), end = min(back + REACH, depth); // the planes to be read

    // Where in a plane each of this thread's copies comes from. A place outside the volume is never
    // copied to, so it needs zeroing only once.
    constexpr int COPIES = (PLANE / WIDTH - 1) / THREADS + 1;
    int source[COPIES];
#pragma unroll
    for (int n = 0; n < COPIES; n++) {
        int i = (n * THREADS + t) * WIDTH;
        int y = top - REACH + i / PITCH, x = left - REACH + i % PITCH;
        source[n] = i < PLANE && y >= 0 && y < rows && x >= 0 && x < cols ? y * cols + x : -1;
        if (i < PLANE && source[n] < 0)
            for (auto& plane : planes)
                for (int k = 0; k < WIDTH; k++) plane[i + k] = 0;
    }
    auto fetch = [&](int z) {
#pragma unroll
        for (int n = 0; n < COPIES; n++)
            if (z < end && source[n] >= 0)
                __pipeline_memcpy_async(&planes[z % STAGES][(n * THREADS + t) * WIDTH],
                                        input + (z * stride + source[n]), WIDTH * sizeof(float));
        __pipeline_commit();
    };
    for (int z = begin; z < begin + STAGES - 1; z++) fetch(z);

    float w[REACH + 1];
    for (int d = 0; d <= REACH; d++) w[d] = weights[d];
    int x = t % (TILE_COLS / 4) * 4, y = t / (TILE_COLS / 4) * ROWS;

    // After plane z, sums[n] belongs to plane z - REACH + n, so sums[0] is finished.
    Quad sums[2 * REACH + 1][ROWS] = {};
    for (int z = begin; z < back + REACH; z++) {
        __pipeline_wait_prior(STAGES - 2);
        __syncthreads(); // plane z has arrived, and every thread is done with the one before
        fetch(z + STAGES - 1);

        const float* cell = &planes[z % STAGES][(y + REACH) * PITCH + x + REACH];
#pragma unroll
        for (int j = 0; j < ROWS; j++) {
            Quad u = z < end ? *reinterpret_cast<const Quad*>(cell + j * PITCH) : Quad{};
            // Each sum moves down one place as it is added to, so the queue advances for nothing.
#pragma unroll
            for (int n = 0; n <= 2 * REACH; n++)
                for (int k = 0; k < 4; k++)
                    sums[n][j].v[k] =
                        w[abs(n - REACH)] * u.v[k] + (n < 2 * REACH ? sums[n + 1][j].v[k] : 0);
        }
        if (z >= front && z < back) add_in_plane(cell, w, sums[REACH]);

#pragma unroll
        for (int j = 0; j < ROWS; j++) {
            if (z - REACH < front || top + y + j >= rows) continue;
            float* p = output + ((z - REACH) * stride + (top + y + j) * cols + left + x);
            if (WIDTH == 4) {
                if (left + x < cols) *reinterpret_cast<Quad*>(p) = sums[0][j];
            } else {
                for (int k = 0; k < 4; k++)
                    if (left + x + k < cols) p[k] = sums[0][j].v[k];
            }
        }
    }
}

extern "C" void solve(const float* input, const float* weights, float* output, int depth, int rows,
                      int cols) {
    int multiprocessors;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    // Each cut along z means reading 2 * REACH planes twice, so make only enough to fill the GPU.
    dim3 grid((cols - 1) / TILE_COLS + 1, (rows - 1) / TILE_ROWS + 1);
    int slabs = max(1, BLOCKS_PER_SM * multiprocessors / int(grid.x * grid.y));
    int slab = max(2 * REACH, (depth - 1) / slabs + 1);
    grid.z = (depth - 1) / slab + 1;
    auto kernel = cols % 4 == 0 ? stencil<4> : stencil<1>;
    // A kernel has to ask before it may have more than 48 KiB of shared memory.
    int bytes = STAGES * PLANE * sizeof(float);
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    kernel<<<grid, THREADS, bytes>>>(input, weights, output, depth, rows, cols, slab);
}
