// Messages between the server and worker hosts, by address, in pieces that fit the broker's payload
// limit. What arrives is valid JSON, and nothing more is known of it.
#pragma once

#include "base/json.h"
#include "fleet/broker.h"

#define CHANNEL_SERVER "server"
#define CHANNEL_ADDRESS_BYTES 33
#define CHANNEL_MESSAGE_MAX_BYTES (16 * MIB)
#define CHANNEL_JOBS "warpjudge.jobs."

// Others may read the first four fields.
struct channel {
    struct broker *broker;
    bool connected;
    size_t max_payload_bytes;
    char trouble[256]; // why it is not connected; empty before the first attempt has ended

    char address[CHANNEL_ADDRESS_BYTES];
    bool was_connected;
    uint64_t sent;
    struct partial_message *partials;
};

enum delivery_kind {
    DELIVERY_CONNECTED,
    DELIVERY_DISCONNECTED,
    DELIVERY_MESSAGE, // `origin` is the sender's address
    DELIVERY_ANSWER,  // from JetStream: `origin` is the tag of the request
    DELIVERY_JOB,     // from a queue: `origin` is its name, and `json` is NULL if it is no JSON
};

struct delivery {
    enum delivery_kind kind;
    const char *origin;
    const cJSON *json;
    const char *receipt; // of a job: where to acknowledge it
};

typedef void (*channel_reader)(void *context, const struct delivery *delivery);

// A random one, of hexadecimal digits.
void channel_make_address(char address[CHANNEL_ADDRESS_BYTES]);
MUST_USE bool channel_open(struct channel *channel, const struct broker_settings *settings,
                           const char *address, struct error *err);
// Takes a zeroed channel.
void channel_close(struct channel *channel);

// Passes on some of what has arrived; call it while broker_fd is readable. Fails only if the
// broker refuses us, never having let us in.
MUST_USE bool channel_read(struct channel *channel, channel_reader reader, void *context,
                           struct error *err);

void channel_send(struct channel *channel, const char *address, const cJSON *message);
// Any answer comes with this tag.
void channel_request(struct channel *channel, const char *subject, const char *text,
                     const char *tag);
