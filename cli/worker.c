// warpjudge worker: a judge that takes jobs on standard input, as docs/protocol.md describes.
#include <unistd.h>

#include "cli/commands.h"
#include "judge/worker.h"

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    struct judge_settings settings = {.device = invocation_value(invocation, "device", "auto")};
    return worker_serve_jobs(&settings, invocation_value(invocation, "problems", NULL),
                             STDIN_FILENO, STDOUT_FILENO, err)
               ? EXIT_OK
               : EXIT_TROUBLE;
}

const struct command command_worker = {
    .name = "worker",
    .summary = "Judge the jobs that arrive on standard input; serve starts this",
    .options = {OPTION_DEVICE, OPTION_PROBLEMS},
    .run = run,
};
