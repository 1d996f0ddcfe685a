#include "judge/boxed/executor/metering.h"

#include <sys/mman.h>

#include "base/file.h"

// The workload lies in memory that the judge shares, since a rehearsal may well end by losing us.
bool metering_begin(struct session *session, struct control_exchange *exchange, struct error *err)
{
    static struct workload *workload;
    BUG_UNLESS(session->device->info.emulated);
    if (!memfd_make("workload", sizeof *workload, &exchange->reply_fd, err)) {
        return false;
    }
    void *mapped = mmap(workload, sizeof *workload, PROT_READ | PROT_WRITE,
                        MAP_SHARED | (workload ? MAP_FIXED : 0), exchange->reply_fd, 0);
    if (mapped == MAP_FAILED) {
        return error_errno(err, "cannot map the meter's counts");
    }
    workload = mapped;
    meter_free(session->meter);
    session->meter = meter_new(exchange->request.meter, workload);
    if (exchange->request.meter.mode != METER_WORK) {
        session->device->info.attributes[cudaDevAttrMultiProcessorCount] = WORKLOAD_MULTIPROCESSORS;
    }
    return true;
}
