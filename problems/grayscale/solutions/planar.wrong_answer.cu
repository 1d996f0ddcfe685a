// Takes the colours to be three separate planes.
__global__ void to_grey(const float* input, float* output, int pixels) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pixels) return;
    float r = input[i], g = input[pixels + i], b = input[2 * pixels + i];
    output[i] = 0.299f * r + 0.587f * g + 0.114f * b;
}

extern "C" void solve(const float* input, float* output, int width, int height) {
    to_grey<<<(width * height + 255) / 256, 256>>>(input, output, width * height);
}
