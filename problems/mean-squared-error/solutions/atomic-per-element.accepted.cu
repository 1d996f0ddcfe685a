// One atomic addition for each term: slow, and the least accurate order there is.
__global__ void squared_error(const float* predictions, const float* targets, float* mse, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    float error = predictions[i] - targets[i];
    atomicAdd(mse, error * error / N);
}

extern "C" void solve(const float* predictions, const float* targets, float* mse, int N) {
    squared_error<<<(N + 255) / 256, 256>>>(predictions, targets, mse, N);
}
