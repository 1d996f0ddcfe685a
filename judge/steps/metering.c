#include "judge/steps/metering.h"

#include <unistd.h>

bool metering_start(struct judging *judging, struct meter_settings settings, int *fd,
                    struct error *err)
{
    struct control_request request = {.call = CONTROL_METER, .meter = settings};
    return service_ask(judging->executor, &request, -1, NULL, fd, err);
}

bool metering_read(int fd, struct workload *workload, struct error *err)
{
    return pread(fd, workload, sizeof *workload, 0) == sizeof *workload ||
           error_set(err, ERROR_SYSTEM, "the meter's counts cannot be read");
}
