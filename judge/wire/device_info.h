// What a device is, as plain data that can cross between processes.
#pragma once

#include <driver_types.h>
#include <stdbool.h>
#include <stdint.h>

#define DEVICE_ATTRIBUTE_COUNT 160

struct device_info {
    char name[128];
    uint8_t uuid[16];
    bool emulated;
    int driver_version;
    uint64_t memory_bytes;
    int attributes[DEVICE_ATTRIBUTE_COUNT]; // by enum cudaDeviceAttr; 0 where unknown
};
