#include "fleet/broker.h"

#include <nats/nats.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <time.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/text_file.h"
#include "base/words.h"

#define RETRY_FIRST_MS 50
#define RETRY_MAX_MS 2000
#define NETWORK_LIMIT_MS 5000
#define PING_MS 4000
#define PINGS_UNANSWERED 3
#define LAST_FLUSH_MS 1000
#define LOGIN_MAX_BYTES (4 * KIB)
#define QUEUE_MAX_BYTES (128 * MIB)

struct frames {
    STAILQ_HEAD(, frame) list;
    size_t bytes;
};

struct broker {
    const struct broker_settings *settings;
    char *subscription_subject;
    char *url;
    char *login; // from the URL, or NULL
    struct words servers;
    bool secure;
    int event_fd;
    pthread_t writer;
    natsSubscription *subscription; // while the reader runs

    pthread_mutex_t lock; // guards what follows
    pthread_cond_t changed;
    struct frames incoming;
    struct frames outgoing;
    bool connected;
    bool closing;
};

static struct frame *frame_new(enum frame_kind kind, const char *subject, const char *reply,
                               const char *data, size_t bytes)
{
    struct frame *frame = memory_new(1, sizeof *frame);
    *frame = (struct frame){
        .kind = kind, .subject = string_copy(subject), .reply = reply ? string_copy(reply) : NULL};
    buffer_append(&frame->data, data ? data : "", bytes);
    return frame;
}

void frame_free(struct frame **frame)
{
    if (*frame) {
        free((*frame)->subject);
        free((*frame)->reply);
        buffer_free(&(*frame)->data);
        free(TAKE(*frame));
    }
}

static void push(struct frames *frames, struct frame *frame)
{
    if (frame->kind == FRAME_DATA && frames->bytes > QUEUE_MAX_BYTES) {
        frame_free(&frame);
        return;
    }
    frames->bytes += KIB + frame->data.bytes;
    STAILQ_INSERT_TAIL(&frames->list, frame, neighbours);
}

static struct frame *pop(struct frames *frames)
{
    struct frame *frame = STAILQ_FIRST(&frames->list);
    if (frame) {
        STAILQ_REMOVE_HEAD(&frames->list, neighbours);
        frames->bytes -= KIB + frame->data.bytes;
    }
    return frame;
}

static void drop_all(struct frames *frames)
{
    for (struct frame *frame; (frame = pop(frames));) {
        frame_free(&frame);
    }
}

static void deliver(struct broker *broker, struct frame *frame)
{
    pthread_mutex_lock(&broker->lock);
    if (STAILQ_EMPTY(&broker->incoming.list)) {
        eventfd_write(broker->event_fd, 1);
    }
    push(&broker->incoming, frame);
    pthread_mutex_unlock(&broker->lock);
}

struct frame *broker_next(struct broker *broker)
{
    pthread_mutex_lock(&broker->lock);
    struct frame *frame = pop(&broker->incoming);
    eventfd_t ignored = 0;
    if (STAILQ_EMPTY(&broker->incoming.list)) {
        eventfd_read(broker->event_fd, &ignored);
    }
    pthread_mutex_unlock(&broker->lock);
    return frame;
}

void broker_publish(struct broker *broker, const char *subject, const char *reply, const char *data,
                    size_t bytes)
{
    struct frame *frame = frame_new(FRAME_DATA, subject, reply, data, bytes);
    pthread_mutex_lock(&broker->lock);
    if (broker->connected) {
        push(&broker->outgoing, TAKE(frame));
        pthread_cond_signal(&broker->changed);
    }
    pthread_mutex_unlock(&broker->lock);
    frame_free(&frame);
}

static void set_connected(struct broker *broker, bool connected)
{
    pthread_mutex_lock(&broker->lock);
    broker->connected = connected;
    drop_all(&broker->outgoing);
    pthread_cond_signal(&broker->changed);
    pthread_mutex_unlock(&broker->lock);
}

static void *read_frames(void *argument)
{
    struct broker *broker = argument;
    natsStatus status = NATS_OK;
    while (status == NATS_OK || status == NATS_TIMEOUT || status == NATS_SLOW_CONSUMER ||
           status == NATS_NO_RESPONDERS) {
        natsMsg *message = NULL;
        status = natsSubscription_NextMsg(&message, broker->subscription, INT32_MAX);
        if (status == NATS_OK) {
            deliver(broker,
                    frame_new(FRAME_DATA, natsMsg_GetSubject(message), natsMsg_GetReply(message),
                              natsMsg_GetData(message), (size_t)natsMsg_GetDataLength(message)));
        }
        natsMsg_Destroy(message);
    }
    set_connected(broker, false);
    nats_ReleaseThreadMemory();
    return NULL;
}

