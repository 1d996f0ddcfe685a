// Puts into words the ways in which submitted host code can end.
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "base/address_space.h"
#include "base/text.h"
#include "judge/slots/call.h"

#define NULL_REACH_BYTES (64 * KIB)

static void explain_load_error(const char *error, struct call_outcome *outcome)
{
    static const char undefined[] = "undefined symbol: ";
    static const char *const libraries[] = {"cublas", "cudnn", "cufft", "cusparse", "cusolver",
                                            "curand", "nccl",  "npp",   "nvrtc"};
    const char *name = strstr(error, undefined);
    if (!name) {
        call_decide(outcome, VERDICT_RUNTIME_ERROR, "Your host code cannot be loaded: %s.", error);
        return;
    }
    name += strlen(undefined);
    for (size_t i = 0; i < ARRAY_COUNT(libraries); i++) {
        if (text_starts_with(name, libraries[i])) {
            call_decide(outcome, VERDICT_UNSUPPORTED,
                        "Your code calls %s. Closed libraries cannot run here: write the kernel "
                        "yourself, or use CUB, Thrust or libcu++.",
                        name);
        }
    }
    if (strcmp(name, "main") == 0) {
        call_decide(outcome, VERDICT_COMPILE_ERROR,
                    "The playground runs a whole program, and this one has no main. Add `int "
                    "main()`, and launch the kernel from it.");
    }
    if (text_starts_with(name, "__device_builtin_variable_")) {
        call_decide(outcome, VERDICT_COMPILE_ERROR,
                    "Host code uses %s, which only device code has. Declare the function "
                    "`__global__ void`, and launch it: kernel<<<blocks, threads>>>(arguments).",
                    strrchr(name, '_') + 1);
    }
    bool driver = text_starts_with(name, "cu") && name[2] >= 'A' && name[2] <= 'Z';
    if (driver || text_starts_with(name, "cuda") || text_starts_with(name, "__cuda")) {
        call_decide(outcome, VERDICT_UNSUPPORTED,
                    "Your code needs %s, which this judge's CUDA runtime does not serve.", name);
    }
    call_decide(outcome, VERDICT_COMPILE_ERROR,
                "Your code uses %s, which is declared but never defined. A submission is one file.",
                name);
}

static const char *device_buffer_at(const struct round_setup *setup, uint64_t address)
{
    for (size_t i = 0; i < setup->region_count; i++) {
        const struct region *region = &setup->regions[i];
        if (address - (region->address - region->margin_bytes) <
            region->bytes + 2 * region->margin_bytes) {
            return region->name;
        }
    }
    return "what cudaMalloc returns";
}

static void explain_bad_access(const struct call *call, const struct call_report *report,
                               struct call_outcome *outcome)
{
    uint64_t address = report->fault_address;
    if (address_is_device(address)) {
        call_decide(outcome, VERDICT_RUNTIME_ERROR,
                    "Your host code touched device memory: %s is a device pointer, which only "
                    "kernels can follow. Do the work in a kernel, or copy with cudaMemcpy.",
                    device_buffer_at(&call->setup, address));
    } else if (report->stack_overflow) {
        call_decide(outcome, VERDICT_RUNTIME_ERROR,
                    "Your host code overflowed its stack. Recurse less deeply, and put large "
                    "arrays on the heap.");
    } else {
        call_decide(outcome, VERDICT_RUNTIME_ERROR,
                    "Your host code crashed (segmentation fault) on %s. Check its pointers and "
                    "indices.",
                    address < NULL_REACH_BYTES ? "a null pointer"
                                               : "an address that is not its own");
    }
}

void call_explain_memory_limit(struct call_outcome *outcome)
{
    call_decide(outcome, VERDICT_MEMORY_LIMIT,
                "Your host code needs more than its limit of %llu MiB. Keep large arrays on the "
                "device.",
                RUNNER_MEMORY_BYTES / MIB);
}

void call_explain_ending(const struct call *call, const struct call_ending *ending,
                         struct call_outcome *outcome)
{
    const struct call_report *report = &ending->report;
    int signal_number = WIFSIGNALED(ending->wait_status) ? WTERMSIG(ending->wait_status) : 0;
    outcome->exit_code = signal_number ? 128 + signal_number : WEXITSTATUS(ending->wait_status);
    // The box kills a process that has got around its memory limit.
    if (report->out_of_memory || signal_number == SIGKILL) {
        call_explain_memory_limit(outcome);
    } else if (report->load_error[0]) {
        explain_load_error(report->load_error, outcome);
    } else if (signal_number == SIGSEGV || signal_number == SIGBUS) {
        explain_bad_access(call, report, outcome);
    } else if (signal_number == SIGABRT) {
        call_decide(outcome, VERDICT_RUNTIME_ERROR,
                    "Your host code aborted: an assert failed, an exception was not caught, or "
                    "the heap is corrupt. Its output may say which.");
    } else if (signal_number) {
        call_decide(outcome, VERDICT_RUNTIME_ERROR, "Your host code crashed: %s.",
                    signal_number == SIGFPE ? "an integer was divided by zero"
                                            : strsignal(signal_number));
    } else if (call->request.function != CALL_MAIN && !report->returned) {
        call_decide(outcome, VERDICT_RUNTIME_ERROR,
                    "Your host code called exit(%d), where solve must return.", outcome->exit_code);
    } else if (outcome->exit_code) {
        call_decide(outcome, VERDICT_RUNTIME_ERROR, "The program ended with exit status %d.",
                    outcome->exit_code);
    }
}
