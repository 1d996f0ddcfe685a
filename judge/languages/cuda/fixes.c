#include "judge/languages/cuda/fixes.h"

#include <string.h>

#include "base/attributes.h"
#include "base/text.h"

#define NAME(identifier) "\"" #identifier "\""
#define MEMBER(identifier) "\"cudaDeviceProp\" has no member " NAME(identifier)
#define WITH_MASK(call) "Use " call ". Its first argument names the lanes that take part."
#define ATTRIBUTE(name) "Use cudaDeviceGetAttribute(&value, cudaDevAttr" #name ", device)."
#define TEXTURES                                                                                   \
    "Texture references are gone. Read through a `const T* __restrict__` parameter or __ldg, "     \
    "which use the same cache."
#define CUTLASS                                                                                    \
    "This judge lacks that CUTLASS header. Its operator can provide them, by setting "             \
    "WARPJUDGE_CUTLASS to a folder of CUTLASS."
#define KERNEL "Only a kernel can be launched. Declare the function `__global__ void`."
#define INCLUDE(header) "Add #include <" header ">."

// The first row whose text the message holds counts.
static const struct {
    const char *mention;
    const char *fix;
} fixes[] = {
    {NAME(__shfl), WITH_MASK("__shfl_sync(0xffffffff, value, lane)")},
    {NAME(__shfl_down), WITH_MASK("__shfl_down_sync(0xffffffff, value, delta)")},
    {NAME(__shfl_up), WITH_MASK("__shfl_up_sync(0xffffffff, value, delta)")},
    {NAME(__shfl_xor), WITH_MASK("__shfl_xor_sync(0xffffffff, value, lane_mask)")},
    {NAME(__any), WITH_MASK("__any_sync(0xffffffff, predicate)")},
    {NAME(__all), WITH_MASK("__all_sync(0xffffffff, predicate)")},
    {NAME(__ballot), WITH_MASK("__ballot_sync(0xffffffff, predicate)")},

    {"texture is not a template", TEXTURES},
    {"identifier " NAME(texture), TEXTURES},
    {"\"cudaBindTexture", TEXTURES},
    {NAME(cudaUnbindTexture), TEXTURES},

    {"from \"int\" to " NAME(cudaMemLocation),
     "CUDA 13 takes a location in place of a device number: cudaMemPrefetchAsync(pointer, bytes, "
     "{cudaMemLocationTypeDevice, device}, 0, stream), and likewise cudaMemAdvise."},
    {MEMBER(clockRate), ATTRIBUTE(ClockRate)},
    {MEMBER(memoryClockRate), ATTRIBUTE(MemoryClockRate)},
    {MEMBER(computeMode), ATTRIBUTE(ComputeMode)},
    {MEMBER(kernelExecTimeoutEnabled), ATTRIBUTE(KernelExecTimeout)},
    {MEMBER(deviceOverlap), "Use asyncEngineCount > 0."},
    {NAME(cudaThreadSynchronize), "Use cudaDeviceSynchronize()."},
    {NAME(cudaThreadExit), "Remove the call: the judge cleans up after your code."},
    {"function(" NAME(cudaDeviceSynchronize) ")",
     "A kernel cannot wait for the device. Use __syncthreads() within a block, or split the work "
     "into two kernels."},

    {"identifier " NAME(half), INCLUDE("cuda_fp16.h")},
    {"identifier " NAME(__half), INCLUDE("cuda_fp16.h")},
    {"identifier " NAME(__nv_bfloat16), INCLUDE("cuda_bf16.h")},
    {"identifier " NAME(FLT_MAX), INCLUDE("cfloat")},
    {"identifier " NAME(printf), INCLUDE("cstdio")},
    {"identifier \"uint", INCLUDE("cstdint")},

    {"a host function call cannot be configured", KERNEL},
    {"a __device__ function call cannot be configured", KERNEL},
    {"a __global__ function call must be configured",
     "Launch a kernel with its grid and block: kernel<<<blocks, threads>>>(arguments)."},
    {"expected a " NAME(;),
     "A semicolon is missing before this point, most often at the end of the line before."},

    {"extended character", "This line holds a character that only looks like a space, a quote or "
                           "a dash, as text copied from a page often does. Type it again."},
    {"uses too much shared data", "Use smaller __shared__ arrays. Past 48 KiB, declare them "
                                  "`extern __shared__` and raise the kernel's limit with "
                                  "cudaFuncSetAttribute."},
};

const char *fix_for_message(const char *message)
{
    if ((text_starts_with(message, "cutlass/") || text_starts_with(message, "cute/")) &&
        strstr(message, "No such file")) {
        return CUTLASS;
    }
    for (size_t i = 0; i < ARRAY_COUNT(fixes); i++) {
        if (strstr(message, fixes[i].mention)) {
            return fixes[i].fix;
        }
    }
    return NULL;
}