// NULL once the connection has ended, or should.
static struct frame *await_outgoing(struct broker *broker)
{
    pthread_mutex_lock(&broker->lock);
    while (broker->connected && !broker->closing && STAILQ_EMPTY(&broker->outgoing.list)) {
        pthread_cond_wait(&broker->changed, &broker->lock);
    }
    struct frame *frame = pop(&broker->outgoing);
    pthread_mutex_unlock(&broker->lock);
    return frame;
}

static void write_frames(struct broker *broker, natsConnection *connection)
{
    natsStatus status = NATS_OK;
    for (struct frame *frame;
         (status == NATS_OK || status == NATS_MAX_PAYLOAD) && (frame = await_outgoing(broker));) {
        const char *data = frame->data.data;
        int bytes = (int)frame->data.bytes;
        status = frame->reply ? natsConnection_PublishRequest(connection, frame->subject,
                                                              frame->reply, data, bytes)
                              : natsConnection_Publish(connection, frame->subject, data, bytes);
        frame_free(&frame);
    }
    natsConnection_FlushTimeout(connection, LAST_FLUSH_MS);
}

// libnats begins its messages with a place in its source, and ends them with a stack of OpenSSL's.
static bool succeeded(natsStatus status, struct error *err)
{
    if (status == NATS_OK) {
        return true;
    }
    const char *detail = nats_GetLastError(NULL);
    const char *after_place = detail ? strstr(detail, "): ") : NULL;
    bool refused = status == NATS_CONNECTION_AUTH_FAILED || status == NATS_NOT_PERMITTED ||
                   status == NATS_SSL_ERROR || status == NATS_SECURE_CONNECTION_WANTED ||
                   status == NATS_SECURE_CONNECTION_REQUIRED;
    return error_set(err, refused ? ERROR_FORBIDDEN : ERROR_SYSTEM, "%s",
                     after_place ? after_place + strlen("): ") : natsStatus_GetText(status));
}

static bool set_login(const struct broker *broker, natsOptions *options, struct error *err)
{
    const struct broker_settings *settings = broker->settings;
    AUTO_BUFFER struct buffer saved = {.limit_bytes = LOGIN_MAX_BYTES};
    if (settings->login_file && !text_file_read(settings->login_file, &saved, err)) {
        return false;
    }
    const char *text = settings->login_file ? buffer_text(&saved) : broker->login;
    if (!text) {
        return !settings->creds_file || succeeded(natsOptions_SetUserCredentialsFromFiles(
                                                      options, settings->creds_file, NULL),
                                                  err);
    }
    AUTO_FREE char *name = string_format("%.*s", (int)strcspn(text, "\n"), text);
    char *password = name;
    strsep(&password, ":");
    return succeeded(password ? natsOptions_SetUserInfo(options, name, password)
                              : natsOptions_SetToken(options, name),
                     err);
}

static bool set_tls(const struct broker *broker, natsOptions *options, struct error *err)
{
    const struct broker_settings *settings = broker->settings;
    const char *key_file = settings->key_file ? settings->key_file : settings->cert_file;
    return !broker->secure ||
           (succeeded(natsOptions_SetSecure(options, true), err) &&
            (!settings->ca_file ||
             succeeded(natsOptions_LoadCATrustedCertificates(options, settings->ca_file), err)) &&
            (!settings->cert_file ||
             succeeded(natsOptions_LoadCertificatesChain(options, settings->cert_file, key_file),
                       err)));
}

static void log_complaint(natsConnection *connection, natsSubscription *subscription,
                          natsStatus status, void *context)
{
    (void)subscription;
    (void)context;
    const char *text = NULL;
    natsConnection_GetLastError(connection, &text);
    log_warning("the broker complains: %s", text && *text ? text : natsStatus_GetText(status));
}

static bool connect_once(struct broker *broker, natsConnection **connection, struct error *err)
{
    natsOptions *options = NULL;
    BUG_UNLESS(natsOptions_Create(&options) == NATS_OK);
    natsOptions_SetName(options, "warpjudge");
    natsOptions_SetAllowReconnect(options, false);
    natsOptions_SetTimeout(options, NETWORK_LIMIT_MS);
    natsOptions_SetWriteDeadline(options, NETWORK_LIMIT_MS);
    natsOptions_SetPingInterval(options, PING_MS);
    natsOptions_SetMaxPingsOut(options, PINGS_UNANSWERED);
    natsOptions_SetErrorHandler(options, log_complaint, NULL);
    bool usable = set_login(broker, options, err) && set_tls(broker, options, err) &&
                  succeeded(natsOptions_SetServers(options, (const char **)broker->servers.items,
                                                   (int)broker->servers.count),
                            err);
    err->kind = usable ? ERROR_NONE : ERROR_FORBIDDEN;
    bool ok = usable && succeeded(natsConnection_Connect(connection, options), err) &&
              succeeded(natsConnection_SubscribeSync(&broker->subscription, *connection,
                                                     broker->subscription_subject),
                        err);
    natsOptions_Destroy(options);
    return ok;
}

