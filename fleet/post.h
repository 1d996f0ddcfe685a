// Messages between the server and worker hosts, by address, in pieces that fit the broker's payload
// limit. What arrives is valid JSON, and nothing more is known of it.
#pragma once

#include "base/json.h"
#include "fleet/broker.h"

#define POST_SERVER "server"
#define POST_ADDRESS_BYTES 33
#define POST_MESSAGE_MAX_BYTES (16 * MIB)
#define POST_JOBS "warpjudge.jobs."

// Others may read the first four fields.
struct post {
    struct broker *broker;
    bool connected;
    size_t max_payload_bytes;
    char trouble[256]; // why it is not connected; empty before the first attempt has ended

    char address[POST_ADDRESS_BYTES];
    bool was_connected;
    uint64_t sent;
    struct partial_message *partials;
};

enum letter_kind {
    LETTER_CONNECTED,
    LETTER_DISCONNECTED,
    LETTER_MESSAGE, // `origin` is the sender's address
    LETTER_ANSWER,  // from JetStream: `origin` is the tag of the request
    LETTER_JOB,     // from a queue: `origin` is its name, and `json` is NULL if it is no JSON
};

struct letter {
    enum letter_kind kind;
    const char *origin;
    const cJSON *json;
    const char *receipt; // of a job: where to acknowledge it
};

typedef void (*post_reader)(void *context, const struct letter *letter);

// A random one, of hexadecimal digits.
void post_make_address(char address[POST_ADDRESS_BYTES]);
MUST_USE bool post_open(struct post *post, const struct broker_settings *settings,
                        const char *address, struct error *err);
// Takes a zeroed post.
void post_close(struct post *post);

// Passes on some of what has arrived; call it while broker_fd is readable. Fails only if the
// broker refuses us, never having let us in.
MUST_USE bool post_read(struct post *post, post_reader reader, void *context, struct error *err);

void post_send(struct post *post, const char *address, const cJSON *message);
// Any answer comes with this tag.
void post_request(struct post *post, const char *subject, const char *text, const char *tag);
