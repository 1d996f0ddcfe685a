// One thread for each body, which sums the pull of all of them, a group of 256 at a time.
__global__ void pull(const float4* bodies, float3* accelerations, int N, float softening) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    float4 self = bodies[i];
    float3 total = make_float3(0, 0, 0);
    for (int first = 0; first < N; first += 256) {
        // Small terms lose less when added to a small sum.
        float3 sum = make_float3(0, 0, 0);
        for (int j = first; j < min(first + 256, N); j++) {
            float4 other = bodies[j];
            float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening * softening);
            float scale = other.w * inverse * inverse * inverse;
            sum.x += scale * dx;
            sum.y += scale * dy;
            sum.z += scale * dz;
        }
        total = make_float3(total.x + sum.x, total.y + sum.y, total.z + sum.z);
    }
    accelerations[i] = total;
}

extern "C" void solve(const float* bodies, float* accelerations, int N, float softening) {
    pull<<<(N + 127) / 128, 128>>>((const float4*)bodies, (float3*)accelerations, N, softening);
}
