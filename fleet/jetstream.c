#include "fleet/jetstream.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "protocol/language.h"

#define STREAM "WARPJUDGE"
#define NS_PER_MS 1000000

char *jetstream_queue_name(const char *device, unsigned languages)
{
    struct buffer name = {0};
    for (const unsigned char *delivery = (const unsigned char *)device; *delivery; delivery++) {
        if (*delivery == ' ' || (isascii(*delivery) && isalnum(*delivery))) {
            buffer_printf(&name, "%c", *delivery == ' ' ? '-' : *delivery);
        } else {
            buffer_printf(&name, "_%02X", *delivery);
        }
    }
    for (int language = LANGUAGE_CUDA + 1; language < LANGUAGE_COUNT; language++) {
        if (languages & LANGUAGE_BIT(language)) {
            buffer_printf(&name, "__%s", language_names[language]);
        }
    }
    return buffer_take(&name);
}

const char *jetstream_complaint(const cJSON *answer)
{
    const cJSON *error = json_member(answer, "error");
    return error ? json_string_or(error, "description", "it gave no reason") : NULL;
}

// The database is the record, so nobody's source need reach the broker's disk. A job that nobody
// pulled is withdrawn long before the hour for which it is kept.
void jetstream_make_stream(struct channel *channel)
{
    channel_request(channel, "$JS.API.STREAM.CREATE." STREAM,
                    "{\"name\":\"" STREAM "\",\"subjects\":[\"" CHANNEL_JOBS "*\"],"
                    "\"retention\":\"workqueue\",\"storage\":\"memory\",\"max_age\":3600000000000}",
                    ANSWER_STREAM);
}

void jetstream_make_queue(struct channel *channel, const char *name, int64_t lease_ms)
{
    AUTO_FREE char *subject = string_format("$JS.API.CONSUMER.DURABLE.CREATE." STREAM ".%s", name);
    AUTO_FREE char *request =
        string_format("{\"stream_name\":\"" STREAM "\",\"config\":{\"durable_name\":\"%s\","
                      "\"filter_subject\":\"" CHANNEL_JOBS
                      "%s\",\"ack_policy\":\"explicit\",\"ack_wait\":%" PRId64
                      ",\"max_ack_pending\":-1,\"max_waiting\":16384}}",
                      name, name, lease_ms * NS_PER_MS);
    channel_request(channel, subject, request, name);
}

void jetstream_publish(struct channel *channel, const char *name, const char *text)
{
    AUTO_FREE char *subject = string_format(CHANNEL_JOBS "%s", name);
    channel_request(channel, subject, text, ANSWER_PUBLISHED);
}

void jetstream_pull(struct channel *channel, const char *name, int64_t wait_ms)
{
    AUTO_FREE char *subject = string_format("$JS.API.CONSUMER.MSG.NEXT." STREAM ".%s", name);
    AUTO_FREE char *request =
        string_format("{\"batch\":1,\"expires\":%" PRId64 "}", wait_ms * NS_PER_MS);
    channel_request(channel, subject, request, "_pull");
}

void jetstream_acknowledge(struct channel *channel, const char *receipt, enum acknowledgement what)
{
    const char *const words[] = {
        [ACK_DONE] = "+ACK", [ACK_WORKING] = "+WPI", [ACK_REFUSED] = "-NAK"};
    broker_publish(channel->broker, receipt, NULL, words[what], strlen(words[what]));
}
