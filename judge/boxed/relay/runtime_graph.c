// Graphs. Launching one issues its nodes on the stream, one after another. Among the orders that
// its edges allow, later nodes go first, so that a missing edge gives a wrong answer every time.
#include <stdlib.h>

#include "base/list.h"
#include "judge/boxed/relay/graph.h"
#include "judge/boxed/relay/private.h"
#include "judge/boxed/relay/relay.h"

struct work {
    enum cudaGraphNodeType type;
    union {
        struct capture *capture; // a kernel, or all that a stream captured
        struct cudaMemcpy3DParms copy;
        struct cudaMemsetParams fill;
        struct cudaHostNodeParams host;
        cudaGraphExec_t child;
    };
    cudaGraphNode_t node;
};

struct CUgraphNode_st {
    struct work work;
    cudaGraph_t graph;
    LIST(cudaGraphNode_t) dependents;
    size_t dependencies;
    size_t awaited; // of those, while the graph is being ordered
};

struct CUgraph_st {
    LIST(cudaGraphNode_t) nodes;
    struct capture *capture; // that of its first node, if a stream's capture made it
};

struct CUgraphExec_st {
    LIST(struct work) order;
};

static cudaError_t require(bool valid)
{
    return relay_result(valid ? cudaSuccess : cudaErrorInvalidValue);
}

static bool belongs(cudaGraphNode_t node, cudaGraph_t graph)
{
    return node && node->graph == graph;
}

static void add_edge(cudaGraphNode_t from, cudaGraphNode_t to)
{
    LIST_ADD(from->dependents, to);
    to->dependencies++;
}

static cudaError_t add_node(cudaGraphNode_t *added, cudaGraph_t graph,
                            const cudaGraphNode_t *dependencies, size_t count, struct work work)
{
    bool valid = added && graph && (dependencies || !count);
    for (size_t i = 0; valid && i < count; i++) {
        valid = belongs(dependencies[i], graph);
    }
    if (!valid) {
        return require(false);
    }
    work.node = memory_new(1, sizeof(struct CUgraphNode_st));
    *work.node = (struct CUgraphNode_st){.work = work, .graph = graph};
    for (size_t i = 0; i < count; i++) {
        add_edge(dependencies[i], work.node);
    }
    LIST_ADD(graph->nodes, work.node);
    *added = work.node; // only now, since it may be one of the dependencies
    return cudaSuccess;
}

cudaError_t cudaGraphCreate(cudaGraph_t *pGraph, unsigned int flags)
{
    if (!pGraph || flags) {
        return require(false);
    }
    *pGraph = memory_new(1, sizeof(struct CUgraph_st));
    return cudaSuccess;
}

cudaGraph_t graph_of_capture(struct capture *capture)
{
    cudaGraph_t graph = memory_new(1, sizeof *graph);
    cudaGraphNode_t node = NULL;
    add_node(&node, graph, NULL, 0,
             (struct work){.type = cudaGraphNodeTypeKernel, .capture = capture});
    graph->capture = capture;
    return graph;
}

