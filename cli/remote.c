#include "cli/remote.h"

#include <ctype.h>
#include <curl/curl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"

#define REPLY_MAX_BYTES (16 * MIB)
#define CONNECT_LIMIT_MS 10000L
// An event stream sends a heartbeat three times as often.
#define SILENCE_LIMIT_MS 45000
#define RETRIES 3
#define FIRST_PAUSE_MS 200

struct transfer {
    const struct remote_request *request;
    CURL *curl;
    struct curl_slist *headers;
    curl_mime *form;
    char failure[CURL_ERROR_SIZE];
    struct buffer received;
    curl_off_t moved_bytes;
    int64_t moved_ms;
    remote_listener *listener;
    void *context;
    char event[32];
};

void remote_free(struct remote *remote)
{
    free(TAKE(remote->url));
    free(TAKE(remote->token));
}

bool remote_set_url(struct remote *remote, const char *url, struct error *err)
{
    CURLU *parsed = curl_url();
    bool valid = (text_starts_with(url, "http://") || text_starts_with(url, "https://")) &&
                 !strpbrk(url, "?#") &&
                 curl_url_set(parsed, CURLUPART_URL, url, CURLU_DISALLOW_USER) == CURLUE_OK;
    curl_url_cleanup(parsed);
    if (!valid) {
        return error_set(err, ERROR_INVALID,
                         "\"%s\" is not a site's address, such as https://judge.example.org", url);
    }
    size_t length = strlen(url);
    while (url[length - 1] == '/') {
        length--;
    }
    free(remote->url);
    remote->url = string_format("%.*s", (int)length, url);
    return true;
}

bool remote_set_token(struct remote *remote, const char *token, struct error *err)
{
    size_t length = 0;
    while (isgraph((unsigned char)token[length])) {
        length++;
    }
    if (!length || token[length]) {
        return error_set(err, ERROR_INVALID, "a token is one word of ASCII characters");
    }
    free(remote->token);
    remote->token = string_copy(token);
    return true;
}

static void append_escaped(struct buffer *address, const char *text)
{
    char *escaped = curl_easy_escape(NULL, text, 0);
    BUG_UNLESS(escaped);
    buffer_puts(address, escaped);
    curl_free(escaped);
}

char *remote_path(const char *collection, const char *item, const char *rest)
{
    struct buffer path = {0};
    buffer_printf(&path, "/%s/", collection);
    append_escaped(&path, item);
    buffer_puts(&path, rest);
    return buffer_take(&path);
}

static void take_events(struct transfer *transfer)
{
    struct buffer *received = &transfer->received;
    for (char *end; (end = memchr(buffer_text(received), '\n', received->bytes));) {
        const char *line = received->data;
        *end = '\0';
        AUTO_JSON cJSON *data = NULL;
        struct error ignored;
        if (text_starts_with(line, "event: ")) {
            snprintf(transfer->event, sizeof transfer->event, "%s", line + strlen("event: "));
        } else if (text_starts_with(line, "data:")) {
            line += strlen("data:");
            if (json_parse(line, strlen(line), &data, &ignored)) {
                transfer->listener(transfer->context, transfer->event, data);
            }
        }
        buffer_consume(received, (size_t)(end - received->data) + 1);
    }
}

static size_t on_data(char *data, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    buffer_append(&transfer->received, data, size * count);
    if (transfer->listener) {
        take_events(transfer);
    }
    return transfer->received.overflowed ? 0 : size * count;
}

static bool gives_up(const struct remote_request *request)
{
    return request->give_up && request->give_up();
}

static int on_progress(void *context, curl_off_t to_receive, curl_off_t received,
                       curl_off_t to_send, curl_off_t sent)
{
    (void)to_receive, (void)to_send;
    struct transfer *transfer = context;
    if (received + sent != transfer->moved_bytes) {
        transfer->moved_bytes = received + sent;
        transfer->moved_ms = clock_monotonic_ms();
    }
    return gives_up(transfer->request) ||
           clock_monotonic_ms() - transfer->moved_ms > SILENCE_LIMIT_MS;
}

static void add_header(struct transfer *transfer, const char *start, const char *value)
{
    if (value) {
        AUTO_FREE char *line = string_format("%s%s", start, value);
        transfer->headers = curl_slist_append(transfer->headers, line);
    }
}

static curl_mimepart *add_field(curl_mime *form, const char *name, const char *data, size_t bytes)
{
    curl_mimepart *part = curl_mime_addpart(form);
    curl_mime_name(part, name);
    curl_mime_data(part, data, bytes);
    return part;
}

static void set_body(struct transfer *transfer)
{
    const struct remote_request *request = transfer->request;
    if (request->file) {
        add_header(transfer, "Content-Type: ", "application/octet-stream");
        curl_easy_setopt(transfer->curl, CURLOPT_POSTFIELDSIZE, (long)request->file->bytes);
        curl_easy_setopt(transfer->curl, CURLOPT_POSTFIELDS, buffer_text(request->file));
    } else if (request->source) {
        transfer->form = curl_mime_init(transfer->curl);
        const cJSON *field = NULL;
        cJSON_ArrayForEach (field, request->body) {
            add_field(transfer->form, field->string, field->valuestring, CURL_ZERO_TERMINATED);
        }
        curl_mime_filename(add_field(transfer->form, "source", buffer_text(request->source),
                                     request->source->bytes),
                           "source.cu");
        curl_easy_setopt(transfer->curl, CURLOPT_MIMEPOST, transfer->form);
    } else if (request->method) {
        AUTO_FREE char *text = request->body ? json_print(request->body) : string_copy("");
        add_header(transfer, "Content-Type: ", "application/json");
        curl_easy_setopt(transfer->curl, CURLOPT_COPYPOSTFIELDS, text);
    }
}