static void use_connection(struct broker *broker, natsConnection *connection)
{
    struct frame *connected = frame_new(FRAME_CONNECTED, "", NULL, "", 0);
    connected->max_payload_bytes = (size_t)natsConnection_GetMaxPayload(connection);
    set_connected(broker, true);
    deliver(broker, connected);
    pthread_t reader;
    BUG_UNLESS(pthread_create(&reader, NULL, read_frames, broker) == 0);
    write_frames(broker, connection);
    natsConnection_Close(connection);
    pthread_join(reader, NULL);
    natsSubscription_Destroy(TAKE(broker->subscription));
}

// False once the broker is closing.
static bool pause_for(struct broker *broker, int64_t pause_ms)
{
    int64_t end_ms = clock_monotonic_ms() + pause_ms;
    struct timespec end = {end_ms / 1000, end_ms % 1000 * 1000000};
    pthread_mutex_lock(&broker->lock);
    while (!broker->closing &&
           pthread_cond_clockwait(&broker->changed, &broker->lock, CLOCK_MONOTONIC, &end) == 0) {
    }
    bool closing = broker->closing;
    pthread_mutex_unlock(&broker->lock);
    return !closing;
}

static void *keep_connected(void *argument)
{
    struct broker *broker = argument;
    for (int64_t pause_ms = 0; pause_for(broker, pause_ms);) {
        natsConnection *connection = NULL;
        struct error err = {0};
        pause_ms = MIN(MAX(2 * pause_ms, RETRY_FIRST_MS), RETRY_MAX_MS);
        if (connect_once(broker, &connection, &err)) {
            use_connection(broker, connection);
            error_format(&err, ERROR_SYSTEM, "the connection was lost");
            pause_ms = RETRY_FIRST_MS;
        }
        natsConnection_Destroy(connection);
        deliver(broker, frame_new(err.kind == ERROR_FORBIDDEN ? FRAME_REFUSED : FRAME_UNREACHABLE,
                                  "", NULL, err.message, strlen(err.message)));
    }
    nats_ReleaseThreadMemory();
    return NULL;
}

// The login never reaches libnats as part of a URL, which its messages may quote.
static void split_url(struct broker *broker, const char *url)
{
    const char *start = strstr(url, "://") + strlen("://");
    const char *at = strrchr(start, '@');
    broker->login = at ? string_format("%.*s", (int)(at - start), start) : NULL;
    broker->url = string_format("%.*s%s", (int)(start - url), url, at ? at + 1 : start);
    AUTO_FREE char *list = string_copy(broker->url);
    for (char *rest = list; rest;) {
        words_add(&broker->servers, strsep(&rest, ","));
    }
}

bool broker_open(const struct broker_settings *settings, const char *subscription,
                 struct broker **broker, struct error *err)
{
    const char *url = settings->url;
    if (!text_starts_with(url, "nats://") && !text_starts_with(url, "tls://")) {
        return error_set(err, ERROR_INVALID, "the broker's URL must begin with nats:// or tls://");
    }
    if (strchr("/@,", url[strlen(url) - 1])) {
        return error_set(err, ERROR_INVALID, "the broker's URL must end with a host or a port");
    }
    int event_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (event_fd < 0) {
        return error_errno(err, "cannot make an eventfd");
    }
    struct broker *opened = *broker = memory_new(1, sizeof *opened);
    *opened =
        (struct broker){.settings = settings,
                        .subscription_subject = string_copy(subscription),
                        .secure = strstr(url, "tls://") || settings->ca_file || settings->cert_file,
                        .event_fd = event_fd,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .changed = PTHREAD_COND_INITIALIZER};
    STAILQ_INIT(&opened->incoming.list);
    STAILQ_INIT(&opened->outgoing.list);
    split_url(opened, url);
    BUG_UNLESS(pthread_create(&opened->writer, NULL, keep_connected, opened) == 0);
    return true;
}

void broker_close(struct broker **broker)
{
    AUTO_FREE struct broker *closed = TAKE(*broker);
    if (!closed) {
        return;
    }
    pthread_mutex_lock(&closed->lock);
    closed->closing = true;
    pthread_cond_signal(&closed->changed);
    pthread_mutex_unlock(&closed->lock);
    pthread_join(closed->writer, NULL);
    drop_all(&closed->incoming);
    fd_close(&closed->event_fd);
    words_free(&closed->servers);
    free(closed->subscription_subject);
    free(closed->url);
    free(closed->login);
}

const char *broker_url(const struct broker *broker)
{
    return broker->url;
}

int broker_fd(const struct broker *broker)
{
    return broker->event_fd;
}
