// A pixel is one 32-bit word, and each thread inverts four of them, with one XOR each.
constexpr int THREADS = 256;

// 255 - x is x with every bit flipped. Alpha comes last in memory, so it is the top byte.
constexpr unsigned COLOURS = 0x00FFFFFF;

__global__ void invert(unsigned* pixels, int count) {
    int i = 4 * (blockIdx.x * THREADS + threadIdx.x);
    if (i + 4 <= count) {
        uint4* quad = reinterpret_cast<uint4*>(pixels + i);
        uint4 p = *quad;
        *quad = {p.x ^ COLOURS, p.y ^ COLOURS, p.z ^ COLOURS, p.w ^ COLOURS};
    } else {
        for (; i < count; i++) pixels[i] ^= COLOURS;
    }
}

extern "C" void solve(unsigned char* image, int width, int height) {
    int count = width * height;
    invert<<<(count - 1) / (4 * THREADS) + 1, THREADS>>>(reinterpret_cast<unsigned*>(image), count);
}
