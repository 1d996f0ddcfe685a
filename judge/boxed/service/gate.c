#include "judge/boxed/service/gate.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

struct gate {
    struct device *device;
    _Atomic uint32_t *opened; // the device waits for this to reach `closed`
    _Atomic uint32_t closed;
    _Atomic int64_t closed_at_ms;
    sem_t closings;
};

static void *watch(void *argument)
{
    struct gate *gate = argument;
    while (TEMP_FAILURE_RETRY(sem_wait(&gate->closings)) == 0) {
        for (uint32_t opened, closed; (opened = *gate->opened) != (closed = gate->closed);) {
            // Only that closing: meanwhile the executor may have opened it, and closed it again.
            if (clock_monotonic_ms() - gate->closed_at_ms >= GATE_PATIENCE_MS) {
                atomic_compare_exchange_strong(gate->opened, &opened, closed);
            }
            nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
        }
    }
    return NULL;
}

bool gate_new(struct device *device, struct gate **gate, struct error *err)
{
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    void *page = mmap(NULL, page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) {
        return error_errno(err, "cannot map the gate");
    }
    DEVICE_CALL(device, host_register, page, page_bytes);
    *gate = memory_new(1, sizeof **gate);
    (*gate)->device = device;
    (*gate)->opened = page;
    sem_init(&(*gate)->closings, 0, 0);
    pthread_t watchdog;
    errno = pthread_create(&watchdog, NULL, watch, *gate);
    return (errno == 0 && pthread_detach(watchdog) == 0) ||
           error_errno(err, "cannot start the gate's watchdog");
}

void gate_close(struct gate *gate, struct device_stream *stream)
{
    gate->closed_at_ms = clock_monotonic_ms();
    DEVICE_CALL(gate->device, stream_wait_word, stream, gate->opened, ++gate->closed);
    sem_post(&gate->closings);
}

void gate_open(struct gate *gate)
{
    *gate->opened = gate->closed;
}
