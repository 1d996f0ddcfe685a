#include "judge/languages/triton/orders.h"

#include <stdio.h>
#include <string.h>

#include "base/address_space.h"
#include "catalogue/triton_starter.h"

// The last before Hopper, for which Triton emits wgmma and TMA, which the emulator lacks.
#define EMULATED_CAPABILITY 89

int triton_capability(const struct device_info *device)
{
    return device->emulated ? EMULATED_CAPABILITY
                            : 10 * device->attributes[cudaDevAttrComputeCapabilityMajor] +
                                  device->attributes[cudaDevAttrComputeCapabilityMinor];
}

// By the names of torch.cuda.get_device_properties.
static const struct {
    const char *name;
    enum cudaDeviceAttr attribute;
} properties[] = {
    {"multi_processor_count", cudaDevAttrMultiProcessorCount},
    {"warp_size", cudaDevAttrWarpSize},
    {"L2_cache_size", cudaDevAttrL2CacheSize},
    {"max_threads_per_block", cudaDevAttrMaxThreadsPerBlock},
    {"max_threads_per_multi_processor", cudaDevAttrMaxThreadsPerMultiProcessor},
    {"regs_per_multiprocessor", cudaDevAttrMaxRegistersPerMultiprocessor},
    {"shared_memory_per_block", cudaDevAttrMaxSharedMemoryPerBlock},
    {"shared_memory_per_block_optin", cudaDevAttrMaxSharedMemoryPerBlockOptin},
    {"shared_memory_per_multiprocessor", cudaDevAttrMaxSharedMemoryPerMultiprocessor},
};

cJSON *orders_for_job(const struct device_info *device, const struct toolchain *toolchain)
{
    cJSON *job = cJSON_CreateObject();
    json_add_integer(job, "capability", triton_capability(device));
    // Major and minor.
    const char *patch = strrchr(toolchain->version, '.');
    json_add_bytes(job, "toolkit", toolchain->version, (size_t)(patch - toolchain->version));
    cJSON *described = cJSON_AddObjectToObject(job, "device");
    json_add_text(described, "name", device->name);
    json_add_integer(described, "total_memory", (int64_t)device->memory_bytes);
    for (size_t i = 0; i < ARRAY_COUNT(properties); i++) {
        json_add_integer(described, properties[i].name,
                         device->attributes[properties[i].attribute]);
    }
    return job;
}

cJSON *orders_for_call(const struct problem *problem, const struct instance *instance,
                       const union call_value *values, bool tunes, const cJSON *choices)
{
    cJSON *call = cJSON_CreateObject();
    cJSON_AddBoolToObject(call, "tunes", tunes);
    json_merge(cJSON_AddObjectToObject(call, "choices"), choices);
    cJSON *arguments = cJSON_AddArrayToObject(call, "arguments");
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        const struct instance_argument *drawn = &instance->arguments[i];
        cJSON *item = json_append_object(arguments);
        json_add_text(item, "name", argument->name);
        if (!argument_is_array(argument)) {
            bool integer = element_describe(argument->type)->integer;
            // As text, which keeps every bit, and an infinity.
            char number[32];
            snprintf(number, sizeof number, integer ? "%.0f" : "%.17g", drawn->value);
            json_add_text(item, integer ? "integer" : "real", number);
            continue;
        }
        json_add_text(item, "dtype", triton_dtype_name(argument->type));
        json_add_integer(item, "address",
                         (int64_t)(values ? values[i].address : STAGING_BASE + i * 16 * GIB));
        cJSON *shape = cJSON_AddArrayToObject(item, "shape");
        for (size_t d = 0; d < drawn->dimensions; d++) {
            cJSON_AddItemToArray(shape, cJSON_CreateNumber((double)drawn->shape[d]));
        }
    }
    return call;
}
