// Claims a cell with a plain read and write, so that two threads can both queue it.
__global__ void advance(const int* grid, int* steps, int* queue, int* count, int first, int last,
                        int level, int rows, int cols) {
    int i = first + blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= last) return;
    int cell = queue[i], r = cell / cols, c = cell % cols;
    int beside[4] = {cell - cols, cell + cols, cell - 1, cell + 1};
    bool inside[4] = {r > 0, r < rows - 1, c > 0, c < cols - 1};
    for (int side = 0; side < 4; side++) {
        int next = beside[side];
        if (inside[side] && !grid[next] && steps[next] == -1) {
            steps[next] = level;
            queue[atomicAdd(count, 1)] = next;
        }
    }
}

extern "C" void solve(const int* grid, int* result, int rows, int cols, int start_row,
                      int start_col, int end_row, int end_col) {
    int cells = rows * cols, start = start_row * cols + start_col, last = 1;
    int* steps;
    cudaMalloc(&steps, (2 * cells + 1) * sizeof(int));
    int *queue = steps + cells, *count = queue + cells;
    cudaMemset(steps, 0xff, cells * sizeof(int));
    cudaMemset(steps + start, 0, sizeof(int));
    cudaMemcpy(queue, &start, sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(count, &last, sizeof(int), cudaMemcpyHostToDevice);
    for (int first = 0, level = 1; first < last; level++) {
        advance<<<(last - first + 63) / 64, 64>>>(grid, steps, queue, count, first, last, level,
                                                  rows, cols);
        first = last;
        cudaMemcpy(&last, count, sizeof(int), cudaMemcpyDeviceToHost);
    }
    cudaMemcpy(result, steps + end_row * cols + end_col, sizeof(int), cudaMemcpyDeviceToDevice);
    cudaFree(steps);
}
