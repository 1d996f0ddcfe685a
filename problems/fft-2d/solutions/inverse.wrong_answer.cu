// Has the wrong sign in the exponent, which gives the inverse transform.

// Joins transforms of length `done`, `radix` at a time, along an axis whose elements are `stride`
// apart. Each thread computes one output.
__global__ void join(const float2* from, float2* to, int count, int n, int stride, int done,
                     int radix) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    int k = i / stride % n, size = done * radix;
    const float2* line = from + i - k * stride;
    float2 sum = make_float2(0, 0);
    for (int r = 0; r < radix; r++) {
        float2 x = line[(k / size * done + k % done + r * (n / radix)) * stride];
        float s, c;
        sincospif(2.0f * (r * k % size) / size, &s, &c);
        sum.x += x.x * c - x.y * s;
        sum.y += x.x * s + x.y * c;
    }
    to[i] = sum;
}

extern "C" void solve(const float* signal, float* spectrum, int M, int N) {
    int count = M * N, passes = 0;
    float2* buffers;
    cudaMalloc(&buffers, 2 * count * sizeof(float2));
    const float2* from = (const float2*)signal;
    for (int axis = 0; axis < 2; axis++) {
        int n = axis ? M : N, stride = axis ? N : 1;
        for (int done = 1, radix = 2; done < n; done *= radix) {
            while (n / done % radix) radix++;
            float2* to = buffers + passes++ % 2 * count;
            join<<<(count + 255) / 256, 256>>>(from, to, count, n, stride, done, radix);
            from = to;
        }
    }
    cudaMemcpy(spectrum, from, count * sizeof(float2), cudaMemcpyDeviceToDevice);
    cudaFree(buffers);
}
