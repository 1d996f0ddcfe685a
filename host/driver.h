// Whether the host has NVIDIA's driver, and where its libraries are.
#pragma once

#include "base/error.h"

#define NVML_LIBRARY "libnvidia-ml.so.1"

// Whether the kernel has the driver loaded, or Windows lends one to WSL2.
bool driver_is_present(void);
// WSL2 reaches any maker's GPU through Windows's driver, which can do less than Linux's.
bool driver_is_windows(void);
// The folder that really holds the driver's libraries, which the caller frees.
MUST_USE bool driver_find_folder(char **folder, struct error *err);
