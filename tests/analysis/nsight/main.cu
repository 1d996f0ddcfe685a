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
        auto is = [&](const char* problem) { return strstr(argv[i], problem) != nullptr; };
        if (is("/sum.") || is("/prefix-sum.") || is("/softmax.")) call(argv[i], a, b, 16384);
        if (is("/vector-add.") || is("/dot-product.")) call(argv[i], a, b, c, 16384);
        if (is("/histogram.")) call(argv[i], a, b, 16384, 256);
        if (is("/transpose.") || is("/jacobi-2d.") || is("/row-softmax.")) call(argv[i], a, b, 512, 512);
        if (is("/matmul.")) call(argv[i], a, b, c, 256, 128, 256);
        if (is("/gemm-fp16.")) call(argv[i], a, b, c, 256, 256, 128, 1.0f, 1.0f);
        if (is("/gemv-fp16.")) call(argv[i], a, b, c, 256, 1024);
        if (is("/conv2d.")) call(argv[i], a, b, c, 128, 128, 15, 15);
        if (is("/n-body.")) call(argv[i], a, b, 512, 0.1f);
    }
    return cudaDeviceSynchronize() != cudaSuccess;
}
