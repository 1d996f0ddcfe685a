// Follows a solution to vector add, to run it natively on the ranked size.
__global__ void fill(float* x, int n) {
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) x[i] = __sinf(i);
}

int main() {
    int n = 25000000;
    float* x[3];
    for (float*& each : x) cudaMalloc(&each, n * sizeof(float)), fill<<<1024, 256>>>(each, n);
    for (int i = 0; i < 21; i++) solve(x[0], x[1], x[2], n);
    return cudaDeviceSynchronize();
}
