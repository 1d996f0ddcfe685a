// Calls solve in each library that is named, for Nsight Compute, and then launches a marker. A
// library's name starts with its problem's.
#include <cstring>
#include <dlfcn.h>

__global__ void marker() {}

template <typename... Arguments> static void call(const char* library, Arguments... arguments) {
    reinterpret_cast<void (*)(Arguments...)>(dlsym(dlopen(library, RTLD_NOW), "solve"))(arguments...);
    marker<<<1, 1>>>();
}

int main(int argc, char** argv) {
    constexpr size_t FLOATS = 1 << 20;
    float* a;
    cudaMalloc(&a, 3 * FLOATS * sizeof(float));
    cudaMemset(a, 0, 3 * FLOATS * sizeof(float));
    float *b = a + FLOATS, *c = b + FLOATS;
    for (int i = 1; i < argc; i++) {
        if (strstr(argv[i], "/sum.")) call(argv[i], a, b, 16384);
        if (strstr(argv[i], "/transpose.")) call(argv[i], a, b, 512, 512);
        if (strstr(argv[i], "/matmul.")) call(argv[i], a, b, c, 256, 128, 256);
    }
    return cudaDeviceSynchronize() != cudaSuccess;
}
