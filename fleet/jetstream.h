// The queues at the broker: one work-queue stream, in memory, with a consumer for each device
// model and set of languages.
//
// These are requests to JetStream's API, whose answers come as deliveries. libnats's own calls for
// the same wait for each answer, which an event loop cannot.
#pragma once

#include "fleet/channel.h"

// The tags of the answers. That to jetstream_make_queue is the queue's name.
#define ANSWER_STREAM "_stream"
#define ANSWER_PUBLISHED "_published"

// The name of the queue that such judges pull from, which the caller frees.
MUST_USE char *jetstream_queue_name(const char *device, unsigned languages);
// What an answer complains of, or NULL.
const char *jetstream_complaint(const cJSON *answer);

// These two may be repeated. A job goes to another worker after `lease_ms` without a mark.
void jetstream_make_stream(struct channel *channel);
void jetstream_make_queue(struct channel *channel, const char *name, int64_t lease_ms);

void jetstream_publish(struct channel *channel, const char *name, const char *text);
// Asks for one job, within `wait_ms`.
void jetstream_pull(struct channel *channel, const char *name, int64_t wait_ms);

enum acknowledgement {
    ACK_DONE,
    ACK_WORKING,
    ACK_REFUSED, // for another worker, at once
};

void jetstream_acknowledge(struct channel *channel, const char *receipt, enum acknowledgement what);
