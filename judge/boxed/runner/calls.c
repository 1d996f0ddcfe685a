#include "judge/boxed/runner/calls.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/address_space.h"
#include "judge/boxed/relay/relay.h"
#include "judge/wire/packet.h"
#include "sandbox/confine.h"

#define STACK_REACH_BYTES (4 * GIB)

// Globals because a signal handler needs them.
static struct mailbox *mailbox;
static uintptr_t stack_top;

static void report_crash(int signal_number, siginfo_t *details, void *context)
{
    (void)context;
    uintptr_t address = signal_number == SIGABRT ? 0 : (uintptr_t)details->si_addr;
    // Code that ignores a failed malloc or new dies with errno still saying so.
    mailbox->report.out_of_memory = errno == ENOMEM;
    mailbox->report.fault_address = address;
    mailbox->report.stack_overflow = stack_top - address < STACK_REACH_BYTES;
    raise(signal_number);
}

static void catch_crashes(void)
{
    static char handler_stack[64 * KIB];
    stack_top = (uintptr_t)__builtin_frame_address(0);
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    struct sigaction action = {.sa_sigaction = report_crash,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    sigaction(SIGABRT, &action, NULL);
}

void calls_finish(void)
{
    relay_return();
    mailbox->report.returned = true;
    fflush(NULL);
}

static void enter_call(const struct sandbox_call_filter *filter, struct call_request *request)
{
    struct error err;
    if (dup2(BOX_FD_OUTPUT, STDOUT_FILENO) < 0 || !sandbox_confine_call(filter, &err)) {
        // Dying with the parent makes this the judge's error, not the submission's verdict.
        kill(getppid(), SIGKILL);
        _exit(1);
    }
    dup2(BOX_FD_OUTPUT, STDERR_FILENO);
    setvbuf(stdout, NULL, _IOLBF, 0);
    catch_crashes();
    relay_start(mailbox);
    if (!packet_receive(BOX_FD_CONTROL, request, sizeof *request, NULL, &err)) {
        _exit(1);
    }
    close(BOX_FD_CONTROL);
}

static bool set_up(struct sandbox_call_filter **filter, struct error *err)
{
    if (mmap((void *)DEVICE_BASE, DEVICE_BYTES, PROT_NONE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1,
             0) == MAP_FAILED) {
        return error_errno(err, "cannot reserve the device's address range");
    }
    bool mapped = mailbox_map(BOX_FD_MAILBOX, &mailbox, err) &&
                  host_shared_map(BOX_FD_HOST_SHARED, err) && sandbox_call_filter_make(filter, err);
    close(BOX_FD_MAILBOX);
    close(BOX_FD_HOST_SHARED);
    return mapped;
}

// True only in a child.
static bool serve(struct error *err)
{
    for (;;) {
        pid_t child = fork();
        if (child == 0) {
            return true;
        }
        struct call_ending ending = {0};
        if (child < 0 || waitpid(child, &ending.wait_status, 0) != child) {
            return error_errno(err, "cannot run the call");
        }
        ending.report = mailbox->report;
        if (ending.report.returned) {
            memset(mailbox, 0, sizeof *mailbox);
        }
        if (!packet_send(BOX_FD_CONTROL, &ending, sizeof ending, -1, err)) {
            return false;
        }
    }
}

struct call_report *calls_await(struct call_request *request)
{
    struct error err;
    struct sandbox_call_filter *filter = NULL;
    if (set_up(&filter, &err) && serve(&err)) {
        enter_call(filter, request);
        return &mailbox->report;
    }
    fprintf(stderr, "runner: %s\n", err.message);
    _exit(1);
}
