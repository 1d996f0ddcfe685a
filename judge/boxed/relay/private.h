// The runtime's entry points that its public header does not declare: those that nvcc's generated
// code calls (crt/host_runtime.h, crt/device_functions.h), and those that a problem's entry calls.
#pragma once

#include <cuda_runtime_api.h>

void **__cudaRegisterFatBinary(void *binary);
void __cudaRegisterFatBinaryEnd(void **handle);
void __cudaUnregisterFatBinary(void **handle);
void __cudaRegisterFunction(void **handle, const char *host, char *device, const char *name,
                            int thread_limit, uint3 *tid, uint3 *bid, dim3 *block, dim3 *grid,
                            int *warp_size);
void __cudaRegisterVar(void **handle, char *host, char *device, const char *name, int external,
                       size_t bytes, int constant, int global);
void __cudaRegisterManagedVar(void **handle, void **host, char *device, const char *name,
                              int external, size_t bytes, int constant, int global);
char __cudaInitModule(void **handle);
// For relocatable code. The name ends with the module's id, which judge/boxed/compiler/plan.c
// gives.
void __cudaRegisterLinkedBinary_warpjudge(void (*register_all)(void **), void *binary, void *id,
                                          void (*keep)(void *));

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, void *stream);
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, void *stream);
cudaError_t __cudaGetKernel(void **kernel, const void *host);
cudaError_t __cudaLaunchKernel(void *kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t stream);

// Public, but only from CUDA 12.5.
cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **funcPtr,
                                             unsigned int cudaVersion, unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *driverStatus);

// The parts of cudaDeviceProp that are not attributes. That struct differs between toolkits, so the
// entry fills it, being compiled with the submission.
cudaError_t warpjudge_device_identity(int device, char name[256], void *uuid, size_t *memory_bytes);
// The entry also stands in for the functions whose parameters differ.
cudaError_t warpjudge_prefetch(const void *memory);
cudaError_t warpjudge_graph_add_edges(cudaGraph_t graph, const cudaGraphNode_t *from,
                                      const cudaGraphNode_t *to, size_t count);