static cudaError_t set_kernel(struct work *work, const struct cudaKernelNodeParams *launch)
{
    if (!launch || work->type != cudaGraphNodeTypeKernel) {
        return require(false);
    }
    if (launch->extra) {
        return relay_refuse("a kernel node's `extra`; use kernelParams");
    }
    struct capture *capture = NULL;
    cudaError_t status = capture_launch(launch, &capture);
    work->capture = status ? work->capture : capture;
    return status;
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t *pDependencies, size_t numDependencies,
                                   const struct cudaKernelNodeParams *pNodeParams)
{
    struct work work = {.type = cudaGraphNodeTypeKernel};
    return set_kernel(&work, pNodeParams)
               ?: add_node(pGraphNode, graph, pDependencies, numDependencies, work);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaKernelNodeParams *pNodeParams)
{
    return node ? set_kernel(&node->work, pNodeParams) : require(false);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *pNodeParams)
{
    for (size_t i = 0; hGraphExec && i < hGraphExec->order.count; i++) {
        if (hGraphExec->order.items[i].node == node) {
            return set_kernel(&hGraphExec->order.items[i], pNodeParams);
        }
    }
    return require(false);
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t *pDependencies, size_t numDependencies,
                                   const struct cudaMemcpy3DParms *pCopyParams)
{
    if (!pCopyParams) {
        return require(false);
    }
    struct work work = {.type = cudaGraphNodeTypeMemcpy, .copy = *pCopyParams};
    return add_node(pGraphNode, graph, pDependencies, numDependencies, work);
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                     const cudaGraphNode_t *pDependencies, size_t numDependencies,
                                     void *dst, const void *src, size_t count,
                                     enum cudaMemcpyKind kind)
{
    struct cudaMemcpy3DParms copy = {.srcPtr = {(void *)src, count, count, 1},
                                     .dstPtr = {dst, count, count, 1},
                                     .extent = {count, 1, 1},
                                     .kind = kind};
    return cudaGraphAddMemcpyNode(pGraphNode, graph, pDependencies, numDependencies, &copy);
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t *pDependencies, size_t numDependencies,
                                   const struct cudaMemsetParams *pMemsetParams)
{
    unsigned bytes = pMemsetParams ? pMemsetParams->elementSize : 0;
    if (bytes != 1 && bytes != 2 && bytes != 4) {
        return require(false);
    }
    struct work work = {.type = cudaGraphNodeTypeMemset, .fill = *pMemsetParams};
    return add_node(pGraphNode, graph, pDependencies, numDependencies, work);
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                 const cudaGraphNode_t *pDependencies, size_t numDependencies,
                                 const struct cudaHostNodeParams *pNodeParams)
{
    if (!pNodeParams || !pNodeParams->fn) {
        return require(false);
    }
    struct work work = {.type = cudaGraphNodeTypeHost, .host = *pNodeParams};
    return add_node(pGraphNode, graph, pDependencies, numDependencies, work);
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                  const cudaGraphNode_t *pDependencies, size_t numDependencies)
{
    return add_node(pGraphNode, graph, pDependencies, numDependencies,
                    (struct work){.type = cudaGraphNodeTypeEmpty});
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                       const cudaGraphNode_t *pDependencies, size_t numDependencies,
                                       cudaGraph_t childGraph)
{
    struct work work = {.type = cudaGraphNodeTypeGraph};
    return cudaGraphInstantiate(&work.child, childGraph, 0)
               ?: add_node(pGraphNode, graph, pDependencies, numDependencies, work);
}

cudaError_t warpjudge_graph_add_edges(cudaGraph_t graph, const cudaGraphNode_t *from,
                                      const cudaGraphNode_t *to, size_t count)
{
    bool valid = graph && ((from && to) || !count);
    for (size_t i = 0; valid && i < count; i++) {
        valid = belongs(from[i], graph) && belongs(to[i], graph) && from[i] != to[i];
    }
    for (size_t i = 0; valid && i < count; i++) {
        add_edge(from[i], to[i]);
    }
    return require(valid);
}

// Fails if the edges form a cycle.
static cudaError_t put_in_order(cudaGraph_t graph, cudaGraphExec_t executable)
{
    AUTO_FREE cudaGraphNode_t *ready = memory_new(graph->nodes.count, sizeof(cudaGraphNode_t));
    size_t count = 0;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        cudaGraphNode_t node = graph->nodes.items[i];
        node->awaited = node->dependencies;
        if (!node->awaited) {
            ready[count++] = node;
        }
    }
    struct CUgraphExec_st ordered = {0};
    while (count) {
        cudaGraphNode_t node = ready[--count];
        LIST_ADD(ordered.order, node->work);
        for (size_t i = 0; i < node->dependents.count; i++) {
            if (!--node->dependents.items[i]->awaited) {
                ready[count++] = node->dependents.items[i];
            }
        }
    }
    if (ordered.order.count < graph->nodes.count) {
        free(ordered.order.items);
        return require(false);
    }
    free(executable->order.items);
    *executable = ordered;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                 unsigned long long flags)
{
    if (flags & cudaGraphInstantiateFlagDeviceLaunch) {
        return relay_refuse("graphs launched from the device");
    }
    if (!pGraphExec || !graph) {
        return require(false);
    }
    *pGraphExec = memory_new(1, sizeof(struct CUgraphExec_st));
    return put_in_order(graph, *pGraphExec);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                          unsigned long long flags)
{
    return cudaGraphInstantiate(pGraphExec, graph, flags);
}

