// A message travels on warpjudge.to.RECIPIENT.from.SENDER.SERIAL.PIECE.PIECES, and JetStream
// answers on warpjudge.to.RECIPIENT.answer.TAG. So one subscription hears everything.
#include "fleet/channel.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/log.h"
#include "base/memory.h"
#include "base/text.h"

#define TO "warpjudge.to."
// Then the caller's other work has its turn.
#define READ_AT_ONCE 1024
// The oldest makes way.
#define PARTIALS_MAX 32

struct partial_message {
    char *name; // SENDER.SERIAL; NULL where unused
    unsigned long pieces;
    struct buffer text;
};

void channel_make_address(char address[CHANNEL_ADDRESS_BYTES])
{
    unsigned char random[8];
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(address, CHANNEL_ADDRESS_BYTES, random, sizeof random);
}

bool channel_open(struct channel *channel, const struct broker_settings *settings,
                  const char *address, struct error *err)
{
    *channel = (struct channel){.partials = memory_new(PARTIALS_MAX, sizeof *channel->partials)};
    snprintf(channel->address, sizeof channel->address, "%s", address);
    AUTO_FREE char *subscription = string_format(TO "%s.>", address);
    return broker_open(settings, subscription, &channel->broker, err);
}

static void partial_drop(struct channel *channel, struct partial_message *partial)
{
    free(partial->name);
    buffer_free(&partial->text);
    struct partial_message *last = &channel->partials[PARTIALS_MAX - 1];
    memmove(partial, partial + 1, (size_t)(last - partial) * sizeof *partial);
    *last = (struct partial_message){0};
}

void channel_close(struct channel *channel)
{
    broker_close(&channel->broker);
    for (size_t i = 0; channel->partials && i < PARTIALS_MAX; i++) {
        free(channel->partials[i].name);
        buffer_free(&channel->partials[i].text);
    }
    free(TAKE(channel->partials));
}

void channel_send(struct channel *channel, const char *address, const cJSON *message)
{
    if (!channel->connected) {
        return;
    }
    AUTO_FREE char *text = json_print(message);
    size_t bytes = strlen(text);
    size_t most = channel->max_payload_bytes;
    size_t pieces = (bytes + most - 1) / most;
    channel->sent++;
    for (size_t i = 0; i < pieces; i++) {
        AUTO_FREE char *subject = string_format(TO "%s.from.%s.%" PRIu64 ".%zu.%zu", address,
                                                channel->address, channel->sent, i + 1, pieces);
        broker_publish(channel->broker, subject, NULL, text + i * most,
                       MIN(most, bytes - i * most));
    }
}

void channel_request(struct channel *channel, const char *subject, const char *text,
                     const char *tag)
{
    AUTO_FREE char *reply = string_format(TO "%s.answer.%s", channel->address, tag);
    broker_publish(channel->broker, subject, reply, text, strlen(text));
}

static struct partial_message *partial_find(struct channel *channel, const char *name, bool first)
{
    for (size_t i = 0; i < PARTIALS_MAX; i++) {
        if (!channel->partials[i].name ? first : strcmp(channel->partials[i].name, name) == 0) {
            return &channel->partials[i];
        }
    }
    if (!first) {
        return NULL;
    }
    partial_drop(channel, &channel->partials[0]);
    return &channel->partials[PARTIALS_MAX - 1];
}

// True once `data` holds the whole message. A message with a gap is dropped.
static bool assemble(struct channel *channel, const char *name, unsigned long piece,
                     unsigned long pieces, struct buffer *data)
{
    if (pieces == 1) {
        return true;
    }
    struct partial_message *partial = partial_find(channel, name, piece == 1);
    if (!partial) {
        return false;
    }
    partial->name = partial->name ? partial->name : string_copy(name);
    partial->text.limit_bytes = CHANNEL_MESSAGE_MAX_BYTES;
    buffer_append(&partial->text, data->data, data->bytes);
    bool sound = ++partial->pieces == piece && !partial->text.overflowed;
    bool whole = sound && piece == pieces;
    if (whole) {
        struct buffer last_piece = *data;
        *data = partial->text;
        partial->text = last_piece;
    }
    if (whole || !sound) {
        partial_drop(channel, partial);
    }
    return whole;
}

