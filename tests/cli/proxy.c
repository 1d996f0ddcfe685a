#include "tests/cli/proxy.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "tests/server/harness.h"

#define BAD_GATEWAY "HTTP/1.0 502 Bad Gateway\r\n\r\n<h1>Bad Gateway</h1>"
// More than one call's retries.
#define FAILED_POLLS 5

struct proxy {
    int listener;
    pid_t pid;
    const char *url;
};

static void proxy_stop(void *memory)
{
    AUTO_FREE struct proxy *proxy = memory;
    if (proxy->pid > 0) {
        kill(proxy->pid, SIGKILL);
        waitpid(proxy->pid, NULL, 0);
    }
    close(proxy->listener);
}

static struct proxy *proxy_bind(void)
{
    struct proxy *proxy = keep(memory_new(1, sizeof *proxy), proxy_stop);
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t bytes = sizeof place;
    proxy->listener = assert_fd(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    assert_int_equal(bind(proxy->listener, (struct sockaddr *)&place, bytes), 0);
    assert_int_equal(getsockname(proxy->listener, (struct sockaddr *)&place, &bytes), 0);
    proxy->url = text("http://127.0.0.1:%d", ntohs(place.sin_port));
    return proxy;
}

static const char *read_request(int client)
{
    const char *request = read_until(client, "\r\n\r\n");
    bool form_unfinished = strstr(request, "multipart/form-data") && !strstr(request, "--\r\n");
    for (char byte = 0; form_unfinished && read(client, &byte, 1) == 1;) {
        request = text("%s%c", request, byte);
        form_unfinished = !strstr(request, "--\r\n");
    }
    return request;
}

static const char *forward(const char *request)
{
    int first_line = (int)strcspn(request, "\n") + 1;
    AUTO_CLOSE int upstream =
        send_raw(text("%.*sConnection: close\r\n%s", first_line, request, request + first_line));
    struct buffer answer = {0};
    struct error err = {0};
    BUG_UNLESS(fd_read_all(upstream, &answer, &err));
    return keep(buffer_take(&answer), free);
}

static const char *answer_unreliably(const char *request)
{
    static int submissions;
    static int polls;
    if (strstr(request, "/events ") ||
        (text_starts_with(request, "GET /api/v1/submissions/") && polls++ < FAILED_POLLS)) {
        return BAD_GATEWAY;
    }
    const char *answer = forward(request);
    return text_starts_with(request, "POST /api/v1/submissions ") && !submissions++ ? "" : answer;
}

static const char *proxy_start(const char *fixed_answer)
{
    struct proxy *proxy = proxy_bind();
    assert_int_equal(listen(proxy->listener, 8), 0);
    proxy->pid = fork();
    if (proxy->pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        // The site stops only once nobody holds its input.
        close(site.input);
    }
    while (proxy->pid == 0) {
        AUTO_CLOSE int client = accept(proxy->listener, NULL, NULL);
        BUG_UNLESS(client >= 0);
        const char *request = read_request(client);
        const char *answer = fixed_answer ? fixed_answer : answer_unreliably(request);
        send(client, answer, strlen(answer), MSG_NOSIGNAL);
    }
    return proxy->url;
}

const char *proxy_down(void)
{
    return proxy_bind()->url;
}

const char *proxy_answering(const char *status, const char *headers, const char *body)
{
    return proxy_start(text("HTTP/1.0 %s\r\n%s\r\n%s", status, headers, body));
}

const char *proxy_unreliable(void)
{
    return proxy_start(NULL);
}
