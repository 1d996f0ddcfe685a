// A GPU's peaks: measured when an inspection first needs them, and then kept in the cache folder.
#pragma once

#include "judge/slots/judging.h"
#include "judge/wire/peaks.h"

// May give up the job's turn on the GPU and take another, and so decide that it is cancelled.
MUST_USE bool peaks_find(struct judging *judging, struct peaks *peaks, struct error *err);
