// One thread for each body, which sums the pull of all of them.
__global__ void pull(const float4* bodies, float3* accelerations, int N, float softening) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    float4 self = bodies[i];
    float3 sum = make_float3(0, 0, 0);
    for (int j = 0; j < N; j++) {
        float4 other = bodies[j];
        float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
        float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening * softening);
        float scale = other.w * inverse * inverse * inverse;
        sum.x += scale * dx;
        sum.y += scale * dy;
        sum.z += scale * dz;
    }
    accelerations[i] = sum;
}

extern "C" void solve(const float* bodies, float* accelerations, int N, float softening) {
    pull<<<(N + 127) / 128, 128>>>((const float4*)bodies, (float3*)accelerations, N, softening);
}
