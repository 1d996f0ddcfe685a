// One thread for each particle.
struct Particle {
    float position[3], velocity[3], charge;
};

__global__ void split(const Particle* particles, float* position, float* velocity, float* charge,
                      int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    Particle p = particles[i];
    for (int k = 0; k < 3; k++) {
        position[k * N + i] = p.position[k];
        velocity[k * N + i] = p.velocity[k];
    }
    charge[i] = p.charge;
}

extern "C" void solve(const float* particles, float* position, float* velocity, float* charge,
                      int N) {
    split<<<(N + 255) / 256, 256>>>((const Particle*)particles, position, velocity, charge, N);
}
