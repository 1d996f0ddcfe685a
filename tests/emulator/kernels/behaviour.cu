// Kernels for the tests of faults, scheduling and calls. A comment that names a line is found by
// the tests, to check the line that a fault reports.
#include <cassert>
#include <cooperative_groups.h>
#include <cstdio>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#define KERNEL extern "C" __global__ void
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

// Faults

KERNEL store_at(float *out, long long shift)
{
    out[THREAD + shift] = 1; // line:store_at
}

KERNEL load_at(const float *in, float *out, long long shift)
{
    out[THREAD] = in[THREAD + shift];
}

KERNEL load_four(const float4 *in, float4 *out)
{
    out[THREAD] = in[THREAD]; // line:load_four
}

KERNEL add_in_header(half2 *out, int index)
{
    atomicAdd(&out[index], half2{1, 1}); // line:add_in_header
}

KERNEL shared_at(unsigned *out, int index)
{
    __shared__ volatile unsigned tile[64];
    tile[index] = 1; // line:shared_at
    *out = tile[63 - index];
}

KERNEL unset_shared(float *out)
{
    __shared__ volatile float unset;
    out[blockIdx.x] = unset;
}

// Commits two copies and leaves a third open. Each of `landed` gets a bit for each that has come.
KERNEL copies_in_groups(const int *ones, int *landed)
{
    __shared__ int tile[3];
    volatile int *seen = tile;
    auto look = [=] { return seen[0] | seen[1] << 1 | seen[2] << 2; };
    seen[0] = seen[1] = seen[2] = 0;
    for (int i = 0; i < 3; i++) {
        __pipeline_memcpy_async(&tile[i], &ones[i], sizeof(int));
        if (i < 2) __pipeline_commit();
    }
    __pipeline_wait_prior(2);
    landed[0] = look();
    __pipeline_wait_prior(1);
    landed[1] = look();
    __pipeline_wait_prior(0);
    landed[2] = look();
    asm volatile("cp.async.wait_all;" ::: "memory");
    landed[3] = look();
}

KERNEL dynamic_shared_at(int *out, int index)
{
    __shared__ volatile char fixed[5];
    extern __shared__ volatile int rest[];
    fixed[4] = 2;
    rest[index] = 40;
    *out = rest[index] + fixed[4];
}

KERNEL local_at(int *out, int index)
{
    volatile int own[8];
    for (int i = 0; i < 8; i++) {
        own[i] = i * threadIdx.x;
    }
    out[THREAD] = own[index]; // line:local_at
}

struct Four {
    short values[4];
};

KERNEL parameter_at(int *out, const __grid_constant__ Four four, int index)
{
    *out = four.values[index];
}

__constant__ int primes[4] = {2, 3, 5, 7};
__device__ int counts[3] = {10, 20};
__device__ const int *chosen = &primes[2];
struct __attribute__((packed)) Label {
    char tag;
    const char *text;
};
__device__ Label label = {'x', "text"};

KERNEL use_variables(int *out, int index)
{
    counts[index] += *chosen;
    *out = counts[index] + label.text[index] * 1000;
}

KERNEL write_constant()
{
    *(int *)chosen = 1;
}

KERNEL check_small(int limit)
{
    assert(THREAD < limit); // line:check_small
}

KERNEL trap_in_thread(int thread)
{
    if (THREAD == thread) {
        __trap();
    }
}

KERNEL unknown_instruction(int reach)
{
    if (reach) {
        asm volatile("wgmma.fence.sync.aligned;"); // line:unknown_instruction
    }
}

KERNEL different_barriers()
{
    asm volatile("bar.sync %0, 64;" : : "r"(1 + threadIdx.x / 32)); // line:different_barriers
}

KERNEL shuffle_without_all(int *out)
{
    if (threadIdx.x < 16) {
        *out = __shfl_down_sync(~0U, threadIdx.x, 1); // line:shuffle_without_all
    }
    __syncthreads();
}

// Scheduling

KERNEL count_under_lock(int *lock, volatile int *count)
{
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    *count = *count + 1;
    __threadfence();
    atomicExch(lock, 0);
}

// Each thread waits for the one after it.
KERNEL pass_baton(int *order)
{
    __shared__ volatile int turn;
    if (threadIdx.x == 0) {
        turn = blockDim.x - 1;
    }
    __syncthreads();
    while (turn != threadIdx.x) {
    }
    order[threadIdx.x] = atomicAdd(&order[blockDim.x], 1);
    turn = threadIdx.x - 1;
}

// No load here says that it is a wait.
KERNEL wait_unannounced(int *flag)
{
    int seen = 0;
    while (THREAD == 0 && !seen) {
        asm volatile("ld.global.u32 %0, [%1];" : "=r"(seen) : "l"(flag) : "memory");
    }
    if (THREAD == gridDim.x * blockDim.x - 1) {
        *(volatile int *)flag = 1;
    }
}

