// Follows every compiled file, ahead of its generated entry function. The file's macros are still
// in force here, so each name is prefixed or undefined first.

// The runtime functions whose types differ between toolkits. They are compiled here, by the toolkit
// in use, and the linker drops those that the file does not call.

extern "C" cudaError_t warpjudge_device_identity(int, char *, void *, size_t *);
extern "C" cudaError_t warpjudge_prefetch(const void *);
extern "C" cudaError_t warpjudge_graph_add_edges(cudaGraph_t, const cudaGraphNode_t *,
                                                 const cudaGraphNode_t *, size_t);

#undef warpSize
#undef maxThreadsPerBlock
#undef name

template <class warpjudge_a>
static void warpjudge_get(warpjudge_a &warpjudge_member, cudaDeviceAttr warpjudge_attribute)
{
    int warpjudge_held = 0;
    cudaDeviceGetAttribute(&warpjudge_held, warpjudge_attribute, 0);
    warpjudge_member = warpjudge_held;
}

#define WARPJUDGE_GET(member, attribute) warpjudge_get(warpjudge_to->member, cudaDevAttr##attribute)

extern "C" __attribute__((cold)) cudaError_t cudaGetDeviceProperties(cudaDeviceProp *warpjudge_to,
                                                                     int warpjudge_device)
{
    *warpjudge_to = cudaDeviceProp();
    WARPJUDGE_GET(major, ComputeCapabilityMajor);
    WARPJUDGE_GET(minor, ComputeCapabilityMinor);
    WARPJUDGE_GET(multiProcessorCount, MultiProcessorCount);
    WARPJUDGE_GET(warpSize, WarpSize);
    WARPJUDGE_GET(maxThreadsPerBlock, MaxThreadsPerBlock);
    WARPJUDGE_GET(maxThreadsDim[0], MaxBlockDimX);
    WARPJUDGE_GET(maxThreadsDim[1], MaxBlockDimY);
    WARPJUDGE_GET(maxThreadsDim[2], MaxBlockDimZ);
    WARPJUDGE_GET(maxGridSize[0], MaxGridDimX);
    WARPJUDGE_GET(maxGridSize[1], MaxGridDimY);
    WARPJUDGE_GET(maxGridSize[2], MaxGridDimZ);
    WARPJUDGE_GET(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor);
    WARPJUDGE_GET(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor);
    WARPJUDGE_GET(regsPerBlock, MaxRegistersPerBlock);
    WARPJUDGE_GET(regsPerMultiprocessor, MaxRegistersPerMultiprocessor);
    WARPJUDGE_GET(sharedMemPerBlock, MaxSharedMemoryPerBlock);
    WARPJUDGE_GET(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin);
    WARPJUDGE_GET(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor);
    WARPJUDGE_GET(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock);
    WARPJUDGE_GET(totalConstMem, TotalConstantMemory);
    WARPJUDGE_GET(memPitch, MaxPitch);
    WARPJUDGE_GET(textureAlignment, TextureAlignment);
    WARPJUDGE_GET(l2CacheSize, L2CacheSize);
    WARPJUDGE_GET(memoryBusWidth, GlobalMemoryBusWidth);
    WARPJUDGE_GET(ECCEnabled, EccEnabled);
    WARPJUDGE_GET(integrated, Integrated);
    WARPJUDGE_GET(pciBusID, PciBusId);
    WARPJUDGE_GET(pciDeviceID, PciDeviceId);
    WARPJUDGE_GET(pciDomainID, PciDomainId);
    WARPJUDGE_GET(concurrentKernels, ConcurrentKernels);
    WARPJUDGE_GET(asyncEngineCount, AsyncEngineCount);
    WARPJUDGE_GET(unifiedAddressing, UnifiedAddressing);
    WARPJUDGE_GET(canMapHostMemory, CanMapHostMemory);
    WARPJUDGE_GET(managedMemory, ManagedMemory);
    WARPJUDGE_GET(concurrentManagedAccess, ConcurrentManagedAccess);
    WARPJUDGE_GET(globalL1CacheSupported, GlobalL1CacheSupported);
    WARPJUDGE_GET(localL1CacheSupported, LocalL1CacheSupported);
    WARPJUDGE_GET(cooperativeLaunch, CooperativeLaunch);
    WARPJUDGE_GET(clusterLaunch, ClusterLaunch);
    WARPJUDGE_GET(memoryPoolsSupported, MemoryPoolsSupported);
#if CUDART_VERSION < 13000
    WARPJUDGE_GET(clockRate, ClockRate);
    WARPJUDGE_GET(memoryClockRate, MemoryClockRate);
    WARPJUDGE_GET(deviceOverlap, GpuOverlap);
#endif
    return warpjudge_device_identity(warpjudge_device, warpjudge_to->name, &warpjudge_to->uuid,
                                     &warpjudge_to->totalGlobalMem);
}

#if CUDART_VERSION < 13000
extern "C" cudaError_t cudaMemPrefetchAsync(const void *warpjudge_to, size_t, int, cudaStream_t)
#else
extern "C" cudaError_t cudaMemPrefetchAsync(const void *warpjudge_to, size_t, cudaMemLocation,
                                            unsigned, cudaStream_t)
#endif
{
    return warpjudge_prefetch(warpjudge_to);
}

#if CUDART_VERSION < 13000
extern "C" cudaError_t cudaMemAdvise(const void *warpjudge_to, size_t, cudaMemoryAdvise, int)
#else
extern "C" cudaError_t cudaMemAdvise(const void *warpjudge_to, size_t, cudaMemoryAdvise,
                                     cudaMemLocation)
#endif
{
    return warpjudge_prefetch(warpjudge_to);
}

extern "C" cudaError_t cudaGraphAddDependencies(cudaGraph_t warpjudge_graph,
                                                const cudaGraphNode_t *warpjudge_from,
                                                const cudaGraphNode_t *warpjudge_to,
#if CUDART_VERSION >= 13000
                                                const cudaGraphEdgeData *,
#endif
                                                size_t warpjudge_count)
{
    return warpjudge_graph_add_edges(warpjudge_graph, warpjudge_from, warpjudge_to,
                                     warpjudge_count);
}

// The headers define a device function of this name.
cudaError_t warpjudge_version(int *) __asm__("cudaRuntimeGetVersion");
cudaError_t warpjudge_version(int *warpjudge_to)
{
    *warpjudge_to = CUDART_VERSION;
    return cudaSuccess;
}
