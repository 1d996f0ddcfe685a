// A launch for each layer, with a thread for each of its outputs.
#include <cuda_fp16.h>

__global__ void layer(const half* in, const half* weights, const half* biases, half* out, int total,
                      int width, bool relu) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at >= total) return;
    int j = at % width;
    float sum = __half2float(biases[j]);
    for (int i = 0; i < width; i++)
        sum += __half2float(in[at - j + i]) * __half2float(weights[i * width + j]);
    out[at] = __float2half(relu ? fmaxf(sum, 0) : sum);
}

extern "C" void solve(const half* x, const half* weights, const half* biases, half* output,
                      int batch, int width, int layers) {
    int total = batch * width;
    half* buffers;
    cudaMalloc(&buffers, 2 * sizeof(half) * total);
    const half* in = x;
    for (int l = 0; l < layers; l++) {
        bool last = l == layers - 1;
        half* out = last ? output : buffers + l % 2 * total;
        layer<<<(total + 255) / 256, 256>>>(in, weights + l * width * width, biases + l * width, out,
                                            total, width, !last);
        in = out;
    }
    cudaFree(buffers);
}