// Redirects are not followed, so that a password or token goes only where the person sent it.
static CURLcode perform(struct transfer *transfer, const struct remote *remote)
{
    const struct remote_request *request = transfer->request;
    AUTO_BUFFER struct buffer address = {0};
    buffer_printf(&address, "%s/api/v1%s", remote->url, request->path);
    const cJSON *parameter = NULL;
    cJSON_ArrayForEach (parameter, request->query) {
        buffer_printf(&address, "%c%s=", parameter == request->query->child ? '?' : '&',
                      parameter->string);
        append_escaped(&address, parameter->valuestring);
    }
    CURL *curl = transfer->curl = curl_easy_init();
    BUG_UNLESS(curl);
    transfer->received.limit_bytes = REPLY_MAX_BYTES;
    transfer->moved_ms = clock_monotonic_ms();
    set_body(transfer);
    add_header(transfer, "Authorization: Bearer ", remote->token);
    add_header(transfer, "Idempotency-Key: ", request->idempotency_key);
    curl_easy_setopt(curl, CURLOPT_URL, buffer_text(&address));
    if (getenv("SSL_CERT_FILE")) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, getenv("SSL_CERT_FILE"));
    }
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, transfer->headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "warpjudge/" WARPJUDGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, CONNECT_LIMIT_MS);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, transfer->failure);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_data);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, transfer);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    return curl_easy_perform(curl);
}

static void transfer_free(struct transfer *transfer)
{
    curl_easy_cleanup(transfer->curl);
    curl_mime_free(transfer->form);
    curl_slist_free_all(transfer->headers);
    buffer_free(&transfer->received);
}

static bool explain_refusal(const struct remote *remote, long status, const char *detail,
                            struct error *err)
{
    if (status == 401 && remote->token) {
        return error_set(err, ERROR_UNAUTHENTICATED,
                         "%s; get another with: warpjudge login %s NAME", detail, remote->url);
    }
    // A full disk is a refusal, which asking again would not change.
    if (status >= 500 && status != 507) {
        return error_set(err, ERROR_SYSTEM, "%s failed (HTTP %ld): %s", remote->url, status,
                         detail);
    }
    if (status == 429) {
        return error_set(err, ERROR_TOO_MANY, "%s", detail);
    }
    return error_set(err, status == 404 ? ERROR_NOT_FOUND : ERROR_INVALID, "%s", detail);
}

static bool read_reply(const struct transfer *transfer, const struct remote *remote, cJSON **reply,
                       struct error *err)
{
    long status = 0;
    const char *elsewhere = NULL;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(transfer->curl, CURLINFO_REDIRECT_URL, &elsewhere);
    if (status == 200 && transfer->request->download) {
        buffer_append(transfer->request->download, buffer_text(&transfer->received),
                      transfer->received.bytes);
        return true;
    }
    AUTO_JSON cJSON *json = NULL;
    bool parsed =
        json_parse(buffer_text(&transfer->received), transfer->received.bytes, &json, err);
    if (status / 100 == 2 && (!reply || (parsed && cJSON_IsObject(json)))) {
        if (reply) {
            *reply = TAKE(json);
        }
        return true;
    }
    if (json_string_or(json, "detail", NULL) && json_member(json, "status")) {
        return explain_refusal(remote, status, json_string_or(json, "detail", ""), err);
    }
    if (elsewhere) {
        return error_set(err, ERROR_INVALID, "%s redirects to %s: log in at the site's own address",
                         remote->url, elsewhere);
    }
    if (status >= 500) {
        return explain_refusal(remote, status, "the site may be down", err);
    }
    return error_set(err, ERROR_INVALID,
                     "%s does not answer as a warpjudge site (HTTP %ld): check the address",
                     remote->url, status);
}

static bool call_once(const struct remote *remote, const struct remote_request *request,
                      cJSON **reply, struct error *err)
{
    CLEANUP(transfer_free) struct transfer transfer = {.request = request};
    CURLcode outcome = perform(&transfer, remote);
    if (outcome == CURLE_OK) {
        return read_reply(&transfer, remote, reply, err);
    }
    if (transfer.received.overflowed) {
        return error_set(err, ERROR_TOO_LARGE, "%s sent more than %llu MiB", remote->url,
                         REPLY_MAX_BYTES / MIB);
    }
    const char *cause = *transfer.failure ? transfer.failure : curl_easy_strerror(outcome);
    return error_set(err, ERROR_SYSTEM, "cannot reach %s: %s", remote->url,
                     outcome == CURLE_ABORTED_BY_CALLBACK ? "it does not answer" : cause);
}

bool remote_call(const struct remote *remote, const struct remote_request *request, cJSON **reply,
                 struct error *err)
{
    int retries = !request->method || request->idempotency_key ? RETRIES : 0;
    struct error failure = {0};
    for (int i = 0; !call_once(remote, request, reply, &failure); i++) {
        if (i == retries || failure.kind != ERROR_SYSTEM || gives_up(request)) {
            *err = failure;
            return false;
        }
        poll(NULL, 0, FIRST_PAUSE_MS << i);
    }
    return true;
}

void remote_listen(const struct remote *remote, const struct remote_request *request,
                   remote_listener *listener, void *context)
{
    CLEANUP(transfer_free)
    struct transfer transfer = {.request = request, .listener = listener, .context = context};
    perform(&transfer, remote);
}
