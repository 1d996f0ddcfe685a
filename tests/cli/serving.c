// warpjudge serve as an operator sets it up: behind a proxy, with limits, a log and metrics.
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/paths.h"
#include "tests/cli/shell.h"

#define MOST_CONNECTIONS 16

static void serve(const char *settings)
{
    site_write("conf", text("listen = 127.0.0.1:0\ndevice = emulator\n%s", settings));
    const char *line = text("cd '%s' && exec '%s' serve --config conf 2>log", site.folder,
                            (char *)keep(path_in_root("bin/warpjudge"), free));
    site_start_command((const char *const[]){"/bin/sh", "-c", line, NULL});
    assert_contains(site.said, "serving at");
}

static long guess_from(const char *first_line, const char *second_line)
{
    return call_with((struct call){"POST", "/tokens", .headers = {first_line, second_line},
                                   .body = "{\"name\":\"ada\",\"password\":\"a wrong guess\"}"})
        .status;
}

static struct reply metrics(const char *who)
{
    return call_with((struct call){"GET", "/metrics", .at_root = true, .headers = {who}});
}

static void assert_log_is_json_without(const char *const *secrets)
{
    const char *log = site_read("log");
    for (const char *line = log; *line; line = strchr(line, '\n') + 1) {
        AUTO_JSON cJSON *entry = NULL;
        struct error err;
        assert_ok(json_parse(line, strcspn(line, "\n"), &entry, &err), err);
        assert_non_null(json_member(entry, "level"));
    }
    for (; *secrets; secrets++) {
        assert_null(strstr(log, *secrets));
    }
}

static void behind_a_proxy_clients_are_told_apart_and_logged(NO_STATE)
{
    serve("trusted-proxy = 127.0.0.1\nlog-format = json\nlog-requests = true\n"
          "metrics-token = scraper's-own\n");
    const char *ada = sign_up("ada");
    for (int i = 0; i < 10; i++) {
        assert_int_equal(
            guess_from(text("X-Forwarded-For: 203.0.113.%d", i), "X-Forwarded-For: 192.0.2.1"),
            401);
    }
    assert_int_equal(guess_from("X-Forwarded-For: 192.0.2.1", NULL), 429);
    assert_int_equal(guess_from("X-Forwarded-For: 192.0.2.2", NULL), 401);

    const char *code = at(expect(201, ada, "POST", "/shares", "{'source':'unshown'}"), "code");
    get(ada, text("/shares/%s?hidden=1", code));
    assert_at(await(ada, submit(ada, "unshown")), "verdict", "compile_error");

    assert_int_equal(metrics(NULL).status, 401);
    assert_int_equal(metrics(ada).status, 401);
    const char *figures = metrics("Authorization: Bearer scraper's-own").body;
    assert_contains(figures, "warpjudge_verdict_seconds_bucket{le=\"+Inf\"} 1\n");
    assert_contains(figures, "warpjudge_http_refusals_total{status=\"429\"} 1\n");

    assert_int_equal(site_stop(SIGTERM), 0);
    assert_log_is_json_without((const char *const[]){PASSWORD, strrchr(ada, ' ') + 1, code,
                                                     "hidden", "unshown", "scraper",
                                                     site.setup_code, NULL});
    assert_contains(site_read("log"), "\"route\":\"/api/v1/tokens\",\"status\":429");
    assert_contains(site_read("log"), "\"client\":\"192.0.2.2\"");
    assert_contains(site_read("log"), "\"verdict\":\"compile_error\"");
}

static void slow_and_surplus_clients_are_told_so(NO_STATE)
{
    serve(text("request-seconds = 1\nmax-connections = %d\n", MOST_CONNECTIONS));
    int in_headers = send_raw("GET /healthz HTTP/1.1\r\nHost: a");
    int in_body = send_raw("POST /api/v1/users HTTP/1.1\r\nHost: a\r\nContent-Length: 99\r\n\r\n{");
    assert_contains(read_until(in_headers, "too long"), "408 Request Timeout");
    assert_contains(read_until(in_body, "too long"), "408 Request Timeout");
    close(in_headers);
    close(in_body);

    // While the server is stopped these gather, so that it meets them all at one moment.
    int crowd[2 * MOST_CONNECTIONS];
    kill(site.pid, SIGSTOP);
    for (size_t i = 0; i < ARRAY_COUNT(crowd); i++) {
        crowd[i] = send_raw("GET /api/v1/session HTTP/1.1\r\nHost: a\r\n\r\n");
    }
    kill(site.pid, SIGCONT);
    int refused = 0;
    for (size_t i = 0; i < ARRAY_COUNT(crowd); i++) {
        const char *answer = read_until(crowd[i], "}");
        refused += strstr(answer, " 503 ") && strstr(answer, "limit of 16 connections");
        assert_true(strstr(answer, " 200 ") || strstr(answer, "Retry-After"));
    }
    assert_in_range(refused, 1, MOST_CONNECTIONS);
    for (size_t i = 0; i < ARRAY_COUNT(crowd); i++) {
        close(crowd[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(behind_a_proxy_clients_are_told_apart_and_logged),
        FOLDER_TEST(slow_and_surplus_clients_are_told_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
