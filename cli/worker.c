// warpjudge worker: a judge that takes jobs on standard input, as docs/internals/protocol.md
// describes; or, with --nats, a host that starts one of those for each GPU and feeds them from the
// broker.
#include <limits.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "cli/commands.h"
#include "cli/fleet.h"
#include "fleet/worker.h"
#include "judge/serve.h"
#include "protocol/message.h"

#define MOST_GPU_INDEX 255

static bool serve_broker(const struct invocation *invocation, const struct broker_settings *broker,
                         struct error *err)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host);
    AUTO_WORDS struct words command = {0};
    fleet_judge_command(invocation, (const char *const[]){"device", "gpu", "slots", NULL},
                        &command);
    struct worker_settings settings = {
        .name = invocation_value(invocation, "name", host),
        .broker = *broker,
        .judge_command = (const char *const *)command.items,
        .one_judge = invocation_has(invocation, "gpu"),
    };
    AUTO_CLOSE int stop_fd = -1;
    bool watching = fleet_watch_stop(invocation, &stop_fd, &settings.drain_limit_ms, err);
    settings.stop_fd = stop_fd;
    return watching && worker_run(&settings, err);
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    long gpu = 0;
    long slots = JUDGE_BEST_SLOTS;
    struct broker_settings broker;
    if (!log_choose_format(invocation_value(invocation, "log-format", "text"), err) ||
        !invocation_number(invocation, "gpu", 0, MOST_GPU_INDEX, &gpu, err) ||
        !invocation_number(invocation, "slots", 1, JUDGE_MAX_SLOTS, &slots, err) ||
        !fleet_read_broker(invocation, &broker, err)) {
        return EXIT_TROUBLE;
    }
    if (broker.url && !invocation_has(invocation, "stdio")) {
        return serve_broker(invocation, &broker, err) ? EXIT_OK : EXIT_TROUBLE;
    }
    struct serve_settings settings = {
        .device = invocation_value(invocation, "device", "auto"),
        .own_problems = invocation_value(invocation, "problems", NULL),
        .gpu = (int)gpu,
        .slots = (int)slots,
    };
    return judge_serve(&settings, STDIN_FILENO, STDOUT_FILENO, err) ? EXIT_OK : EXIT_TROUBLE;
}

const struct command command_worker = {
    .name = "worker",
    .summary = "Judge on this host's GPUs for a site elsewhere, or the jobs on standard input",
    .options = {OPTION_CONFIG,
                OPTION_DEVICE,
                OPTION_PROBLEMS,
                {"gpu", "INDEX", "only this one of the GPUs that CUDA_VISIBLE_DEVICES leaves"},
                OPTION_SLOTS,
                {"nats", "URL", "take jobs from this broker: nats://HOST:PORT or tls://HOST:PORT"},
                OPTIONS_OF_BROKER,
                {"name", "NAME", "what the site calls this host (default: its host name)"},
                OPTION_DRAIN,
                OPTION_LOG_FORMAT,
                {"stdio", NULL, "be one judge on standard input, whatever --nats says"}},
    .settings_of = &command_worker,
    .run = run,
};
