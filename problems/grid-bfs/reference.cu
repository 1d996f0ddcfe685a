#include "reference.cuh"

// About a third of the cells are walls, which forces detours; fewer in a narrow grid, which they
// would always block. In a large grid, clearings keep the two ends from being walled in.
void prepare(int *grid, int rows, int cols, int start_row, int start_col, int end_row, int end_col,
             Random random)
{
    int narrow = min(rows, cols), clearing = narrow / 64;
    double walls = random.uniform(-1, 0.32, 0.36) * fmin(1, narrow / 12.0);
    each(rows, cols, [=] __device__(long r, long c) {
        bool clear = max(labs(r - start_row), labs(c - start_col)) <= clearing ||
                     max(labs(r - end_row), labs(c - end_col)) <= clearing;
        grid[r * cols + c] = !clear && random.uniform(r * cols + c) < walls;
    });
}

// One block, since a launch for each of thousands of levels would take too long. `reached` is one
// more than a cell's distance, and 0 until the search finds it.
__global__ void flood(const int *grid, int *reached, int *queue, int rows, int cols, int start)
{
    __shared__ int count;
    if (threadIdx.x == 0) queue[0] = start, reached[start] = count = 1;
    for (int first = 0, level = 2;; level++) {
        __syncthreads();
        int last = count;
        __syncthreads();
        if (first == last) return;
        for (int i = 4 * first + threadIdx.x; i < 4 * last; i += blockDim.x) {
            int r = queue[i / 4] / cols + (i % 4 == 0) - (i % 4 == 1);
            int c = queue[i / 4] % cols + (i % 4 == 2) - (i % 4 == 3);
            if (r < 0 || r >= rows || c < 0 || c >= cols || grid[r * cols + c]) continue;
            if (!atomicCAS(&reached[r * cols + c], 0, level)) queue[atomicAdd(&count, 1)] = r * cols + c;
        }
        first = last;
    }
}

void reference(const int *grid, Real *result, int rows, int cols, int start_row, int start_col,
               int end_row, int end_col)
{
    int *reached = scratch<int>(rows * cols), *queue = scratch<int>(rows * cols);
    flood<<<1, min(rows, cols) < 128 ? 32 : 1024>>>(grid, reached, queue, rows, cols,
                                                    start_row * cols + start_col);
    each(1, [=] __device__(long) { *result = reached[end_row * cols + end_col] - 1; });
}
