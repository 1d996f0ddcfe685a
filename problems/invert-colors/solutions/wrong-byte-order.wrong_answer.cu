// Flips a whole pixel at once, but takes alpha for the low byte.
__global__ void invert(unsigned char* image, int pixels) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pixels) return;
    ((unsigned*)image)[i] ^= 0xFFFFFF00;
}

extern "C" void solve(unsigned char* image, int width, int height) {
    invert<<<(width * height + 255) / 256, 256>>>(image, width * height);
}
