// The .npy files of numpy.save, in versions 1 to 3.
#pragma once

#include "catalogue/saved/tensor.h"

// Fails with ERROR_INVALID, giving the cause.
MUST_USE bool npy_parse(const char *data, size_t bytes, struct tensor *tensor, struct error *err);