static bool is_address(const char *text)
{
    size_t length = strspn(text, "0123456789abcdefghijklmnopqrstuvwxyz");
    return length && length < CHANNEL_ADDRESS_BYTES && !text[length];
}

// Names the delivery's kind and origin, which lies in the frame. False where there is none to read.
static bool open_envelope(struct channel *channel, struct frame *frame, struct delivery *delivery)
{
    if (text_starts_with(frame->subject, CHANNEL_JOBS)) {
        *delivery = (struct delivery){DELIVERY_JOB, frame->subject + strlen(CHANNEL_JOBS), NULL,
                                      frame->reply};
        return frame->reply && text_starts_with(frame->reply, "$JS.ACK.");
    }
    enum {
        WAY = 3,
        ORIGIN,
        SERIAL,
        PIECE,
        PIECES,
        TOKENS
    };
    const char *tokens[TOKENS];
    char *rest = frame->subject;
    for (size_t i = 0; i < TOKENS; i++) {
        tokens[i] = rest ? strsep(&rest, ".") : "";
    }
    bool answer = strcmp(tokens[WAY], "answer") == 0;
    *delivery =
        (struct delivery){answer ? DELIVERY_ANSWER : DELIVERY_MESSAGE, tokens[ORIGIN], NULL, NULL};
    AUTO_FREE char *name = string_format("%s.%s", tokens[ORIGIN], tokens[SERIAL]);
    return answer || (is_address(tokens[ORIGIN]) &&
                      assemble(channel, name, strtoul(tokens[PIECE], NULL, 10),
                               strtoul(tokens[PIECES], NULL, 10), &frame->data));
}

static void read_data(struct channel *channel, struct frame *frame, channel_reader reader,
                      void *context)
{
    struct delivery delivery;
    if (!open_envelope(channel, frame, &delivery)) {
        return;
    }
    AUTO_JSON cJSON *json = NULL;
    struct error err = {0};
    // JetStream says in an empty message that a pull has expired.
    if (!json_parse(frame->data.data, frame->data.bytes, &json, &err) && frame->data.bytes) {
        log_warning("a message from %.40s is refused: %s", delivery.origin, err.message);
    }
    delivery.json = json;
    if (json || delivery.kind == DELIVERY_JOB) {
        reader(context, &delivery);
    }
}

static void read_news(struct channel *channel, const struct frame *frame, channel_reader reader,
                      void *context)
{
    bool was_up = channel->connected;
    const char *trouble = buffer_text(&frame->data);
    channel->connected = frame->kind == FRAME_CONNECTED;
    if (channel->connected) {
        log_info("connected to the broker at %s", broker_url(channel->broker));
        channel->was_connected = true;
        channel->max_payload_bytes = MAX(frame->max_payload_bytes, KIB);
    } else if (strncmp(channel->trouble, trouble, sizeof channel->trouble - 1) != 0) {
        log_error("cannot reach the broker at %s, and will keep trying: %s",
                  broker_url(channel->broker), trouble);
    }
    snprintf(channel->trouble, sizeof channel->trouble, "%s", trouble);
    if (channel->connected || was_up) {
        reader(context,
               &(struct delivery){.kind = was_up ? DELIVERY_DISCONNECTED : DELIVERY_CONNECTED});
    }
}

bool channel_read(struct channel *channel, channel_reader reader, void *context, struct error *err)
{
    for (int i = 0; i < READ_AT_ONCE; i++) {
        CLEANUP(frame_free) struct frame *frame = broker_next(channel->broker);
        if (!frame) {
            break;
        }
        if (frame->kind == FRAME_REFUSED && !channel->was_connected) {
            return error_set(err, ERROR_FORBIDDEN, "cannot connect to the broker at %s: %s",
                             broker_url(channel->broker), buffer_text(&frame->data));
        }
        if (frame->kind == FRAME_DATA) {
            read_data(channel, frame, reader, context);
        } else {
            read_news(channel, frame, reader, context);
        }
    }
    return true;
}
