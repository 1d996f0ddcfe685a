// Four pixels are three float4s on the way in, and one on the way out.
//
// Each of the three loads uses a third of the lines that the warp touches. The L1 cache holds the
// rest for the other two, so DRAM still delivers every byte once.
constexpr int THREADS = 256;

__device__ float grey(float r, float g, float b) { return 0.299f * r + 0.587f * g + 0.114f * b; }

__global__ void convert(const float* __restrict__ input, float* __restrict__ output, int count) {
    int i = 4 * (blockIdx.x * THREADS + threadIdx.x);
    if (i + 4 <= count) {
        const float4* quads = reinterpret_cast<const float4*>(input + 3 * i);
        float4 a = quads[0], b = quads[1], c = quads[2];
        *reinterpret_cast<float4*>(output + i) = {grey(a.x, a.y, a.z), grey(a.w, b.x, b.y),
                                                  grey(b.z, b.w, c.x), grey(c.y, c.z, c.w)};
    } else {
        for (; i < count; i++) output[i] = grey(input[3 * i], input[3 * i + 1], input[3 * i + 2]);
    }
}

extern "C" void solve(const float* input, float* output, int width, int height) {
    int count = width * height;
    convert<<<(count - 1) / (4 * THREADS) + 1, THREADS>>>(input, output, count);
}