// Any graph may take another's place, whatever its shape.
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                                cudaGraphExecUpdateResultInfo *resultInfo)
{
    if (!hGraphExec || !hGraph || !resultInfo) {
        return require(false);
    }
    cudaError_t status = put_in_order(hGraph, hGraphExec);
    *resultInfo = (cudaGraphExecUpdateResultInfo){.result = status ? cudaGraphExecUpdateError
                                                                   : cudaGraphExecUpdateSuccess};
    return status;
}

// A fill repeats one byte, so an element whose bytes differ takes a fill for each.
static cudaError_t fill_elements(struct cudaMemsetParams fill, cudaStream_t stream)
{
    size_t bytes = fill.elementSize;
    size_t row_bytes = fill.width * bytes;
    uint32_t differences = fill.value ^ (uint8_t)fill.value * 0x01010101U;
    if (!(differences << (32 - 8 * bytes))) {
        return cudaMemset2DAsync(fill.dst, fill.height > 1 ? fill.pitch : row_bytes,
                                 (int)fill.value, row_bytes, fill.height, stream);
    }
    cudaError_t status = cudaSuccess;
    for (size_t i = 0; i < fill.height * bytes && !status; i++) {
        status = cudaMemset2DAsync((char *)fill.dst + i / bytes * fill.pitch + i % bytes, bytes,
                                   (int)(fill.value >> i % bytes * 8), 1, fill.width, stream);
    }
    return status;
}

// NOLINTNEXTLINE(misc-no-recursion): a child graph is a copy, so none holds itself
cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream)
{
    cudaError_t status = require(graphExec);
    for (size_t i = 0; graphExec && !status && i < graphExec->order.count; i++) {
        const struct work *work = &graphExec->order.items[i];
        switch (work->type) {
        case cudaGraphNodeTypeKernel:
            status = capture_replay(work->capture, stream);
            break;
        case cudaGraphNodeTypeMemcpy:
            status = cudaMemcpy3DAsync(&work->copy, stream);
            break;
        case cudaGraphNodeTypeMemset:
            status = fill_elements(work->fill, stream);
            break;
        case cudaGraphNodeTypeHost:
            status = cudaLaunchHostFunc(stream, work->host.fn, work->host.userData);
            break;
        case cudaGraphNodeTypeGraph:
            status = cudaGraphLaunch(work->child, stream);
            break;
        default:
            break;
        }
    }
    return status;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *numNodes)
{
    if (!graph || !numNodes) {
        return require(false);
    }
    if (nodes && graph->capture) {
        return relay_refuse("handles to a captured graph's nodes");
    }
    size_t count = graph->nodes.count;
    for (size_t i = 0; nodes && i < *numNodes; i++) {
        nodes[i] = i < count ? graph->nodes.items[i] : NULL;
    }
    if (!nodes || *numNodes > count) {
        *numNodes = graph->capture ? count - 1 + capture_count_nodes(graph->capture) : count;
    }
    return cudaSuccess;
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *pType)
{
    if (node && pType) {
        *pType = node->work.type;
    }
    return require(node && pType);
}

// A launch has nothing to prepare.
cudaError_t cudaGraphUpload(cudaGraphExec_t graphExec, cudaStream_t stream)
{
    (void)stream;
    return require(graphExec);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    return require(graph);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec)
{
    return require(graphExec);
}
