// The judge's side of the emulator's meter.
#pragma once

#include "judge/slots/judging.h"

// Gives the executor's later calls a new meter. The caller closes *fd.
MUST_USE bool metering_start(struct judging *judging, struct meter_settings settings, int *fd,
                             struct error *err);
// What it has counted so far, even if the executor is gone.
MUST_USE bool metering_read(int fd, struct workload *workload, struct error *err);
