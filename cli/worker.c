// warpjudge worker: a judge that takes jobs on standard input, as docs/protocol.md describes.
#include <unistd.h>

#include "cli/commands.h"
#include "judge/worker.h"

#define MOST_GPU_INDEX 255

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    long gpu = 0;
    long slots = JUDGE_BEST_SLOTS;
    if (!invocation_number(invocation, "gpu", 0, MOST_GPU_INDEX, &gpu, err) ||
        !invocation_number(invocation, "slots", 1, JUDGE_MOST_SLOTS, &slots, err)) {
        return EXIT_TROUBLE;
    }
    struct worker_settings settings = {
        .device = invocation_value(invocation, "device", "auto"),
        .own_problems = invocation_value(invocation, "problems", NULL),
        .gpu = (int)gpu,
        .slots = (int)slots,
    };
    return worker_serve_jobs(&settings, STDIN_FILENO, STDOUT_FILENO, err) ? EXIT_OK : EXIT_TROUBLE;
}

const struct command command_worker = {
    .name = "worker",
    .summary = "Judge the jobs that arrive on standard input; serve starts this",
    .options = {OPTION_DEVICE,
                OPTION_PROBLEMS,
                {"gpu", "INDEX", "which of the GPUs that CUDA_VISIBLE_DEVICES leaves (default 0)"},
                {"slots", "N", "how many jobs to hold at once (default: what suits the host)"}},
    .run = run,
};