KERNEL look_back(volatile int *sums)
{
    if (threadIdx.x == 0) {
        while (blockIdx.x && !sums[blockIdx.x - 1]) {
        }
        sums[blockIdx.x] = (blockIdx.x ? sums[blockIdx.x - 1] : 0) + blockIdx.x + 1;
    }
}

// Passes each block's value to the block before it, once a round.
template <class Sync> static __device__ void rotate(volatile int *values, int rounds, Sync sync)
{
    for (int round = 0; round < rounds; round++) {
        int next = values[(blockIdx.x + 1) % gridDim.x];
        sync(2 * round + 1);
        values[blockIdx.x] = next;
        sync(2 * round + 2);
    }
}

KERNEL rotate_with_own_barrier(int *values, int rounds, unsigned *arrived)
{
    rotate(values, rounds, [=](int passed) {
        __syncthreads();
        if (threadIdx.x == 0) {
            __threadfence();
            atomicAdd(arrived, 1);
            while (atomicAdd(arrived, 0) < passed * gridDim.x) {
            }
        }
        __syncthreads();
    });
}

KERNEL rotate_with_grid_sync(int *values, int rounds)
{
    rotate(values, rounds, [](int) { cooperative_groups::this_grid().sync(); });
}

KERNEL sum_in_lockstep(int *out)
{
    __shared__ volatile int sums[64];
    int t = threadIdx.x;
    int own = 0;
    for (int i = 0; i <= t; i++) {
        if (i % 3 == t % 3) {
            continue;
        }
        own += out[1];
    }
    sums[t] = own;
    __syncthreads();
    if (t < 32) {
        for (int step = 32; step; step /= 2) {
            sums[t] = sums[t] + sums[t + step];
        }
    }
    if (t == 0) {
        out[0] = sums[0];
    }
}

KERNEL barrier_after_exits(int *out, int staying)
{
    if (threadIdx.x >= staying) {
        return;
    }
    out[threadIdx.x] = __syncthreads_count(threadIdx.x % 2);
}

// The last warp hands values to the first, through named barriers.
KERNEL hand_over(int *out)
{
    __shared__ int box[32];
    int lane = threadIdx.x % 32;
    for (int round = 1; round <= 3; round++) {
        if (threadIdx.x >= 64) {
            box[lane] = round * lane;
            asm volatile("bar.arrive 1, 64; bar.sync 2, 64;" ::: "memory");
        } else if (threadIdx.x < 32) {
            asm volatile("bar.sync 1, 64;" ::: "memory");
            out[lane] += box[31 - lane];
            asm volatile("bar.arrive 2, 64;" ::: "memory");
        }
    }
}

KERNEL count_atomically(unsigned long long *whole, float *real, half *halves)
{
    atomicAdd(whole, THREAD);
    atomicAdd(real, 1);
    atomicAdd(&halves[THREAD % 128], 1);
}

KERNEL number_threads(unsigned *out)
{
    unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    unsigned lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    out[block * blockDim.x * blockDim.y * blockDim.z + thread] += 1 + lane;
}

// Calls

static __device__ __noinline__ long long fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static __device__ __noinline__ long long descend(int n)
{
    volatile int kept[2] = {n, 1};
    return n ? descend(n - 1) * kept[1] + kept[0] : 0;
}

__device__ long long (*functions[])(int) = {fibonacci, descend, nullptr};

KERNEL call_by_pointer(long long *out, int first, int count, int argument)
{
    out[THREAD] = functions[first + THREAD % count](argument + THREAD % 11);
}

static __device__ __noinline__ Four add_through(Four four, const int *anywhere)
{
    four.values[*anywhere % 4] += *anywhere;
    __syncthreads();
    return four;
}

KERNEL point_anywhere(int *out)
{
    __shared__ int shared;
    int local = 6;
    shared = 5;
    const int *places[] = {&shared, &local, &primes[3], &counts[1]};
    const int *place = places[THREAD % 4];
    Four sums = add_through({{100, 200, 300, 400}}, place);
    out[THREAD] = sums.values[*place % 4] * 10 + __isShared(place) + 2 * __isLocal(place) +
                  3 * __isConstant(place) + 4 * __isGlobal(place);
}

KERNEL branch_by_table(int *out)
{
    asm volatile("{ cases: .branchtargets zero, one, two;"
                 "brx.idx %1, cases;"
                 "zero: mov.u32 %0, 10; bra done;"
                 "one: mov.u32 %0, 11; bra done;"
                 "two: mov.u32 %0, 12;"
                 "done: }"
                 : "=r"(out[THREAD])
                 : "r"(THREAD % 3));
}

KERNEL use_heap(int *out, size_t bytes, int frees)
{
    int *volatile own = (int *)malloc(bytes);
    if (own) {
        *own = THREAD;
    }
    __syncthreads();
    out[THREAD] = own ? *(volatile int *)own : -1;
    for (int i = 0; i < frees; i++) {
        free(own);
    }
}

KERNEL print_format(const char *format)
{
    printf(format, -7, 2.5, "text", 1LL << 40, 'c');
}
