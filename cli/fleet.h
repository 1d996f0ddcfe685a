// What `serve` and `worker` share: the broker's options, and the graceful stop.
#pragma once

#include <stdint.h>

#include "base/words.h"
#include "cli/command.h"
#include "fleet/broker.h"

// clang-format off
#define OPTIONS_OF_BROKER                                                                          \
    {"nats-login", "FILE", "holds USER:PASSWORD, or a token"},                                     \
    {"nats-creds", "FILE", "NATS credentials: a JWT and its key"},                                 \
    {"nats-ca", "FILE", "use TLS, and trust this authority"},                                      \
    {"nats-cert", "FILE", "use TLS, and show this certificate"},                                   \
    {"nats-key", "FILE", "the certificate's key, unless it is in the same file"}
#define OPTION_SLOTS                                                                               \
    {"slots", "N", "how many jobs a GPU holds at once (default: what suits the host)"}
#define OPTION_DRAIN                                                                               \
    {"drain-seconds", "N", "how long running jobs may delay a stop (default: 30)"}
// clang-format on

// `url` is NULL without --nats. Fails if another of its options is then given.
MUST_USE bool fleet_read_broker(const struct invocation *invocation,
                                struct broker_settings *settings, struct error *err);
// Adds the command of a judge, with those of the named options that are given. The list ends with
// NULL.
void fleet_judge_command(const struct invocation *invocation, const char *const *options,
                         struct words *command);
// Blocks SIGINT and SIGTERM, and yields a signalfd for them and --drain-seconds.
MUST_USE bool fleet_watch_stop(const struct invocation *invocation, int *fd,
                               int64_t *drain_limit_ms, struct error *err);
