// Counts an agent at a distance of exactly 5.
__global__ void step(const float4* agents, float4* next, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    float4 self = agents[i];
    float vx = 0, vy = 0;
    int count = 0;
    for (int j = 0; j < N; j++) {
        float4 other = agents[j];
        float dx = other.x - self.x, dy = other.y - self.y;
        if (j != i && dx * dx + dy * dy <= 25) {
            vx += other.z;
            vy += other.w;
            count++;
        }
    }
    if (count) {
        self.z += 0.05f * (vx / count - self.z);
        self.w += 0.05f * (vy / count - self.w);
    }
    next[i] = make_float4(self.x + self.z, self.y + self.w, self.z, self.w);
}

extern "C" void solve(const float* agents, float* agents_next, int N) {
    step<<<(N + 127) / 128, 128>>>((const float4*)agents, (float4*)agents_next, N);
}
