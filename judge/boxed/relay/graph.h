// What stream capture and graphs lend each other. All of it lasts until the call of solve ends.
#pragma once

#include <cuda_runtime_api.h>

struct capture;

// runtime_capture.c
// Captures one launch, with a copy of its arguments, even while a stream is being captured.
cudaError_t capture_launch(const struct cudaKernelNodeParams *launch, struct capture **capture);
cudaError_t capture_replay(const struct capture *capture, cudaStream_t stream);
size_t capture_count_nodes(const struct capture *capture);

// runtime_graph.c
cudaGraph_t graph_of_capture(struct capture *capture);
