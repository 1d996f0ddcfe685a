// A stand-in for libcuda and NVML, enough for a judge to start on. It runs no kernel. A box gets
// none of the test's environment, so the host that it plays is in a file beside it, named `host`:
// lines such as "capability 86".
#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "judge/boxed/device/cuda_driver.h"

#define NVML_ERROR_NOT_FOUND 6
#define SLICES_PER_CARD 7

static int fact(const char *name, int usual)
{
    static char own_address;
    Dl_info self;
    char real[PATH_MAX];
    char line[PATH_MAX + 8];
    if (!dladdr(&own_address, &self) || !realpath(self.dli_fname, real)) {
        abort();
    }
    snprintf(line, sizeof line, "%s/host", dirname(real));
    FILE *file = fopen(line, "re");
    if (!file) {
        abort();
    }
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, name, strlen(name)) == 0) {
            usual = (int)strtol(line + strlen(name), NULL, 10);
        }
    }
    fclose(file);
    return usual;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

CUresult cuDriverGetVersion(int *version)
{
    *version = fact("cuda", 13000);
    return CUDA_SUCCESS;
}

// It shows which device the box was given.
CUresult cuDeviceGetName(char *name, int bytes, CUdevice device)
{
    (void)device;
    snprintf(name, bytes, "Stand-in GPU %s", getenv("CUDA_VISIBLE_DEVICES") ?: "0");
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    (void)device;
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
        *value = fact("capability", 86) / 10;
        break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
        *value = fact("capability", 86) % 10;
        break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE:
        *value = CU_COMPUTEMODE_DEFAULT;
        break;
    default:
        *value = (int)attribute != fact("lacks_attribute", 0);
    }
    return CUDA_SUCCESS;
}

CUresult cuMemAddressReserve(CUdeviceptr *reserved, size_t bytes, size_t alignment,
                             CUdeviceptr address, unsigned long long flags)
{
    (void)bytes, (void)alignment, (void)flags;
    *reserved = address;
    return CUDA_SUCCESS;
}

CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags)
{
    (void)stream, (void)address, (void)value, (void)flags;
    return fact("lacks_waits", 0) ? CUDA_ERROR_NOT_SUPPORTED : CUDA_SUCCESS;
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *bytes)
{
    (void)function;
    *offset = 0;
    *bytes = sizeof(void *);
    return index ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// A handle is 100 * (card + 1), plus (slice + 1) for a slice. Only the first card may be sliced.
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

int nvmlInit_v2(void)
{
    return 0;
}

int nvmlSystemGetCudaDriverVersion_v2(int *version)
{
    return (int)cuDriverGetVersion(version);
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = fact("cards", 1);
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, uintptr_t *card)
{
    *card = (uintptr_t)100 * (index + 1);
    return 0;
}

int nvmlDeviceGetName(uintptr_t card, char *name, unsigned bytes)
{
    snprintf(name, bytes, "Stand-in GPU %d", (int)(card / 100 - 1));
    return 0;
}

int nvmlDeviceGetCudaComputeCapability(uintptr_t card, int *major, int *minor)
{
    (void)card;
    *major = fact("capability", 86) / 10;
    *minor = fact("capability", 86) % 10;
    return 0;
}

int nvmlDeviceGetMigMode(uintptr_t card, unsigned *mode, unsigned *pending)
{
    *mode = *pending = card == 100 && fact("slice_mask", 0);
    return 0;
}

int nvmlDeviceGetMaxMigDeviceCount(uintptr_t card, unsigned *count)
{
    (void)card;
    *count = SLICES_PER_CARD;
    return 0;
}

int nvmlDeviceGetMigDeviceHandleByIndex(uintptr_t card, unsigned index, uintptr_t *slice)
{
    *slice = card + index + 1;
    return fact("slice_mask", 0) >> index & 1 ? 0 : NVML_ERROR_NOT_FOUND;
}

int nvmlDeviceGetUUID(uintptr_t device, char *uuid, unsigned bytes)
{
    snprintf(uuid, bytes, "%s-%d", device % 100 ? "MIG" : "GPU", (int)device);
    return 0;
}
