#include <arpa/inet.h>
#include <curl/curl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "tests/server/harness.h"

static size_t collect(char *data, size_t size, size_t count, void *buffer)
{
    buffer_append(buffer, data, size * count);
    return size * count;
}

static void delete_json(void *json)
{
    cJSON_Delete(json);
}

struct reply call_with(struct call call)
{
    struct curl_slist *headers = NULL;
    for (size_t i = 0; i < ARRAY_COUNT(call.headers); i++) {
        headers = call.headers[i] ? curl_slist_append(headers, call.headers[i]) : headers;
    }
    struct buffer head = {0};
    struct buffer body = {0};
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL,
                     text("%s%s%s", site.url, call.at_root ? "" : "/api/v1", call.path));
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, call.method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &head);
    if (call.body) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, call.body);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE,
                         call.body_bytes ? (long)call.body_bytes : -1L);
    }
    CURLcode outcome = curl_easy_perform(curl);
    struct reply reply = {.headers = keep(buffer_take(&head), free),
                          .body = keep(buffer_take(&body), free)};
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    assert_string_equal(curl_easy_strerror(outcome), curl_easy_strerror(CURLE_OK));
    reply.json = keep(cJSON_Parse(reply.body), delete_json);
    if (!call.at_root) {
        assert_documented(call.method, call.path, reply);
    }
    return reply;
}

const char *requoted(const char *json)
{
    char *copy = keep(string_copy(json), free);
    for (char *quote = copy; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return copy;
}

struct reply call(const char *who, const char *method, const char *path, const char *json)
{
    return call_with((struct call){method, path, .headers = {who, "Content-Type: application/json"},
                                   .body = json ? requoted(json) : NULL});
}

struct reply expect(long status, const char *who, const char *method, const char *path,
                    const char *json)
{
    struct reply reply = call(who, method, path, json);
    if (reply.status != status) {
        fail_msg("%s %s gave %ld, not %ld: %s", method, path, reply.status, status, reply.body);
    }
    return reply;
}

struct reply get(const char *who, const char *path)
{
    return expect(200, who, "GET", path, NULL);
}

static const cJSON *follow(const cJSON *json, const char *path)
{
    char *rest = keep(string_copy(path), free);
    for (const char *step; (step = strsep(&rest, ".")) && *step;) {
        json = cJSON_IsArray(json) ? cJSON_GetArrayItem(json, (int)strtol(step, NULL, 10))
                                   : json_member(json, step);
    }
    return json;
}

const char *at(struct reply reply, const char *path)
{
    const cJSON *value = follow(reply.json, path);
    if (!value) {
        return "absent";
    }
    return cJSON_IsString(value) ? value->valuestring : keep(json_print(value), free);
}

const char *each(struct reply reply, const char *list, const char *key)
{
    const char *joined = "";
    const cJSON *items = follow(reply.json, list);
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, items) {
        joined = text("%s%s%s", joined, *joined ? " " : "", at((struct reply){.json = item}, key));
    }
    return joined;
}

void assert_refused(struct reply reply, long status, const char *cause)
{
    assert_contains(at(reply, "detail"), cause);
    assert_int_equal(reply.status, status);
    assert_contains(reply.headers, "Content-Type: application/problem+json");
}

const char *credentials(const char *name)
{
    return text("{'name':'%s','password':'" PASSWORD "'}", name);
}

const char *sign_in(const char *name)
{
    return text("Authorization: Bearer %s",
                at(expect(201, NULL, "POST", "/tokens", credentials(name)), "token"));
}

const char *sign_up(const char *name)
{
    expect(201, NULL, "POST", "/users", credentials(name));
    return sign_in(name);
}

const char *sign_up_admin(void)
{
    expect(201, NULL, "POST", "/users",
           text("{'name':'root','password':'" PASSWORD "','invite':'%s'}", site.setup_code));
    return sign_in("root");
}

const char *submit_with(const char *who, const char *members, const char *script)
{
    AUTO_JSON cJSON *source = cJSON_CreateString(requoted(script));
    const char *body = text("{%s,'source':%s}", members, (char *)keep(json_print(source), free));
    return text("/submissions/%s", at(expect(202, who, "POST", "/submissions", body), "id"));
}

const char *submit(const char *who, const char *script)
{
    return submit_with(who, "'problem':'vector-add'", script);
}

struct reply await(const char *who, const char *submission)
{
    assert_contains(get(who, text("%s/events", submission)).body, "event: done\n");
    return get(who, submission);
}

const char *solve(const char *who, const char *result)
{
    const char *submission = submit(who, text("{'result':{%s}}", result));
    await(who, submission);
    return submission;
}

struct reply post_form(const char *who, const char *body, size_t bytes)
{
    return call_with(
        (struct call){"POST", "/submissions",
                      .headers = {who, "Content-Type: multipart/form-data; boundary=fence"},
                      .body = body, .body_bytes = bytes});
}

struct reply post_file(const char *who, const char *source)
{
    return post_form(who, text(FORM_START "%s" FORM_END, source), 0);
}

int send_raw_to(int port, const char *request)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int fd = assert_fd(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    assert_int_equal(connect(fd, (struct sockaddr *)&address, sizeof address), 0);
    struct error err = {0};
    assert_ok(fd_write_all(fd, request, strlen(request), &err), err);
    return fd;
}

int send_raw(const char *request)
{
    return send_raw_to((int)strtol(strrchr(site.url, ':') + 1, NULL, 10), request);
}

// HTTP/1.0, so that no chunk's length falls inside an event.
int open_events(const char *who, const char *submission)
{
    return send_raw(text("GET /api/v1%s/events HTTP/1.0\r\n%s\r\n\r\n", submission, who));
}

const char *read_until(int fd, const char *wanted)
{
    struct buffer heard = {0};
    char chunk[4096];
    for (ssize_t bytes = 0;
         !strstr(buffer_text(&heard), wanted) && (bytes = read(fd, chunk, sizeof chunk)) > 0;) {
        buffer_append(&heard, chunk, (size_t)bytes);
    }
    const char *all = keep(buffer_take(&heard), free);
    assert_contains(all, wanted);
    return all;
}

void await_start(const char *who, const char *submission)
{
    AUTO_CLOSE int events = open_events(who, submission);
    read_until(events, "checking");
}

const char *submit_held(const char *who)
{
    const char *submission = submit(who, "{'hold':true}");
    await_start(who, submission);
    return submission;
}
