// Sums the definition, with the sines and cosines rounded to half precision.
#include <cuda_fp16.h>

__global__ void transform(const float2* x, float2* X, int N) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k >= N) return;
    float2 sum = make_float2(0, 0);
    for (int n = 0; n < N; n++) {
        float turn = -2.0f * ((long long)k * n % N) / N;
        float c = __float2half(cospif(turn)), s = __float2half(sinpif(turn));
        sum.x += x[n].x * c - x[n].y * s;
        sum.y += x[n].x * s + x[n].y * c;
    }
    X[k] = sum;
}

extern "C" void solve(const float* signal, float* spectrum, int N) {
    transform<<<(N + 127) / 128, 128>>>((const float2*)signal, (float2*)spectrum, N);
}
