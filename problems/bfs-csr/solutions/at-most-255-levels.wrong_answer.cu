// Gives up after 255 levels.
__global__ void expand(const int* offsets, const int* targets, int* distances, int* queue,
                       int* count, int first, int last, int level) {
    int i = first + blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= last) return;
    int v = queue[i];
    for (int e = offsets[v]; e < offsets[v + 1]; e++)
        if (atomicCAS(&distances[targets[e]], -1, level) == -1)
            queue[atomicAdd(count, 1)] = targets[e];
}

extern "C" void solve(const int* offsets, const int* targets, int* distances, int V, int E,
                      int source) {
    int* queue;
    cudaMalloc(&queue, (V + 1) * sizeof(int));
    int *count = queue + V, last = 1;
    cudaMemset(distances, 0xff, V * sizeof(int));
    cudaMemset(distances + source, 0, sizeof(int));
    cudaMemcpy(queue, &source, sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(count, &last, sizeof(int), cudaMemcpyHostToDevice);
    for (int first = 0, level = 1; first < last && level < 256; level++) {
        expand<<<(last - first + 127) / 128, 128>>>(offsets, targets, distances, queue, count, first,
                                                    last, level);
        first = last;
        cudaMemcpy(&last, count, sizeof(int), cudaMemcpyDeviceToHost);
    }
    cudaFree(queue);
}
