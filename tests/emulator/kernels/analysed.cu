// Kernels for the analyser. The tests find a line by the name in its comment.
#include <cuda/barrier>
#include <cuda_pipeline.h>

#pragma nv_diag_suppress static_var_with_dynamic_init

#define KERNEL(name) extern "C" __global__ void name(int* data, int n)

// Lane l takes the item data[l], or rests where that is negative.
#define WIDE(name, bytes, instruction)                                                             \
    KERNEL(name) {                                                                                 \
        __shared__ __align__(128) int s[1024];                                                     \
        int i = data[threadIdx.x], a = i, b = i, c = i, d = i;                                     \
        if (i >= 0)                                                                                \
            asm volatile(instruction : "+r"(a), "+r"(b), "+r"(c), "+r"(d)                          \
                         : "r"(unsigned(__cvta_generic_to_shared(s)) + i * bytes));                \
    }
WIDE(load64, 8, "ld.volatile.shared.v2.u32 {%0, %1}, [%4];")
WIDE(store64, 8, "st.volatile.shared.v2.u32 [%4], {%0, %1};")
WIDE(load128, 16, "ld.volatile.shared.v4.u32 {%0, %1, %2, %3}, [%4];")
WIDE(store128, 16, "st.volatile.shared.v4.u32 [%4], {%0, %1, %2, %3};")

KERNEL(strided) {
    __shared__ int s[1024];
    int t = threadIdx.x;
    s[t * n] = data[t * n];
    __syncthreads();
    data[1024 + t] = s[0];
}

// With n = 0, 1 or 2: no barrier, the warp's, or the block's.
#define EXCHANGE(name, distance)                                                                   \
    KERNEL(name) {                                                                                 \
        __shared__ int s[64];                                                                      \
        int t = threadIdx.x;                                                                       \
        s[t] = t;                                                                                  \
        if (n == 1) __syncwarp();                                                                  \
        if (n == 2) __syncthreads();                                                               \
        data[t] = s[t ^ distance];                                                                 \
    }
EXCHANGE(with_lane, 1)
EXCHANGE(with_warp, 32)

KERNEL(half_warps) {
    __shared__ int s[64];
    int t = threadIdx.x;
    s[t] = t;
    if (t % 32 < 16) {
        __syncwarp(0xFFFF);
        data[t] = s[t ^ n];
    }
}

KERNEL(reuse) {
    __shared__ int s[64];
    int t = threadIdx.x;
    for (int i = 0; i < n; i++) {
        s[t] = data[i] + t + i; // overwrites
        __syncthreads();
        data[64 + t] += s[63 - t]; // still_reads
    }
}

// With n = 0 every thread stores the same value.
KERNEL(one_place) {
    __shared__ int s[64];
    s[data[0]] = threadIdx.x * n;
    __syncthreads();
    data[1] = s[data[2]];
}

KERNEL(bytes) {
    __shared__ char s[64];
    s[threadIdx.x] = threadIdx.x;
    __syncthreads();
    data[threadIdx.x] = s[63 - threadIdx.x];
}

KERNEL(count) {
    __shared__ int bins[4];
    if (n && threadIdx.x < 4) bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[threadIdx.x % 4], 1); // adds
    __syncthreads();
    data[threadIdx.x] = bins[threadIdx.x % 4];
}

KERNEL(pipeline) {
    __shared__ __align__(16) int s[256];
    __shared__ cuda::barrier<cuda::thread_scope_block> done;
    int t = threadIdx.x;
    if (t == 0) init(&done, blockDim.x);
    __syncthreads();
    __pipeline_memcpy_async(&s[4 * t], &data[4 * t], 16);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    if (n) done.arrive_and_wait();
    data[256 + t] = s[255 - t];
}

KERNEL(skips_barrier) {
    if (threadIdx.x < n) {
        data[threadIdx.x] = 1;
        __syncthreads(); // waits
    }
    data[64 + threadIdx.x] = 2; // goes_on
}

KERNEL(returns_early) {
    if (threadIdx.x >= n) return;
    data[threadIdx.x] = 1;
    __syncthreads();
    data[64 + threadIdx.x] = 2;
}

KERNEL(two_barriers) {
    if (threadIdx.x < n) {
        data[threadIdx.x] = 1;
        __syncthreads(); // one_barrier
        data[128 + threadIdx.x] += n;
    } else {
        atomicAdd(data + 64, 1);
        __syncthreads(); // another_barrier
        atomicMax(data + 65, n);
    }
}
