// Requests to a whole site, which runs on a thread of this process with a judge that never answers.
// An input is a letter for the caller, then "METHOD PATH", and on the next line the body: a
// multipart form if it starts with "--". No request may crash the site or get a 500.
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/paths.h"
#include "base/text.h"
#include "server/routes.h"
#include "server/server.h"
#include "tests/fuzz/fuzz.h"
#include "tests/scratch.h"

// Requests delete things, so a site is replaced after this many.
#define REQUESTS_A_SITE 4000
#define START_MS 1800000000000

static const char callers[] = "amcv"; // admin, member, candidate, visitor

static struct {
    char *folder;
    pthread_t thread;
    sem_t ready;
    int stop[2];
    uint16_t port;
    char *setup_code;
    char *tokens[sizeof callers];
    int requests;
} site;

static _Atomic int64_t date_ms;

static int64_t now_ms(void)
{
    return date_ms;
}

static void on_ready(const char *url, const char *setup_url)
{
    site.port = strtol(strrchr(url, ':') + 1, NULL, 10);
    site.setup_code = string_copy(strchr(setup_url, '=') + 1);
    sem_post(&site.ready);
}

static void *serve(void *unused)
{
    static const char judge[] =
        "echo '{\"type\":\"ready\",\"backend\":\"cuda\",\"device\":\"GPU\",\"toolchain\":\"13\"}';"
        "exec cat >/dev/null";
    AUTO_FREE char *tracks = path_of_shared("problems/tracks.json");
    struct server_settings settings = {
        .data_folder = site.folder,
        .listen = "127.0.0.1:0",
        .http = HTTP_USUAL_SETTINGS,
        .pages_folder = site.folder,
        .tracks_file = tracks,
        .judge_command = (const char *const[]){"/bin/sh", "-c", judge, NULL},
        .judge_silence_limit_ms = INT32_MAX,
        .now_ms = now_ms,
        .stop_fd = site.stop[0],
        .on_ready = on_ready,
    };
    struct error err;
    BUG_UNLESS(server_run(&settings, &err));
    return unused;
}

// Returns the answer, or as much as came at once, since an event stream has no end.
static const char *ask(char caller, const char *line, const char *body, size_t body_bytes)
{
    static char answer[8192];
    const char *token = site.tokens[strchr(callers, caller) - callers];
    AUTO_BUFFER struct buffer request = {0};
    buffer_printf(&request, "%s HTTP/1.0\r\nContent-Length: %zu\r\n", line, body_bytes);
    if (token) {
        buffer_printf(&request, "Authorization: Bearer %s\r\n", token);
    }
    if (body_bytes > 1 && memcmp(body, "--", 2) == 0) {
        buffer_puts(&request, "Content-Type: multipart/form-data; boundary=fence\r\n");
    }
    buffer_puts(&request, "\r\n");
    buffer_append(&request, body, body_bytes);

    struct sockaddr_in address = {AF_INET, htons(site.port), {htonl(INADDR_LOOPBACK)}, {0}};
    AUTO_CLOSE int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    BUG_UNLESS(fd >= 0);
    // A reset leaves no port in TIME_WAIT.
    setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    BUG_UNLESS(connect(fd, (struct sockaddr *)&address, sizeof address) == 0);
    send(fd, request.data, request.bytes, MSG_NOSIGNAL);
    size_t bytes = 0;
    for (ssize_t more;
         (more = TEMP_FAILURE_RETRY(read(fd, answer + bytes, sizeof answer - 1 - bytes))) > 0;) {
        bytes += more;
        if (strstr(line, "/events")) {
            break;
        }
    }
    answer[bytes] = '\0';
    BUG_UNLESS(!text_starts_with(answer + strcspn(answer, " "), " 500"));
    return answer;
}

// Posts, and returns what follows `before` in the answer, up to a quote. The caller frees it.
static char *post(char caller, const char *path, const char *body, const char *before)
{
    AUTO_FREE char *line = string_format("POST " API "%s", path);
    const char *found = strstr(ask(caller, line, body, strlen(body)), before);
    BUG_UNLESS(found);
    found += strlen(before);
    return strndup(found, strcspn(found, "\""));
}

#define EVENT "\"title\":\"Cup\",\"device\":\"GPU\",\"problems\":[\"sum\"]"
#define CONTEST                                                                                    \
    "{" EVENT ",\"scoring\":\"speed\",\"starts_ms\":1800000000001,\"ends_ms\":1800003000000}"
#define SCREEN                                                                                     \
    "{" EVENT ",\"duration_ms\":3600000,\"staff\":[\"root\"],\"blind\":true,\"solutions\":false}"
#define ADA "{\"name\":\"ada\",\"password\":\"correct horse\"}"

static void populate(void)
{
    AUTO_FREE char *root = string_format(
        "{\"name\":\"root\",\"password\":\"correct horse\",\"invite\":\"%s\"}", site.setup_code);
    free(post('v', "/users", root, " 201"));
    free(post('v', "/users", ADA, " 201"));
    site.tokens[0] = post('v', "/tokens", root, "\"token\":\"");
    site.tokens[1] = post('v', "/tokens", ADA, "\"token\":\"");
    free(post('a', "/contests", CONTEST, " 201"));
    free(post('a', "/screens", SCREEN, " 201"));
    site.tokens[2] = post('a', "/screens/2/candidates", "{\"names\":\"Cleo\"}", "/screen#");
    free(post('c', "/candidate/start", "", " 200"));
    free(post('m', "/contests/1/entry", "", " 201"));
    free(post('m', "/submissions", "{\"problem\":\"sum\",\"source\":\"x\"}", " 202"));
}

