#include "tests/server/peers.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

struct peer {
    int listener; // 0 while it is stopped
    pthread_t thread;
    void (*converse)(int fd, FILE *input);
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static cJSON *answers;
static cJSON *heard;
static cJSON *messages;
static const char *recipient_reply;

static void put(cJSON *object, const char *key, const char *value)
{
    pthread_mutex_lock(&lock);
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    cJSON_AddStringToObject(object, key, value);
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
}

static void converse_http(int fd, FILE *input)
{
    AUTO_BUFFER struct buffer request = {0};
    char line[4096];
    while (fgets(line, sizeof line, input) && strcmp(line, "\r\n") != 0) {
        buffer_puts(&request, line);
    }
    const char *length = strstr(buffer_text(&request), "Content-Length:");
    size_t bytes = length ? strtoul(strchr(length, ' '), NULL, 10) : 0;
    buffer_append(&request, line, fread(line, 1, bytes < sizeof line ? bytes : sizeof line, input));
    const char *start = strchrnul(buffer_text(&request), '/');
    AUTO_FREE char *path = string_format("%.*s", (int)strcspn(start, " "), start);
    put(heard, path, buffer_text(&request));
    pthread_mutex_lock(&lock);
    AUTO_FREE char *answer = string_copy(json_string_or(answers, path, "404 No\r\n\r\n"));
    pthread_mutex_unlock(&lock);
    if (*answer) {
        dprintf(fd, "HTTP/1.0 %s", answer);
    } else {
        fgetc(input);
    }
}

static void receive_message(FILE *input)
{
    AUTO_BUFFER struct buffer message = {0};
    char line[1024];
    while (fgets(line, sizeof line, input) && strcmp(line, ".\r\n") != 0) {
        buffer_puts(&message, line);
    }
    pthread_mutex_lock(&lock);
    json_append_format(messages, "%s", buffer_text(&message));
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
}

static void converse_smtp(int fd, FILE *input)
{
    char line[1024];
    dprintf(fd, "220 Hello\r\n");
    while (fgets(line, sizeof line, input)) {
        if (text_starts_with(line, "DATA")) {
            dprintf(fd, "354 Go on\r\n");
            receive_message(input);
        }
        pthread_mutex_lock(&lock);
        dprintf(fd, "%s\r\n", text_starts_with(line, "RCPT") ? recipient_reply : "250 OK");
        pthread_mutex_unlock(&lock);
    }
}

static struct peer provider = {.converse = converse_http};
static struct peer mailbox = {.converse = converse_smtp};

static void *serve(void *context)
{
    const struct peer *peer = context;
    for (int fd; (fd = accept4(peer->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        FILE *input = fdopen(fd, "r");
        BUG_UNLESS(input);
        peer->converse(fd, input);
        fclose(input);
    }
    return NULL;
}

static const char *start(struct peer *peer, const char *scheme)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t bytes = sizeof address;
    peer->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    BUG_UNLESS(peer->listener > 0 &&
               bind(peer->listener, (struct sockaddr *)&address, bytes) == 0 &&
               listen(peer->listener, 16) == 0 &&
               getsockname(peer->listener, (struct sockaddr *)&address, &bytes) == 0 &&
               pthread_create(&peer->thread, NULL, serve, peer) == 0);
    return text("%s://127.0.0.1:%d", scheme, ntohs(address.sin_port));
}

static void stop(struct peer *peer)
{
    if (peer->listener) {
        shutdown(peer->listener, SHUT_RDWR);
        pthread_join(peer->thread, NULL);
        close(peer->listener);
        peer->listener = 0;
    }
}

int peers_teardown(void **state)
{
    int status = site_teardown(state);
    stop(&provider);
    stop(&mailbox);
    cJSON_Delete(TAKE(answers));
    cJSON_Delete(TAKE(heard));
    cJSON_Delete(TAKE(messages));
    return status;
}

const char *provider_start(void)
{
    answers = cJSON_CreateObject();
    heard = cJSON_CreateObject();
    return start(&provider, "http");
}

void provider_answer(const char *path, int status, const char *json)
{
    put(answers, path, text("%d So\r\n\r\n%s", status, json));
}

const char *provider_heard(const char *path)
{
    pthread_mutex_lock(&lock);
    const char *request = text("%s", json_string_or(heard, path, ""));
    pthread_mutex_unlock(&lock);
    return request;
}

void provider_ignore(const char *path)
{
    put(answers, path, "");
}

void provider_await(const char *path)
{
    pthread_mutex_lock(&lock);
    while (!json_member(heard, path)) {
        pthread_cond_wait(&changed, &lock);
    }
    pthread_mutex_unlock(&lock);
}

void provider_stop(void)
{
    stop(&provider);
}

const char *mailbox_start(void)
{
    messages = cJSON_CreateArray();
    recipient_reply = "250 OK";
    return start(&mailbox, "smtp");
}

void mailbox_answer(const char *reply)
{
    pthread_mutex_lock(&lock);
    recipient_reply = reply;
    pthread_mutex_unlock(&lock);
}

const char *mailbox_next(void)
{
    pthread_mutex_lock(&lock);
    while (!messages->child) {
        pthread_cond_wait(&changed, &lock);
    }
    AUTO_JSON cJSON *item = cJSON_DetachItemFromArray(messages, 0);
    pthread_mutex_unlock(&lock);
    const char *body = strstr(item->valuestring, "\r\n\r\n");
    BUG_UNLESS(body);
    AUTO_FREE unsigned char *plain = memory_new(strlen(body), 1);
    assert_int_equal(sodium_base642bin(plain, strlen(body), body, strlen(body), "\r\n", NULL, NULL,
                                       sodium_base64_VARIANT_ORIGINAL),
                     0);
    return text("%.*s\r\n\r\n%s", (int)(body - item->valuestring), item->valuestring, plain);
}

const char *secret_after(const char *whole, const char *mark)
{
    assert_contains(whole, mark);
    const char *secret = strstr(whole, mark) + strlen(mark);
    return text("%.*s", (int)strcspn(secret, "&;\r\n\""), secret);
}

void site_restart_with(const char *settings)
{
    if (site.pid) {
        site_stop(SIGTERM);
    }
    site_write("settings", requoted(text("{%s}", settings)));
    site_start();
}
