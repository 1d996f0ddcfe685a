// Most centroids are too far from a point to be worth trying. Each round first lists, for every
// cell of a coarse grid, the centroids that could be the nearest to some place in it. A point then
// tries only its cell's list, which holds a few. The labels are exactly those of trying them all.
//
// A block adds its points up in shared memory, and pays for global atomics only once.
constexpr int THREADS = 1024, MAX_K = 256;
constexpr int POINTS = 4; // for each thread
constexpr int SIDE = 64, CELLS = SIDE * SIDE;
constexpr float EDGE = 512, CELL = 2 * EDGE / SIDE; // the grid runs from -EDGE to EDGE

struct Sums {
    float x[MAX_K], y[MAX_K];
    int count[MAX_K];
};

// Entry j of every list is kept together, since only the first few are usually read.
struct Lists {
    short lengths[CELLS];
    unsigned char entries[MAX_K][CELLS];
};

// Moves the centroids by the last round's sums. Then a warp makes each cell's list, if there is
// another round. The old and new centroids are different arrays.
__global__ void __launch_bounds__(THREADS)
update(const Sums* sums, const float* old_x, const float* old_y, float* new_x, float* new_y, int k,
       Lists* lists) {
    __shared__ float2 centroids[MAX_K];
    int t = threadIdx.x, lane = t % 32, cell = (blockIdx.x * THREADS + t) / 32;
    if (t < k) {
        float2 at = {old_x[t], old_y[t]}, sum = {sums->x[t], sums->y[t]};
        if (int count = sums->count[t]) at = {sum.x / count, sum.y / count};
        centroids[t] = at;
        if (blockIdx.x == 0) new_x[t] = at.x, new_y[t] = at.y;
    }
    if (!lists) return;
    __syncthreads();

    // No place in the cell is further from its nearest centroid than the least of the distances to
    // the cell's far corner. The cell is taken a little too large, to allow for rounding.
    constexpr float HALF = 0.501f * CELL;
    float x = (cell % SIDE + 0.5f) * CELL - EDGE, y = (cell / SIDE + 0.5f) * CELL - EDGE;
    float near[MAX_K / 32], bound = INFINITY;
#pragma unroll
    for (int j = 0; j < MAX_K / 32; j++) {
        near[j] = INFINITY;
        if (32 * j + lane >= k) continue;
        float2 at = centroids[32 * j + lane];
        float dx = fabsf(at.x - x), dy = fabsf(at.y - y);
        bound = fminf(bound, (dx + HALF) * (dx + HALF) + (dy + HALF) * (dy + HALF));
        dx = fmaxf(dx - HALF, 0), dy = fmaxf(dy - HALF, 0);
        near[j] = dx * dx + dy * dy;
    }
    for (int mask = 16; mask > 0; mask /= 2)
        bound = fminf(bound, __shfl_xor_sync(~0u, bound, mask));

    int length = 0;
#pragma unroll
    for (int j = 0; j < MAX_K / 32; j++) {
        unsigned listed = __ballot_sync(~0u, near[j] <= bound);
        int place = length + __popc(listed & ((1u << lane) - 1));
        if (near[j] <= bound) lists->entries[place][cell] = 32 * j + lane;
        length += __popc(listed);
    }
    if (lane == 0) lists->lengths[cell] = length;
}

__global__ void __launch_bounds__(THREADS)
assign(const float* __restrict__ data_x, const float* __restrict__ data_y, int n, const float* x,
       const float* y, int k, const Lists* __restrict__ lists, int* labels, Sums* sums) {
    __shared__ float2 centroids[MAX_K];
    __shared__ Sums own;
    int t = threadIdx.x, first = blockIdx.x * THREADS * POINTS + t;
    if (t < k) centroids[t] = {x[t], y[t]}, own.x[t] = own.y[t] = own.count[t] = 0;

    // A thread's points go through their lists together, so that the waits overlap.
    float2 p[POINTS];
    float best[POINTS];
    int cell[POINTS], length[POINTS], label[POINTS], longest = 0;
#pragma unroll
    for (int j = 0; j < POINTS; j++) {
        int i = min(first + j * THREADS, n - 1);
        p[j] = {data_x[i], data_y[i]}, best[j] = INFINITY;
        auto along = [](float v) { return min(max(int((v + EDGE) / CELL), 0), SIDE - 1); };
        cell[j] = along(p[j].y) * SIDE + along(p[j].x);
        longest = max(longest, length[j] = lists->lengths[cell[j]]);
    }
    __syncthreads();
    for (int entry = 0; entry < longest; entry++) {
#pragma unroll
        for (int j = 0; j < POINTS; j++) {
            int c = lists->entries[min(entry, length[j] - 1)][cell[j]];
            float dx = centroids[c].x - p[j].x, dy = centroids[c].y - p[j].y;
            float squared = dx * dx + dy * dy;
            if (squared < best[j]) best[j] = squared, label[j] = c;
        }
    }
#pragma unroll
    for (int j = 0; j < POINTS; j++) {
        if (first + j * THREADS >= n) break;
        if (labels) labels[first + j * THREADS] = label[j];
        atomicAdd(&own.x[label[j]], p[j].x), atomicAdd(&own.y[label[j]], p[j].y);
        atomicAdd(&own.count[label[j]], 1);
    }
    __syncthreads();
    if (t < k && own.count[t]) {
        atomicAdd(&sums->x[t], own.x[t]), atomicAdd(&sums->y[t], own.y[t]);
        atomicAdd(&sums->count[t], own.count[t]);
    }
}

extern "C" void solve(const float* data_x, const float* data_y, int* labels,
                      float* initial_centroid_x, float* initial_centroid_y, float* final_centroid_x,
                      float* final_centroid_y, int sample_size, int k, int max_iterations) {
    // Each round has its own sums and centroids. The first sums stay empty, and so move nothing.
    Sums* sums;
    Lists* lists;
    float* centroids;
    cudaMalloc(&sums, (max_iterations + 1) * sizeof(Sums));
    cudaMalloc(&lists, sizeof(Lists));
    cudaMalloc(&centroids, max_iterations * 2 * k * sizeof(float));
    cudaMemsetAsync(sums, 0, (max_iterations + 1) * sizeof(Sums));

    const float *x = initial_centroid_x, *y = initial_centroid_y;
    int blocks = (sample_size + THREADS * POINTS - 1) / (THREADS * POINTS);
    for (int round = 0; round < max_iterations; round++) {
        float *new_x = centroids + 2 * k * round, *new_y = new_x + k;
        update<<<32 * CELLS / THREADS, THREADS>>>(sums + round, x, y, new_x, new_y, k, lists);
        x = new_x, y = new_y;
        assign<<<blocks, THREADS>>>(data_x, data_y, sample_size, x, y, k, lists,
                                    round + 1 == max_iterations ? labels : nullptr,
                                    sums + round + 1);
    }
    update<<<1, MAX_K>>>(sums + max_iterations, x, y, final_centroid_x, final_centroid_y, k,
                         nullptr);
    cudaFree(sums), cudaFree(lists), cudaFree(centroids);
}
