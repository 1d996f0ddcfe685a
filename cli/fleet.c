#include "cli/fleet.h"

#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/paths.h"

#define DRAIN_USUAL_S 30
#define DRAIN_MOST_S 3600

bool fleet_read_broker(const struct invocation *invocation, struct broker_settings *settings,
                       struct error *err)
{
    const struct {
        const char *option;
        const char **path;
    } files[] = {{"nats-login", &settings->login_file},
                 {"nats-creds", &settings->creds_file},
                 {"nats-ca", &settings->ca_file},
                 {"nats-cert", &settings->cert_file},
                 {"nats-key", &settings->key_file}};
    settings->url = invocation_value(invocation, "nats", NULL);
    for (size_t i = 0; i < ARRAY_COUNT(files); i++) {
        const char *path = *files[i].path = invocation_value(invocation, files[i].option, NULL);
        if (path && !settings->url) {
            return error_set(err, ERROR_INVALID, "--%s goes with --nats URL", files[i].option);
        }
        // The path is not quoted, in case it is the secret itself.
        if (path && access(path, R_OK) != 0) {
            return error_errno(err, "cannot read the file that --%s names", files[i].option);
        }
    }
    if (settings->login_file && settings->creds_file) {
        return error_set(err, ERROR_INVALID, "give --nats-login or --nats-creds, not both");
    }
    return !settings->key_file || settings->cert_file ||
           error_set(err, ERROR_INVALID, "--nats-key goes with --nats-cert");
}

void fleet_judge_command(const struct invocation *invocation, const char *const *options,
                         struct words *command)
{
    AUTO_FREE char *program = path_in_root("bin/warpjudge");
    words_add(command, program, "worker", "--stdio");
    for (; *options; options++) {
        if (invocation_has(invocation, *options)) {
            words_printf(command, "--%s=%s", *options, invocation_value(invocation, *options, ""));
        }
    }
}

bool fleet_watch_stop(const struct invocation *invocation, int *fd, int64_t *drain_limit_ms,
                      struct error *err)
{
    long drain_s = DRAIN_USUAL_S;
    if (!invocation_number(invocation, "drain-seconds", 0, DRAIN_MOST_S, &drain_s, err)) {
        return false;
    }
    *drain_limit_ms = drain_s * 1000;
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    *fd = signalfd(-1, &signals, SFD_CLOEXEC);
    return *fd >= 0 || error_errno(err, "cannot watch for signals");
}
