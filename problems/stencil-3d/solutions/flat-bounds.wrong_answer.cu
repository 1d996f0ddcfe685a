// Checks the flat index along a row, so the star reaches into the rows before and after.
__global__ void star(const float* u, const float* weights, float* output, int depth, int rows,
                     int cols) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z;
    if (x >= cols || y >= rows) return;
    int plane = rows * cols, i = z * plane + y * cols + x;
    float sum = weights[0] * u[i];
    for (int k = 1; k <= 4; k++) {
        float ring = 0;
        if (i >= k) ring += u[i - k];
        if (i + k < depth * plane) ring += u[i + k];
        if (y >= k) ring += u[i - k * cols];
        if (y + k < rows) ring += u[i + k * cols];
        if (z >= k) ring += u[i - k * plane];
        if (z + k < depth) ring += u[i + k * plane];
        sum += weights[k] * ring;
    }
    output[i] = sum;
}

extern "C" void solve(const float* input, const float* weights, float* output, int depth, int rows,
                      int cols) {
    star<<<dim3((cols + 31) / 32, (rows + 3) / 4, depth), dim3(32, 4)>>>(input, weights, output,
                                                                         depth, rows, cols);
}
