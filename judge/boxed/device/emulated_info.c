#include <driver_types.h>

#include "emulator/emulator.h"
#include "judge/boxed/device/device.h"

// The limits of compute capability 9.0. Clocks and widths are there only so that programs which
// divide by them can run.
const struct device_info emulator_info = {
    .name = "emulator",
    .emulated = true,
    .driver_version = 13000,
    .memory_bytes = 1 * GIB,
    .attributes =
        {
            [cudaDevAttrComputeCapabilityMajor] = 9,
            [cudaDevAttrMultiProcessorCount] = EMULATOR_MULTIPROCESSORS,
            [cudaDevAttrWarpSize] = 32,
            [cudaDevAttrMaxThreadsPerBlock] = 1024,
            [cudaDevAttrMaxBlockDimX] = 1024,
            [cudaDevAttrMaxBlockDimY] = 1024,
            [cudaDevAttrMaxBlockDimZ] = 64,
            [cudaDevAttrMaxGridDimX] = 2147483647,
            [cudaDevAttrMaxGridDimY] = 65535,
            [cudaDevAttrMaxGridDimZ] = 65535,
            [cudaDevAttrMaxThreadsPerMultiProcessor] = 2048,
            [cudaDevAttrMaxBlocksPerMultiprocessor] = 32,
            [cudaDevAttrMaxRegistersPerBlock] = 65536,
            [cudaDevAttrMaxRegistersPerMultiprocessor] = 65536,
            [cudaDevAttrMaxSharedMemoryPerBlock] = 48 * KIB,
            [cudaDevAttrMaxSharedMemoryPerBlockOptin] = 227 * KIB,
            [cudaDevAttrMaxSharedMemoryPerMultiprocessor] = 228 * KIB,
            [cudaDevAttrReservedSharedMemoryPerBlock] = 1 * KIB,
            [cudaDevAttrTotalConstantMemory] = 64 * KIB,
            [cudaDevAttrMaxPitch] = 2147483647,
            [cudaDevAttrTextureAlignment] = 512,
            [cudaDevAttrTexturePitchAlignment] = 32,
            [cudaDevAttrL2CacheSize] = 1 * MIB,
            [cudaDevAttrClockRate] = 1000000,
            [cudaDevAttrMemoryClockRate] = 1000000,
            [cudaDevAttrGlobalMemoryBusWidth] = 64,
            [cudaDevAttrAsyncEngineCount] = 1,
            [cudaDevAttrUnifiedAddressing] = 1,
            [cudaDevAttrCanMapHostMemory] = 1,
            [cudaDevAttrManagedMemory] = 1,
            [cudaDevAttrConcurrentManagedAccess] = 1,
            [cudaDevAttrCooperativeLaunch] = 1,
            [cudaDevAttrMemoryPoolsSupported] = 1,
        },
};
