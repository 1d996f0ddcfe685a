// Radix-2 Stockham passes for a power of two, and Bluestein's convolution for any other length.
__device__ float2 times(float2 a, float2 b) {
    return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// exp(pi i x)
__device__ float2 half_turns(float x) { return make_float2(cospif(x), sinpif(x)); }

__device__ float2 chirp(long long i, int N, float sign) {
    return half_turns(sign * (i * i % (2 * N)) / N);
}

__global__ void butterflies(const float2* from, float2* to, int half, int done, float sign) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, k = i & (done - 1);
    if (i >= half) return;
    float2 even = from[i], odd = times(from[i + half], half_turns(sign * k / done));
    to[2 * i - k] = make_float2(even.x + odd.x, even.y + odd.y);
    to[2 * i - k + done] = make_float2(even.x - odd.x, even.y - odd.y);
}

void transform(float2* data, float2* spare, int n, float sign) {
    float2 *from = data, *to = spare;
    for (int done = 1; done < n; done *= 2) {
        butterflies<<<(n / 2 + 255) / 256, 256>>>(from, to, n / 2, done, sign);
        from = to;
        to = from == data ? spare : data;
    }
    if (from != data) cudaMemcpy(data, from, n * sizeof(float2), cudaMemcpyDeviceToDevice);
}

__global__ void pad(const float2* signal, float2* a, float2* b, int N, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lag = min(i, n - i);
    if (i >= n) return;
    a[i] = i < N ? times(signal[i], chirp(i, N, -1)) : make_float2(0, 0);
    b[i] = lag < N ? chirp(lag, N, 1) : make_float2(0, 0);
}

__global__ void multiply(float2* a, const float2* b, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) a[i] = times(a[i], make_float2(b[i].x / n, b[i].y / n));
}

__global__ void finish(const float2* a, float2* spectrum, int N) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k < N) spectrum[k] = times(a[k], chirp(k, N, -1));
}

extern "C" void solve(const float* signal, float* spectrum, int N) {
    int n = 1;
    while (n < N) n *= 2;
    float2* spare;
    cudaMalloc(&spare, (n == N ? n : 6 * n) * sizeof(float2));
    if (n == N) {
        cudaMemcpy(spectrum, signal, N * sizeof(float2), cudaMemcpyDeviceToDevice);
        transform((float2*)spectrum, spare, n, -1);
    } else {
        n *= 2;
        float2 *a = spare + n, *b = a + n;
        int blocks = (n + 255) / 256;
        pad<<<blocks, 256>>>((const float2*)signal, a, b, N, n);
        transform(a, spare, n, -1);
        transform(b, spare, n, -1);
        multiply<<<blocks, 256>>>(a, b, n);
        transform(a, spare, n, 1);
        finish<<<blocks, 256>>>(a, (float2*)spectrum, N);
    }
    cudaFree(spare);
}
