// Takes the value after an episode's last step from the start of the next episode.
__global__ void estimate(const float* rewards, const float* values, float* advantages, float gamma,
                         float lam, int B, int S) {
    int b = blockIdx.x * blockDim.x + threadIdx.x;
    if (b >= B) return;
    float advantage = 0, next = b + 1 < B ? values[(b + 1) * S] : 0;
    for (int i = b * S + S - 1; i >= b * S; i--) {
        advantage = rewards[i] + gamma * next - values[i] + gamma * lam * advantage;
        advantages[i] = advantage;
        next = values[i];
    }
}

extern "C" void solve(const float* rewards, const float* values, float* advantages, float gamma,
                      float lam, int B, int S) {
    estimate<<<(B + 31) / 32, 32>>>(rewards, values, advantages, gamma, lam, B, S);
}
