// Spins far past any limit. It does stop after half a minute, so that no bug can leave it running.
// Says: A kernel was still running
__device__ unsigned long long now() {
    unsigned long long ns;
    asm volatile("mov.u64 %0, %globaltimer;" : "=l"(ns));
    return ns;
}
__global__ void spin(float* C) {
    for (auto start = now(); now() - start < 30000000000;) {}
    C[0] = 0;
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    spin<<<1, 1>>>(C);
}
// Cause: long_loop
