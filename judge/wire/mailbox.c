#include "judge/wire/mailbox.h"

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/address_space.h"
#include "base/clock.h"

#define SPIN_NS 20000
#define TIMED_SPIN_NS 20000000

bool mailbox_map(int fd, struct mailbox **mailbox, struct error *err)
{
    *mailbox = mmap(NULL, sizeof **mailbox, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    return *mailbox != MAP_FAILED || error_errno(err, "cannot map the relay's mailbox");
}

bool host_shared_map(int fd, struct error *err)
{
    return mmap((void *)HOST_SHARED_BASE, HOST_SHARED_BYTES, PROT_READ | PROT_WRITE,
                MAP_SHARED | MAP_FIXED_NOREPLACE, fd, 0) != MAP_FAILED ||
           error_errno(err, "cannot map managed memory");
}

void mailbox_pass(struct mailbox *mailbox, enum mailbox_side to)
{
    mailbox->turn = to;
    if (mailbox->asleep[to]) {
        syscall(SYS_futex, &mailbox->turn, FUTEX_WAKE, INT32_MAX, NULL, NULL, 0);
    }
}

bool mailbox_await(struct mailbox *mailbox, enum mailbox_side side, int64_t timeout_ns)
{
    int64_t start_ns = clock_monotonic_ns();
    for (uint32_t turn; (turn = mailbox->turn) != side;) {
        int64_t waited_ns = clock_monotonic_ns() - start_ns;
        if (timeout_ns && waited_ns >= timeout_ns) {
            return false;
        }
        if (waited_ns > (mailbox->timed ? TIMED_SPIN_NS : SPIN_NS)) {
            struct timespec timeout = {timeout_ns / 1000000000, timeout_ns % 1000000000};
            mailbox->asleep[side] = 1;
            syscall(SYS_futex, &mailbox->turn, FUTEX_WAIT, turn, timeout_ns ? &timeout : NULL, NULL,
                    0);
            mailbox->asleep[side] = 0;
        }
    }
    return true;
}
