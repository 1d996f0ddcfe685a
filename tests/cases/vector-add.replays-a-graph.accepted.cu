// Captures its work, on two streams, and launches the graph.
__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    cudaStream_t origin, branch;
    cudaEvent_t fork, join;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamCreate(&origin);
    cudaStreamCreateWithPriority(&branch, cudaStreamNonBlocking, -1);
    cudaEventCreate(&fork);
    cudaEventCreate(&join);
    int half = N / 2, blocks = half / 256 + 1;
    cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal);
    cudaEventRecord(fork, origin);
    cudaStreamWaitEvent(branch, fork);
    add<<<blocks, 256, 0, origin>>>(A, B, C, half);
    add<<<blocks, 256, 0, branch>>>(A + half, B + half, C + half, N - half);
    cudaEventRecord(join, branch);
    cudaStreamWaitEvent(origin, join);
    cudaStreamEndCapture(origin, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, origin);
}
