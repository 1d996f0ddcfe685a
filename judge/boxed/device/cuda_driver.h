// The CUDA driver's functions, loaded at run time. Private to the cuda back end.
#pragma once

#include <cuda.h>

#include "judge/boxed/device/device.h"

// CUDA 13's header renames this to a version that the drivers for 12.4 lack.
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *pMilliseconds, CUevent hStart, CUevent hEnd);

// CUDA 12's header does not rename this, and the first version gives all MIG slices one UUID.
#undef cuDeviceGetUuid
#define cuDeviceGetUuid cuDeviceGetUuid_v2

// clang-format off
#define DRIVER_FUNCTIONS(X) \
    X(cuInit) X(cuDriverGetVersion) X(cuGetErrorName) X(cuGetErrorString) \
    X(cuDeviceGet) X(cuDeviceGetName) X(cuDeviceGetUuid) X(cuDeviceGetAttribute) \
    X(cuDeviceTotalMem) X(cuDevicePrimaryCtxRetain) X(cuCtxSetCurrent) X(cuCtxSynchronize) \
    X(cuMemAddressReserve) X(cuMemCreate) X(cuMemRelease) X(cuMemMap) X(cuMemUnmap) \
    X(cuMemSetAccess) X(cuMemExportToShareableHandle) X(cuMemImportFromShareableHandle) \
    X(cuMemAlloc) X(cuMemFree) X(cuMemHostRegister) X(cuMemHostUnregister) \
    X(cuMemcpyAsync) X(cuMemsetD8Async) X(cuMemsetD32Async) \
    X(cuMemcpy2DAsync) X(cuMemsetD2D8Async) \
    X(cuModuleLoadData) X(cuModuleUnload) X(cuModuleGetFunction) X(cuModuleGetGlobal) \
    X(cuFuncLoad) X(cuFuncGetParamInfo) X(cuFuncGetAttribute) X(cuFuncSetAttribute) \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor) X(cuLaunchKernelEx) \
    X(cuOccupancyMaxActiveClusters) X(cuOccupancyMaxPotentialClusterSize) \
    X(cuStreamCreateWithPriority) X(cuStreamQuery) X(cuStreamSynchronize) X(cuStreamWaitEvent) \
    X(cuStreamWaitValue32) X(cuCtxSetLimit) \
    X(cuTexObjectCreate) X(cuTexObjectDestroy) X(cuTensorMapEncodeTiled) \
    X(cuEventCreate) X(cuEventRecord) X(cuEventQuery) X(cuEventSynchronize) X(cuEventElapsedTime)
// clang-format on

#define DRIVER_MEMBER(name) __typeof__(name) *(name);
struct cuda_device {
    struct device base;
    CUdevice ordinal;
    struct cuda_blas *blas; // once it is opened
    DRIVER_FUNCTIONS(DRIVER_MEMBER)
};

static inline struct cuda_device *cuda_of(struct device *device)
{
    return (struct cuda_device *)device;
}

MUST_USE bool cuda_driver_load(struct cuda_device *cuda, struct error *err);
// Makes a failure sticky, in words that say what to look for. Returns whether there was none.
bool cuda_check(struct device *device, CUresult result, const char *function);
#define CUDA_CALL(device, function, ...)                                                           \
    cuda_check(device, cuda_of(device)->function(__VA_ARGS__), #function)

// The operations in cuda_module.c.
bool cuda_module_load(struct device *device, const void *code, size_t bytes,
                      struct device_module **module, struct error *err);
void cuda_module_reset(struct device *device, struct device_module *module);
void cuda_module_free(struct device *device, struct device_module *module);
bool cuda_variable_find(struct device *device, struct device_module *module, const char *name,
                        uint64_t *address, size_t *bytes);
bool cuda_kernel_find(struct device *device, struct device_module *module, const char *name,
                      struct device_kernel *kernel);

// The operations in cuda_views.c.
cudaError_t cuda_texture_new(struct device *device, const struct texture_view *view,
                             uint64_t *texture);
void cuda_texture_free(struct device *device, uint64_t texture);
cudaError_t cuda_tensor_map_encode(struct device *device, const struct tensor_view *view,
                                   void *map);

// The operations in cuda_blas.c.
bool cuda_blas_open(struct device *device, int version[3], struct error *err);
void cuda_blas_call(struct device *device, const struct blas_call *call,
                    struct device_stream *stream);
