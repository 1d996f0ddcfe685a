// The runtime's functions that register the program's own memory. Copies reach it as they do any
// pageable memory, so registering only keeps accounts. Kernels cannot: it is in another process.
#include <cuda_runtime_api.h>
#include <pthread.h>

#include "base/address_space.h"
#include "base/memory.h"
#include "judge/boxed/relay/relay.h"

struct registration {
    uintptr_t address;
    size_t bytes;
};

static struct registration *registrations;
static size_t registration_count;
static pthread_mutex_t accounts = PTHREAD_MUTEX_INITIALIZER;

// The first that overlaps these bytes. The caller holds the lock.
static struct registration *find(const void *memory, size_t bytes)
{
    uintptr_t address = (uintptr_t)memory;
    for (size_t i = 0; i < registration_count; i++) {
        struct registration *other = &registrations[i];
        if (address - other->address < other->bytes || other->address - address < bytes) {
            return other;
        }
    }
    return NULL;
}

bool relay_is_registered(const void *pointer)
{
    pthread_mutex_lock(&accounts);
    bool found = find(pointer, 1);
    pthread_mutex_unlock(&accounts);
    return found;
}

cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned int flags)
{
    if (!ptr || !size || relay_is_on_device(ptr) || flags >= 2 * cudaHostRegisterReadOnly) {
        return relay_result(cudaErrorInvalidValue);
    }
    pthread_mutex_lock(&accounts);
    bool taken = find(ptr, size);
    if (!taken) {
        registrations = memory_resize(registrations, registration_count + 1, sizeof *registrations);
        registrations[registration_count++] = (struct registration){(uintptr_t)ptr, size};
    }
    pthread_mutex_unlock(&accounts);
    return relay_result(taken ? cudaErrorHostMemoryAlreadyRegistered : cudaSuccess);
}

cudaError_t cudaHostUnregister(void *ptr)
{
    pthread_mutex_lock(&accounts);
    struct registration *found = find(ptr, 1);
    cudaError_t status = found ? cudaErrorInvalidValue : cudaErrorHostMemoryNotRegistered;
    if (found && found->address == (uintptr_t)ptr) {
        *found = registrations[--registration_count];
        status = cudaSuccess;
    }
    pthread_mutex_unlock(&accounts);
    return relay_result(status);
}

cudaError_t cudaHostGetDevicePointer(void **pDevice, void *pHost, unsigned int flags)
{
    if (relay_is_registered(pHost)) {
        return relay_refuse("device pointers to memory from cudaHostRegister; use cudaHostAlloc");
    }
    *pDevice = pHost;
    bool pinned = address_is_host_shared((uintptr_t)pHost);
    return relay_result(pinned && !flags ? cudaSuccess : cudaErrorInvalidValue);
}
