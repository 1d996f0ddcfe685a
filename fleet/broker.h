// A connection to NATS that never blocks its user, and the only home of libnats.
//
// One thread connects, again and again, and writes; another reads. What they find waits in a queue
// behind broker_fd. Nothing published is sure to arrive: whatever matters is said again.
#pragma once

#include <sys/queue.h>

#include "base/buffer.h"
#include "base/error.h"

// All but the first may be NULL. The files are read at each connection, so they can be renewed.
struct broker_settings {
    const char *url;        // nats:// or tls://[LOGIN@]HOST[:PORT]; a cluster's, with commas
    const char *login_file; // holds a LOGIN: USER:PASSWORD, or a token
    const char *creds_file; // a NATS credentials file, with a JWT and its key
    const char *ca_file;
    const char *cert_file;
    const char *key_file;
};

enum frame_kind {
    FRAME_DATA,
    FRAME_CONNECTED,
    FRAME_UNREACHABLE, // `data` says why
    FRAME_REFUSED,     // the same, where trying again is unlikely to help
};

struct frame {
    STAILQ_ENTRY(frame) neighbours;
    enum frame_kind kind;
    char *subject;
    char *reply; // or NULL
    struct buffer data;
    size_t max_payload_bytes; // once connected
};

struct broker;

// Keeps `settings`. Fails only on a bad URL. It hears what matches `subscription`.
MUST_USE bool broker_open(const struct broker_settings *settings, const char *subscription,
                          struct broker **broker, struct error *err);
// Waits a moment for what was published to leave.
void broker_close(struct broker **broker);
// Without its login.
const char *broker_url(const struct broker *broker);

// Readable while broker_next has something. The caller owns that; NULL where there is no more.
int broker_fd(const struct broker *broker);
MUST_USE struct frame *broker_next(struct broker *broker);
void frame_free(struct frame **frame);

void broker_publish(struct broker *broker, const char *subject, const char *reply, const char *data,
                    size_t bytes);
