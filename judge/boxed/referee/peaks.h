// In the referee, where no submitted code runs: times the kernels of peaks.cu.
#pragma once

#include "judge/boxed/service/service.h"

// CONTROL_PEAKS.
control_handler peaks_measure;
