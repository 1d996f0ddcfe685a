// One wgmma of 64 x 8 x 16 from shared memory, against the same product in plain arithmetic.
#include <cuda_fp16.h>

__host__ __device__ int element(int line, int k)
{
    return (line * 7 + k * 3) % 11 - 5;
}

// Unswizzled, a factor is made of cores of 8 lines by 16 bytes: 128 bytes apart along k, and 256
// from one group of lines to the next.
__device__ unsigned long long describe(const void *factor)
{
    return __cvta_generic_to_shared(factor) >> 4 | (128ull >> 4) << 16 | (256ull >> 4) << 32;
}

__global__ void multiply(float *product)
{
    __shared__ alignas(128) __half cores[9][2][8][8]; // A's eight groups of lines, and B's one
    for (int i = threadIdx.x; i < 72 * 16; i += 128) {
        cores[i / 128][i % 16 / 8][i / 16 % 8][i % 8] = element(i / 16, i % 16);
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    float d[4] = {};
    asm volatile("wgmma.fence.sync.aligned;\n"
                 "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %5,"
                 " 1, 1, 1, 0, 0;\n"
                 "wgmma.commit_group.sync.aligned;\n"
                 "wgmma.wait_group.sync.aligned 0;"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                 : "l"(describe(cores)), "l"(describe(cores + 8))
                 : "memory");
    for (int i = 0; i < 4; i++) {
        int row = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4 + i / 2 * 8;
        product[row * 8 + threadIdx.x % 4 * 2 + i % 2] = d[i];
    }
}

int main()
{
    float *product;
    OK(cudaMallocManaged(&product, 64 * 8 * sizeof(float)));
    multiply<<<1, 128>>>(product);
    OK(cudaDeviceSynchronize());
    for (int i = 0; i < 64 * 8 && !failures; i++) {
        int sum = 0;
        for (int k = 0; k < 16; k++) {
            sum += element(i / 8, k) * element(64 + i % 8, k);
        }
        EXPECT(product[i], sum);
    }
    return summary();
}
