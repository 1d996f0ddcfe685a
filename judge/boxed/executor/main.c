// warpjudge-executor: runs one submission's device code, and holds the clock. It is boxed and has
// no secrets, since that code runs in its context: it sees the arguments, and never the answer.
#include "base/address_space.h"
#include "base/file.h"
#include "judge/boxed/executor/metering.h"
#include "judge/boxed/service/service.h"
#include "judge/boxed/service/tracer.h"

#define FLUSH_THREADS 256
#define FLUSH_BLOCKS_PER_MULTIPROCESSOR 8

static void tell_judge(void *context, bool started)
{
    (void)context;
    session_send_event(started ? CONTROL_CLOCK_STARTS : CONTROL_CLOCK_STOPPED, "%s", "");
}

static bool set_clock(struct session *session, struct error *err)
{
    static struct device_kernel kernel;
    static uint64_t parameters[2];
    struct device *device = session->device;
    uint64_t bytes = round_up(FLUSH_L2_MULTIPLE * device->info.attributes[cudaDevAttrL2CacheSize],
                              DEVICE_PAGE_BYTES);
    if (!service_find_kernel(session, "clear_l2", &kernel, err)) {
        return false;
    }
    if (!DEVICE_CALL(device, memory_create, FLUSH_BASE, bytes, NULL)) {
        return error_set(err, ERROR_SYSTEM, "the GPU has no memory free; is it in other use?");
    }
    DEVICE_CALL(device, fill, FLUSH_BASE, 0, bytes, NULL);
    parameters[0] = FLUSH_BASE;
    parameters[1] = bytes / sizeof(uint4);
    uint32_t blocks =
        FLUSH_BLOCKS_PER_MULTIPROCESSOR * device->info.attributes[cudaDevAttrMultiProcessorCount];
    struct timeline_clock clock = {
        .flush = {&kernel, {.grid = {blocks, 1, 1}, .block = {FLUSH_THREADS, 1, 1}}, parameters},
        .notify = tell_judge,
    };
    // A first launch may wait for the device, so it happens here, with no gate.
    DEVICE_CALL(device, launch, &clock.flush, NULL);
    return timeline_set_clock(session->timeline, clock, err);
}

static bool attach(struct session *session, struct control_exchange *exchange, struct error *err)
{
    struct device *device = session->device;
    DEVICE_CALL(device, memory_import, STAGING_BASE, exchange->request.reserve.staging_bytes,
                exchange->request_fd);
    // One that lacks the judge's own kernels will time nothing.
    return (!session->support || set_clock(session, err)) && device_finish(device, err);
}

static bool give_analysis(struct session *session, struct control_exchange *exchange,
                          struct error *err)
{
    return memfd_from("analysis", &session->analysis, sizeof session->analysis, &exchange->reply_fd,
                      err);
}

static bool give_examination(struct session *session, struct control_exchange *exchange,
                             struct error *err)
{
    BUG_UNLESS(session->examiner);
    return memfd_from("examination", examiner_conclude(session->examiner, exchange->request.query),
                      sizeof(struct examination), &exchange->reply_fd, err);
}

static bool give_trace(struct session *session, struct control_exchange *exchange,
                       struct error *err)
{
    BUG_UNLESS(session->tracer);
    return memfd_from("trace", tracer_finish(session->tracer), sizeof(struct trace),
                      &exchange->reply_fd, err);
}

static bool open_blas(struct session *session, struct control_exchange *exchange, struct error *err)
{
    session->serves_blas = DEVICE_CALL(session->device, blas_open, exchange->reply.version, err);
    if (!session->serves_blas) {
        error_format_prefix(err, "cuBLAS, which its CUDA toolkit lacks");
        session_lacks(session, err->message);
    }
    return true;
}

static bool separate(struct session *session, struct control_exchange *exchange, struct error *err)
{
    session->mailbox->separate = true;
    return separate_begin(&session->memory.separate, session->device, &exchange->request.round,
                          exchange->reply.addresses, err);
}

int main(int argc, char **argv)
{
    static control_handler *const own[CONTROL_CALL_COUNT] = {[CONTROL_ATTACH] = attach,
                                                             [CONTROL_ANALYSIS] = give_analysis,
                                                             [CONTROL_METER] = metering_begin,
                                                             [CONTROL_TRACE] = give_trace,
                                                             [CONTROL_SEPARATE] = separate,
                                                             [CONTROL_OPEN_BLAS] = open_blas,
                                                             [CONTROL_EXAMINATION] =
                                                                 give_examination};
    return service_run(argc, argv, own);
}
