// Each thread swaps 16 bytes from the front with 16 from the back, and turns both round.
//
// No other thread touches either, so the order in which threads run does not matter.
constexpr int THREADS = 256;

__device__ float reversed(float x) { return x; }
__device__ float4 reversed(float4 v) { return {v.w, v.z, v.y, v.x}; }

template <class T> __global__ void swap_ends(T* items, int count) {
    int front = blockIdx.x * THREADS + threadIdx.x, back = count - 1 - front;
    if (front > back) return; // a middle float4 is its own partner, and must still be turned
    T a = items[front], b = items[back];
    items[front] = reversed(b);
    items[back] = reversed(a);
}

template <class T> void reverse(T* items, int count) {
    swap_ends<<<count / (2 * THREADS) + 1, THREADS>>>(items, count);
}

extern "C" void solve(float* input, int N) {
    // The mirror image of an aligned float4 is aligned only if N is a multiple of 4.
    if (N % 4 == 0) reverse(reinterpret_cast<float4*>(input), N / 4);
    else reverse(input, N);
}
