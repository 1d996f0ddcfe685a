// The files of the safetensors library. Failures are ERROR_INVALID, and give the cause.
#pragma once

#include "base/json.h"
#include "catalogue/saved/tensor.h"

struct safetensors {
    cJSON *header; // with a member for each tensor
    const char *data;
    size_t bytes;
};

// Points into `data`. The caller frees *file, even after a failure.
MUST_USE bool safetensors_open(const char *data, size_t bytes, struct safetensors *file,
                               struct error *err);
void safetensors_free(struct safetensors *file);
#define AUTO_SAFETENSORS CLEANUP(safetensors_free)

// `member` is one of the header's.
MUST_USE bool safetensors_read(const struct safetensors *file, const cJSON *member,
                               struct tensor *tensor, struct error *err);
