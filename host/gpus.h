// Which GPUs the host has, from NVML. Each slice of a GPU in MIG mode counts as one.
#pragma once

#include "base/words.h"
#include "host/releases.h"

// One of NVML's functions; NULL where it lacks that, or does not start.
void *nvml_function(const char *name);

// Adds a name for each, as CUDA_VISIBLE_DEVICES would take it.
void gpus_list_installed(struct words *names);
// Adds those of `installed` that a value of CUDA_VISIBLE_DEVICES, or NULL, leaves in view.
void gpus_list_visible(const char *setting, const struct words *installed, struct words *names);
// Counts the GPUs in view, and narrows CUDA_VISIBLE_DEVICES to one of them. Not thread-safe.
MUST_USE bool gpus_choose(int index, int *count, struct error *err);

// The chosen GPU among all of the host's, in view or not.
struct gpu_place {
    int index;
    int count;
};
struct gpu_place gpus_find_place(void);

// The driver and every GPU, for choosing a toolkit before any judge has started.
struct target gpus_survey(void);
