// The runtime's functions for the device. A submission sees exactly one.
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "judge/boxed/relay/private.h"
#include "judge/boxed/relay/relay.h"

static struct device_info info;
static unsigned device_flags;
static enum cudaFuncCache cache_preference;

static void fetch_info(void)
{
    relay_send(
        (struct relay_request){.call = RELAY_DEVICE_INFO},
        &(struct relay_exchange){.answer_payload = &info, .answer_payload_bytes = sizeof info});
    // The program's own memory is in another process than the driver.
    info.attributes[cudaDevAttrCanUseHostPointerForRegisteredMem] = 0;
    info.attributes[cudaDevAttrPageableMemoryAccess] = 0;
    info.attributes[cudaDevAttrHostRegisterSupported] = 1;
}

const struct device_info *relay_device_info(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fetch_info);
    return &info;
}

static cudaError_t answer(int *place, int value)
{
    if (!place) {
        return relay_result(cudaErrorInvalidValue);
    }
    *place = value;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    return answer(count, 1);
}

cudaError_t cudaGetDevice(int *device)
{
    return answer(device, 0);
}

cudaError_t cudaSetDevice(int device)
{
    return relay_result(device == 0 ? cudaSuccess : cudaErrorInvalidDevice);
}

// They choose how a thread waits, and allow mapped memory, which is always allowed.
cudaError_t cudaSetDeviceFlags(unsigned int flags)
{
    unsigned waiting = flags & cudaDeviceScheduleMask;
    if (flags & ~(unsigned)cudaDeviceMask || waiting & (waiting - 1)) {
        return relay_result(cudaErrorInvalidValue);
    }
    if (flags & cudaDeviceSyncMemops) {
        return relay_refuse("cudaDeviceSyncMemops");
    }
    device_flags = flags;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned int *flags)
{
    return answer((int *)flags, (int)(device_flags | cudaDeviceMapHost));
}

cudaError_t cudaInitDevice(int device, unsigned int deviceFlags, unsigned int flags)
{
    return cudaSetDevice(device)
               ?: flags & cudaInitDeviceFlagsAreValid ? cudaSetDeviceFlags(deviceFlags)
                                                      : cudaSuccess;
}

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *prop)
{
    (void)prop;
    return answer(device, 0);
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccessPeer, int device, int peerDevice)
{
    return cudaSetDevice(device) ?: cudaSetDevice(peerDevice) ?: answer(canAccessPeer, false);
}

// No device is its own peer, and there is no other.
cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned int flags)
{
    (void)peerDevice, (void)flags;
    return relay_result(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceGetPCIBusId(char *pciBusId, int len, int device)
{
    const int *attributes = relay_device_info()->attributes;
    snprintf(pciBusId, len > 0 ? len : 0, "%04X:%02X:%02X.0", attributes[cudaDevAttrPciDomainId],
             attributes[cudaDevAttrPciBusId], attributes[cudaDevAttrPciDeviceId]);
    return cudaSetDevice(device);
}

enum cudaFuncCache relay_cache_preference(void)
{
    return cache_preference;
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache cacheConfig)
{
    if ((unsigned)cacheConfig > cudaFuncCachePreferEqual) {
        return relay_result(cudaErrorInvalidValue);
    }
    cache_preference = cacheConfig;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *pCacheConfig)
{
    return answer((int *)pCacheConfig, (int)cache_preference);
}

// Every GPU since Maxwell has banks of four bytes, and ignores this.
static cudaError_t check_bank_size(enum cudaSharedMemConfig config)
{
    return (unsigned)config > cudaSharedMemBankSizeEightByte ? cudaErrorInvalidValue : cudaSuccess;
}

cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config)
{
    return relay_result(check_bank_size(config));
}

cudaError_t cudaFuncSetSharedMemConfig(const void *func, enum cudaSharedMemConfig config)
{
    return relay_result(relay_kernel_find(func) ? check_bank_size(config)
                                                : cudaErrorInvalidDeviceFunction);
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *pConfig)
{
    return answer((int *)pConfig, cudaSharedMemBankSizeFourByte);
}

cudaError_t cudaDriverGetVersion(int *driverVersion)
{
    return answer(driverVersion, relay_device_info()->driver_version);
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device)
{
    if (attr < 1 || attr >= DEVICE_ATTRIBUTE_COUNT) {
        return relay_result(cudaErrorInvalidValue);
    }
    cudaError_t status = cudaSetDevice(device);
    return status ? status : answer(value, relay_device_info()->attributes[attr]);
}

cudaError_t warpjudge_device_identity(int device, char name[256], void *uuid, size_t *memory_bytes)
{
    snprintf(name, 256, "%s", relay_device_info()->name);
    memcpy(uuid, info.uuid, sizeof info.uuid);
    *memory_bytes = info.memory_bytes;
    return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetLimit(size_t *pValue, enum cudaLimit limit)
{
    struct relay_exchange exchange = {0};
    cudaError_t status =
        relay_send((struct relay_request){.call = RELAY_LIMIT_GET, .limit = {limit}}, &exchange);
    *pValue = exchange.answer.value;
    return status;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    return relay_send((struct relay_request){.call = RELAY_LIMIT_SET, .limit = {limit, value}},
                      NULL);
}

cudaError_t cudaDeviceSynchronize(void)
{
    return relay_send((struct relay_request){.call = RELAY_SYNCHRONIZE}, NULL);
}

// These only mark a stretch for a profiler, and a judge profiles the whole call.
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStart(void)
{
    return cudaSuccess;
}

cudaError_t cudaProfilerStop(void);
cudaError_t cudaProfilerStop(void)
{
    return cudaSuccess;
}

// Programs end with this to flush their work. Everything is freed when the call ends anyway.
cudaError_t cudaDeviceReset(void)
{
    cudaDeviceSynchronize();
    cudaGetLastError();
    return cudaSuccess;
}
