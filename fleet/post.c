// A message travels on warpjudge.to.RECIPIENT.from.SENDER.SERIAL.PIECE.PIECES, and JetStream
// answers on warpjudge.to.RECIPIENT.answer.TAG. So one subscription hears everything.
#include "fleet/post.h"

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

void post_make_address(char address[POST_ADDRESS_BYTES])
{
    unsigned char random[8];
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(address, POST_ADDRESS_BYTES, random, sizeof random);
}

bool post_open(struct post *post, const struct broker_settings *settings, const char *address,
               struct error *err)
{
    *post = (struct post){.partials = memory_new(PARTIALS_MAX, sizeof *post->partials)};
    snprintf(post->address, sizeof post->address, "%s", address);
    AUTO_FREE char *subscription = string_format(TO "%s.>", address);
    return broker_open(settings, subscription, &post->broker, err);
}

static void partial_drop(struct post *post, struct partial_message *partial)
{
    free(partial->name);
    buffer_free(&partial->text);
    struct partial_message *last = &post->partials[PARTIALS_MAX - 1];
    memmove(partial, partial + 1, (size_t)(last - partial) * sizeof *partial);
    *last = (struct partial_message){0};
}

void post_close(struct post *post)
{
    broker_close(&post->broker);
    for (size_t i = 0; post->partials && i < PARTIALS_MAX; i++) {
        free(post->partials[i].name);
        buffer_free(&post->partials[i].text);
    }
    free(TAKE(post->partials));
}

void post_send(struct post *post, const char *address, const cJSON *message)
{
    if (!post->connected) {
        return;
    }
    AUTO_FREE char *text = json_print(message);
    size_t bytes = strlen(text);
    size_t most = post->max_payload_bytes;
    size_t pieces = (bytes + most - 1) / most;
    post->sent++;
    for (size_t i = 0; i < pieces; i++) {
        AUTO_FREE char *subject = string_format(TO "%s.from.%s.%" PRIu64 ".%zu.%zu", address,
                                                post->address, post->sent, i + 1, pieces);
        broker_publish(post->broker, subject, NULL, text + i * most, MIN(most, bytes - i * most));
    }
}

void post_request(struct post *post, const char *subject, const char *text, const char *tag)
{
    AUTO_FREE char *reply = string_format(TO "%s.answer.%s", post->address, tag);
    broker_publish(post->broker, subject, reply, text, strlen(text));
}

static struct partial_message *partial_find(struct post *post, const char *name, bool first)
{
    for (size_t i = 0; i < PARTIALS_MAX; i++) {
        if (!post->partials[i].name ? first : strcmp(post->partials[i].name, name) == 0) {
            return &post->partials[i];
        }
    }
    if (!first) {
        return NULL;
    }
    partial_drop(post, &post->partials[0]);
    return &post->partials[PARTIALS_MAX - 1];
}

// True once `data` holds the whole message. A message with a gap is dropped.
static bool assemble(struct post *post, const char *name, unsigned long piece, unsigned long pieces,
                     struct buffer *data)
{
    if (pieces == 1) {
        return true;
    }
    struct partial_message *partial = partial_find(post, name, piece == 1);
    if (!partial) {
        return false;
    }
    partial->name = partial->name ? partial->name : string_copy(name);
    partial->text.limit_bytes = POST_MESSAGE_MAX_BYTES;
    buffer_append(&partial->text, data->data, data->bytes);
    bool sound = ++partial->pieces == piece && !partial->text.overflowed;
    bool whole = sound && piece == pieces;
    if (whole) {
        struct buffer last_piece = *data;
        *data = partial->text;
        partial->text = last_piece;
    }
    if (whole || !sound) {
        partial_drop(post, partial);
    }
    return whole;
}

static bool is_address(const char *text)
{
    size_t length = strspn(text, "0123456789abcdefghijklmnopqrstuvwxyz");
    return length && length < POST_ADDRESS_BYTES && !text[length];
}

// Names the letter's kind and origin, which lies in the frame. False where there is none to read.
static bool open_envelope(struct post *post, struct frame *frame, struct letter *letter)
{
    if (text_starts_with(frame->subject, POST_JOBS)) {
        *letter =
            (struct letter){LETTER_JOB, frame->subject + strlen(POST_JOBS), NULL, frame->reply};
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
    *letter = (struct letter){answer ? LETTER_ANSWER : LETTER_MESSAGE, tokens[ORIGIN], NULL, NULL};
    AUTO_FREE char *name = string_format("%s.%s", tokens[ORIGIN], tokens[SERIAL]);
    return answer || (is_address(tokens[ORIGIN]) &&
                      assemble(post, name, strtoul(tokens[PIECE], NULL, 10),
                               strtoul(tokens[PIECES], NULL, 10), &frame->data));
}

static void read_data(struct post *post, struct frame *frame, post_reader reader, void *context)
{
    struct letter letter;
    if (!open_envelope(post, frame, &letter)) {
        return;
    }
    AUTO_JSON cJSON *json = NULL;
    struct error err = {0};
    // JetStream says in an empty message that a pull has expired.
    if (!json_parse(frame->data.data, frame->data.bytes, &json, &err) && frame->data.bytes) {
        log_warning("a message from %.40s is refused: %s", letter.origin, err.message);
    }
    letter.json = json;
    if (json || letter.kind == LETTER_JOB) {
        reader(context, &letter);
    }
}

static void read_news(struct post *post, const struct frame *frame, post_reader reader,
                      void *context)
{
    bool was_up = post->connected;
    const char *trouble = buffer_text(&frame->data);
    post->connected = frame->kind == FRAME_CONNECTED;
    if (post->connected) {
        log_info("connected to the broker at %s", broker_url(post->broker));
        post->was_connected = true;
        post->max_payload_bytes = MAX(frame->max_payload_bytes, KIB);
    } else if (strncmp(post->trouble, trouble, sizeof post->trouble - 1) != 0) {
        log_error("cannot reach the broker at %s, and will keep trying: %s",
                  broker_url(post->broker), trouble);
    }
    snprintf(post->trouble, sizeof post->trouble, "%s", trouble);
    if (post->connected || was_up) {
        reader(context, &(struct letter){.kind = was_up ? LETTER_DISCONNECTED : LETTER_CONNECTED});
    }
}

bool post_read(struct post *post, post_reader reader, void *context, struct error *err)
{
    for (int i = 0; i < READ_AT_ONCE; i++) {
        CLEANUP(frame_free) struct frame *frame = broker_next(post->broker);
        if (!frame) {
            break;
        }
        if (frame->kind == FRAME_REFUSED && !post->was_connected) {
            return error_set(err, ERROR_FORBIDDEN, "cannot connect to the broker at %s: %s",
                             broker_url(post->broker), buffer_text(&frame->data));
        }
        if (frame->kind == FRAME_DATA) {
            read_data(post, frame, reader, context);
        } else {
            read_news(post, frame, reader, context);
        }
    }
    return true;
}
