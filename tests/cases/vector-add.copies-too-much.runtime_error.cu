// Multiplies by the size of the wrong type.
// Says: cudaMemcpy writes to C out of bounds
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    cudaMemcpy(C, A, N * sizeof(double), cudaMemcpyDeviceToDevice);
}
