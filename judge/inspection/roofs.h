// A GPU's peaks: measured when an inspection first needs them, and then kept in the cache folder.
#pragma once

#include "judge/inspection/peaks.h"
#include "judge/pipeline/state.h"

// May give up the trial's turn on the GPU and take another, and so decide that it is cancelled.
MUST_USE bool roofs_find(struct trial *trial, struct peaks *peaks, struct error *err);
