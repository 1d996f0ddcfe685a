#include "judge/boxed/device/cuda_driver.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

// Two levels, so that the header's renames to _v2 apply to the string too.
#define QUOTE(name) #name
#define DRIVER_SYMBOL(name) {QUOTE(name), offsetof(struct cuda_device, name)},

static const struct {
    const char *name;
    size_t offset;
} symbols[] = {DRIVER_FUNCTIONS(DRIVER_SYMBOL)};

bool cuda_driver_load(struct cuda_device *cuda, struct error *err)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library) {
        return error_set(err, ERROR_SYSTEM, "cannot load the NVIDIA driver's library: %s",
                         dlerror());
    }
    for (size_t i = 0; i < ARRAY_COUNT(symbols); i++) {
        void *function = dlsym(library, symbols[i].name);
        if (!function) {
            return error_set(err, ERROR_SYSTEM,
                             "the NVIDIA driver lacks %s; install version 550 or later",
                             symbols[i].name);
        }
        memcpy((char *)cuda + symbols[i].offset, &function, sizeof function);
    }
    return true;
}

static const struct {
    CUresult result;
    const char *words;
} faults[] = {
    {CUDA_ERROR_ILLEGAL_ADDRESS,
     "A kernel read or wrote memory outside every buffer (cudaErrorIllegalAddress). Check its "
     "indices, and that it was given no host pointer."},
    {CUDA_ERROR_MISALIGNED_ADDRESS,
     "A kernel used an address that is not a multiple of the access's size "
     "(cudaErrorMisalignedAddress). A float4 needs a multiple of 16 bytes."},
    {CUDA_ERROR_ASSERT, "An assert failed in a kernel (cudaErrorAssert)."},
    {CUDA_ERROR_ILLEGAL_INSTRUCTION,
     "A kernel ran an illegal instruction (cudaErrorIllegalInstruction). Check the masks of "
     "*_sync calls, and any inline PTX."},
    {CUDA_ERROR_HARDWARE_STACK_ERROR,
     "A kernel overflowed its stack (cudaErrorHardwareStackError). Recurse less deeply."},
    {CUDA_ERROR_LAUNCH_FAILED, "A kernel trapped, or went outside its shared memory "
                               "(cudaErrorLaunchFailure)."},
};

bool cuda_check(struct device *device, CUresult result, const char *function)
{
    if (result == CUDA_SUCCESS) {
        return true;
    }
    // The driver and the runtime give a failure the same number.
    for (size_t i = 0; i < ARRAY_COUNT(faults); i++) {
        if (faults[i].result == result) {
            device_fail(device, (cudaError_t)result, "%s", faults[i].words);
        }
    }
    const char *name = NULL;
    const char *words = NULL;
    cuda_of(device)->cuGetErrorName(result, &name);
    cuda_of(device)->cuGetErrorString(result, &words);
    device_fail(device, (cudaError_t)result, "The driver's %s failed: %s (%s).", function,
                words ? words : "unknown error", name ? name : "no name");
    return false;
}
