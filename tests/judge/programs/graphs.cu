// Builds graphs node by node, launches them, and changes a kernel's arguments between launches.
__global__ void add(int *values, int amount)
{
    values[threadIdx.x] += amount;
}

__global__ void twice(int *values)
{
    values[threadIdx.x] *= 2;
}

static int results[8], seen;

static void CUDART_CB look(void *index)
{
    seen = results[*(int *)index];
}

static cudaError_t add_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to)
{
#if CUDART_VERSION >= 13000
    return cudaGraphAddDependencies(graph, &from, &to, nullptr, 1);
#else
    return cudaGraphAddDependencies(graph, &from, &to, 1);
#endif
}

int main()
{
    int *values, amount = 5, last = 7;
    cudaStream_t stream;
    cudaGraph_t graph, child;
    cudaGraphExec_t executable;
    cudaGraphNode_t fill, adding, doubling, join, copy, host, nodes[8];
    OK(cudaMalloc(&values, sizeof results));
    OK(cudaStreamCreate(&stream));

    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    twice<<<1, 8, 0, stream>>>(values);
    OK(cudaStreamEndCapture(stream, &child));

    // The fill is added after the kernel that needs it.
    void *arguments[] = {&values, &amount};
    cudaKernelNodeParams launch = {(void *)add, dim3(1), dim3(8), 0, arguments};
    cudaMemsetParams filling = {values, 0, 0x01020300, 4, 8, 1};
    cudaHostNodeParams call = {look, &last};
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphAddKernelNode(&adding, graph, nullptr, 0, &launch));
    OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &filling));
    OK(add_edge(graph, fill, adding));
    OK(cudaGraphAddChildGraphNode(&doubling, graph, &adding, 1, child));
    cudaGraphNode_t both[] = {fill, doubling};
    OK(cudaGraphAddEmptyNode(&join, graph, both, 2));
    OK(cudaGraphAddMemcpyNode1D(&copy, graph, &join, 1, results, values, sizeof results,
                                cudaMemcpyDeviceToHost));
    OK(cudaGraphAddHostNode(&host, graph, &copy, 1, &call));

    size_t count = 8;
    cudaGraphNodeType type;
    OK(cudaGraphGetNodes(graph, nodes, &count));
    EXPECT(count, 6);
    OK(cudaGraphNodeGetType(fill, &type));
    EXPECT(type, cudaGraphNodeTypeMemset);

    // A node keeps the arguments that it was given.
    amount = 1;
    OK(cudaGraphInstantiate(&executable, graph, 0));
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaStreamSynchronize(stream));
    EXPECT(results[0], 2 * 0x01020305);
    EXPECT(seen, 2 * 0x01020305);

    OK(cudaGraphExecKernelNodeSetParams(executable, adding, &launch));
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaStreamSynchronize(stream));
    EXPECT(seen, 2 * 0x01020301);

    // A change to the graph reaches the executable only by an update.
    cudaGraphExecUpdateResultInfo update;
    amount = 9;
    OK(cudaGraphKernelNodeSetParams(adding, &launch));
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaStreamSynchronize(stream));
    EXPECT(seen, 2 * 0x01020301);
    OK(cudaGraphExecUpdate(executable, graph, &update));
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaStreamSynchronize(stream));
    EXPECT(seen, 2 * 0x01020309);

    filling.elementSize = 3;
    FAILS(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &filling), cudaErrorInvalidValue);
    FAILS(cudaGraphAddEmptyNode(&join, child, &host, 1), cudaErrorInvalidValue);
    OK(add_edge(graph, host, adding));
    FAILS(cudaGraphInstantiate(&executable, graph, 0), cudaErrorInvalidValue);
    return summary();
}
