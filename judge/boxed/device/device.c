#include "judge/boxed/device/device.h"

#include <stdarg.h>
#include <stdio.h>

void device_fail(struct device *device, cudaError_t status, const char *format, ...)
{
    if (device->status != cudaSuccess) {
        return;
    }
    device->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(device->failure, sizeof device->failure, format, arguments);
    va_end(arguments);
}

bool device_finish(struct device *device, struct error *err)
{
    DEVICE_CALL(device, synchronize);
    return device->status == cudaSuccess || error_set(err, ERROR_SYSTEM, "%s", device->failure);
}

bool kernel_info_add_parameter(struct kernel_info *info, size_t offset, size_t bytes)
{
    if (info->parameter_count == KERNEL_MAX_PARAMETERS || offset > KERNEL_MAX_PARAMETER_BYTES ||
        bytes > KERNEL_MAX_PARAMETER_BYTES - offset) {
        return false;
    }
    info->parameters[info->parameter_count++] = (struct kernel_parameter){offset, bytes};
    if (offset + bytes > info->parameter_bytes) {
        info->parameter_bytes = offset + bytes;
    }
    return true;
}
