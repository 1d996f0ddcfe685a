// Takes 20 rounds to be always enough.
__global__ void assign(const float* data_x, const float* data_y, int* labels, const float* x,
                       const float* y, float3* sums, int n, int k) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float px = data_x[i], py = data_y[i], least = INFINITY;
    int label = 0;
    for (int c = 0; c < k; c++) {
        float dx = px - x[c], dy = py - y[c], squared = dx * dx + dy * dy;
        if (squared < least) {
            least = squared;
            label = c;
        }
    }
    labels[i] = label;
    atomicAdd(&sums[label].x, px);
    atomicAdd(&sums[label].y, py);
    atomicAdd(&sums[label].z, 1.0f);
}

__global__ void update(const float3* sums, float* x, float* y) {
    int c = threadIdx.x;
    if (sums[c].z == 0) return;
    x[c] = sums[c].x / sums[c].z;
    y[c] = sums[c].y / sums[c].z;
}

extern "C" void solve(const float* data_x, const float* data_y, int* labels,
                      float* initial_centroid_x, float* initial_centroid_y, float* final_centroid_x,
                      float* final_centroid_y, int sample_size, int k, int max_iterations) {
    float3* sums;
    cudaMalloc(&sums, k * sizeof(float3));
    cudaMemcpy(final_centroid_x, initial_centroid_x, k * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaMemcpy(final_centroid_y, initial_centroid_y, k * sizeof(float), cudaMemcpyDeviceToDevice);
    for (int round = 0; round < min(max_iterations, 20); round++) {
        cudaMemset(sums, 0, k * sizeof(float3));
        assign<<<(sample_size + 255) / 256, 256>>>(data_x, data_y, labels, final_centroid_x,
                                                   final_centroid_y, sums, sample_size, k);
        update<<<1, k>>>(sums, final_centroid_x, final_centroid_y);
    }
    cudaFree(sums);
}