static void stop_site(void)
{
    close(site.stop[1]);
    pthread_join(site.thread, NULL);
    close(site.stop[0]);
    scratch_remove(&site.folder);
    free(site.setup_code);
    for (size_t i = 0; i < ARRAY_COUNT(site.tokens); i++) {
        free(site.tokens[i]);
    }
    memset(&site, 0, sizeof site);
}

static void start_site(void)
{
    if (!date_ms) {
        signal(SIGPIPE, SIG_IGN);
        atexit(stop_site);
    }
    date_ms = START_MS;
    site.folder = scratch_new();
    BUG_UNLESS(pipe2(site.stop, O_CLOEXEC) == 0 && sem_init(&site.ready, 0, 0) == 0 &&
               pthread_create(&site.thread, NULL, serve, NULL) == 0);
    while (sem_wait(&site.ready) != 0) {
    }
    populate();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    const char *input = (const char *)data;
    const char *end = bytes ? memchr(input, '\n', bytes) : NULL;
    if (!end || !input[0] || !strchr(callers, input[0])) {
        return 0;
    }
    if (site.requests == REQUESTS_A_SITE) {
        stop_site();
    }
    if (site.requests++ == 0) {
        start_site();
    }
    date_ms += 1000;
    AUTO_FREE char *line = fuzz_text(data + 1, end - input - 1);
    // These would lock a caller out, and a stray line break would leave the site waiting.
    if (!strstr(line, "DELETE " API "/tokens") && !strstr(line, "/link") && !strchr(line, '\r')) {
        ask(input[0], line, end + 1, input + bytes - end - 1);
    }
    return 0;
}

static void seed_routes(void)
{
    for (const struct route *route = routes; route->path; route++) {
        if (strcmp(route->method, "DELETE") == 0) {
            continue;
        }
        int before = (int)strcspn(route->path, "{");
        const char *after = route->path[before] ? strchr(route->path, '}') + 1 : "";
        const char *name = !route->path[before]               ? ""
                           : strstr(route->path, "{slug}")    ? "sum"
                           : strstr(route->path, "{name}")    ? "ada"
                           : strstr(route->path, "/screens/") ? "2"
                                                              : "1";
        fuzz_seed_text("%c%s %.*s%s%s?limit=2&offset=1\n%s",
                       route->access == ACCESS_CANDIDATE ? 'c' : 'a', route->method, before,
                       route->path, name, after, route->max_body_bytes ? "{\"text\":\"x\"}" : "");
    }
}

void fuzz_make_seeds(void)
{
    static const char *const seeds[] = {
        "mPOST " API "/submissions\n{\"problem\":\"sum\",\"source\":\"\\u00e9\",\"contest\":1}",
        "mPOST " API "/submissions\n{\"kind\":\"run\",\"problem\":\"matmul\",\"source\":\"x\","
        "\"sizes\":{\"M\":3,\"K\":1e3},\"device\":\"GPU\"}",
        "mPOST " API "/submissions\n{\"kind\":\"play\",\"source\":\"x\",\"arguments\":[\"a\"]}",
        "cPOST " API "/submissions\n--fence\r\nContent-Disposition: form-data; name=\"problem\"\r\n"
        "\r\nsum\r\n--fence\r\nContent-Disposition: form-data; name=\"source\"; filename=\"a\"\r\n"
        "\r\n\xef\xbb\xbfx\xff\r\n--fence--\r\n",
        "mPOST " API "/shares\n{\"source\":\"x\",\"options\":{\"debug\":true}}",
        "cPUT " API "/candidate/drafts/sum\n{\"source\":\"a\",\"revision\":0,\"edits\":"
        "[{\"at_ms\":1,\"from\":0,\"to\":9,\"text\":\"a\",\"paste\":true}]}",
        "aPOST " API "/contests\n" CONTEST,
        "aPATCH " API "/contests/1\n{\"freeze_ms\":1800002000000,\"team_size\":2}",
        "aPOST " API "/screens\n" SCREEN,
        "aPOST " API "/contests/1/roster\n{\"csv\":\"user,team\\nada,A\",\"dry_run\":true}",
        "aPOST " API "/screens/2/candidates\n{\"names\":\"Al <al@example.org>\\nBo\"}",
        "aPATCH " API "/entrants/2\n{\"extra_ms\":1000,\"disqualified\":false}",
        "aPATCH " API "/candidates/1\n{\"extra_ms\":1000}",
        "aPOST " API "/contests/1/rejudge\n{\"problem\":\"sum\"}",
        "mPOST " API "/contests/1/questions\n{\"text\":\"NaN?\",\"problem\":\"sum\"}",
        "aPUT " API "/admin/settings\n{\"sign_up\":\"open\"}",
        "aGET " API "/submissions?user=ada&problem=sum&kind=submit&verdict=accepted\n",
        "vGET /../assets/%2e%2e/index.html\n",
    };
    for (size_t i = 0; i < ARRAY_COUNT(seeds); i++) {
        fuzz_seed(seeds[i], strlen(seeds[i]));
    }
    seed_routes();
}
