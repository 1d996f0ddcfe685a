// Bodies, good and bad, and the pages.
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "protocol/verdict.h"
#include "tests/server/harness.h"

static struct reply post_source(const char *who, const char *escaped)
{
    return call(who, "POST", "/submissions",
                text("{'problem':'vector-add','source':'%s'}", escaped));
}

static const char *stored_source(const char *who, struct reply accepted)
{
    assert_int_equal(accepted.status, 202);
    return at(await(who, text("/submissions/%s", at(accepted, "id"))), "source");
}

static void file_arrives_as_it_was_saved(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *saved = "\xEF\xBB\xBF// 加法\r\n--fenc\r\nint a;\r\n";
    assert_string_equal(stored_source(ada, post_file(ada, saved)), saved);
    assert_string_equal(stored_source(ada, post_file(ada, "// caf\xE9\nint a;")),
                        "// caf\uFFFD\nint a;");
}

static void near_boundaries_do_not_cut_a_file(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *pieces[] = {"\r", "\n", "\r\n", "--", "\r\n--", "\r\n--fenc", " ", "x"};
    unsigned seed = 1;
    for (size_t bytes = 1; bytes < SOURCE_MAX_BYTES - 16; bytes += bytes / 2 + 1) {
        AUTO_BUFFER struct buffer file = {0};
        while (file.bytes < bytes) {
            buffer_puts(&file, pieces[(size_t)rand_r(&seed) % ARRAY_COUNT(pieces)]);
        }
        const char *source = buffer_text(&file);
        assert_true(strcmp(stored_source(ada, post_file(ada, source)), source) == 0);
    }
}

static void source_may_fill_its_limit_however_it_is_escaped(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *largest = repeated("\x01", SOURCE_MAX_BYTES);
    const char *escaped = repeated("\\u0001", SOURCE_MAX_BYTES);
    assert_true(strcmp(stored_source(ada, post_source(ada, escaped)), largest) == 0);
    assert_true(strcmp(stored_source(ada, post_file(ada, largest)), largest) == 0);
    size_t sizes[] = {SOURCE_MAX_BYTES + 1, 3 * MIB};
    for (size_t i = 0; i < ARRAY_COUNT(sizes); i++) {
        assert_refused(post_source(ada, repeated("x", sizes[i])), 413, "256 KiB");
        assert_refused(post_file(ada, repeated("x", sizes[i])), 413, "256 KiB");
    }
}

static void oversized_body_is_refused_however_it_is_sent(NO_STATE)
{
    const char *headers[] = {"Expect:", "Expect: 100-continue", "Transfer-Encoding: chunked"};
    for (size_t i = 0; i < ARRAY_COUNT(headers); i++) {
        struct call huge = {"POST", "/users", .headers = {headers[i]}, .body = repeated("x", MIB)};
        assert_refused(call_with(huge), 413, "16 KiB");
    }
    AUTO_CLOSE int fd =
        send_raw("POST /api/v1/users HTTP/1.0\r\nContent-Length: 9999999999\r\n\r\n");
    read_until(fd, "too large");
}

static void malformed_json_names_its_fault(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *cases[][2] = {
        {"{'source':", "syntax error"},
        {"{} {}", "after its end"},
        {"[]", "JSON object"},
        {repeated("[", 5000), "nested"},
        {"{'source':'\xFF'}", "not UTF-8"},
        {"{'source':'a\\u0000b'}", "NUL"},
        {"{'source':'a'}", "\"problem\" is missing"},
        {"{'problem':'vector-add'}", "\"source\" is missing"},
        {"{'problem':'vector-add','source':7}", "must be a string"},
        {"{'problem':'vector-add','source':''}", "empty"},
        {"{'problem':'vector-add','source':'a','kind':'fly'}", "\"kind\""},
        {"{'problem':'vector-add','source':'a','sizes':{'N':1}}", "only with"},
        {"{'problem':'vector-add','source':'a','kind':'run','sizes':{'N':1e15}}", "N"},
        {"{'problem':'vector-add','source':'a','kind':'run','sizes':3}", "sizes"},
        {"{'source':'a','kind':'play','arguments':[1]}", "\"arguments\""},
        {"{'source':'a','kind':'play','debug':'yes'}", "\"debug\""},
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        assert_refused(call(ada, "POST", "/submissions", cases[i][0]), 400, cases[i][1]);
    }
    assert_refused(call(ada, "POST", "/submissions", "{'problem':'nope','source':'a'}"), 404,
                   "nope");
}

static void malformed_form_names_its_fault(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char utf16[] = FORM_START "\xFF\xFEi\0n\0t\0" FORM_END;
    assert_refused(post_form(ada, utf16, sizeof utf16 - 1), 400, "UTF-16");
    assert_refused(post_form(ada, FORM_START "int a;", 0), 400, "cut short");
    assert_refused(post_form(ada, "no form at all", 0), 400, "malformed");
    assert_refused(post_file(ada, ""), 400, "empty");
    assert_refused(post_file(ada, "a\r\n" FORM_FIELD("source") "\r\n\r\nb"), 400, "twice");
    struct call unfenced = {"POST", "/submissions",
                            .headers = {ada, "Content-Type: multipart/form-data"}, .body = "x"};
    assert_refused(call_with(unfenced), 400, "boundary");
}

static void unknown_routes_and_methods_are_problems(NO_STATE)
{
    assert_refused(call(NULL, "GET", "/nothing/%FF", NULL), 404, "no route");
    assert_refused(call(NULL, "GET", "/submissions/1x", NULL), 404, "not an id");
    struct reply reply = call(NULL, "PUT", "/session", "{}");
    assert_refused(reply, 405, "takes only");
    assert_contains(reply.headers, "Allow: GET, POST, DELETE\r\n");
}

static struct reply fetch(const char *path, const char *header)
{
    return call_with((struct call){"GET", path, .at_root = true, .headers = {header}});
}

static void write_pages(void)
{
    struct error err = {0};
    assert_ok(folder_make(text("%s/web/assets", site.folder), 0700, &err), err);
    site_write("web/index.html", "<__CSP_NONCE__>");
    site_write("web/assets/main-1.js", "plain");
    site_write("web/assets/main-1.js.gz", "packed");
}

static void every_page_is_the_index_with_a_fresh_nonce(NO_STATE)
{
    write_pages();
    struct reply page = fetch("/users/a.b", NULL);
    const char *nonce = text("%.*s", (int)strlen(page.body) - 2, page.body + 1);
    assert_contains(page.headers, text("script-src 'self'; style-src 'self' 'nonce-%s';", nonce));
    assert_null(strstr(page.headers, "unsafe"));
    assert_string_not_equal(fetch("/", NULL).body, page.body);
    AUTO_CLOSE int fd = send_raw("HEAD / HTTP/1.0\r\n\r\n");
    read_until(fd, "200 OK");
}

static void assets_are_immutable_packed_and_confined(NO_STATE)
{
    write_pages();
    struct reply packed = fetch("/assets/main-1.js", "Accept-Encoding: br, gzip, zstd;q=0");
    assert_string_equal(packed.body, "packed");
    assert_contains(packed.headers, "Content-Encoding: gzip");
    assert_contains(packed.headers, "Content-Type: text/javascript");
    assert_contains(packed.headers, "immutable");
    assert_string_equal(fetch("/assets/main-1.js", NULL).body, "plain");
    assert_string_equal(fetch("/assets/main-1.js", "Accept-Encoding: gzip;q=0").body, "plain");
    const char *missing[] = {"/assets/", "/assets/main-2.js", "/assets/../../data/warpjudge.db",
                             "/assets/%2e%2e/%2e%2e/data/warpjudge.db"};
    for (size_t i = 0; i < ARRAY_COUNT(missing); i++) {
        assert_refused(fetch(missing[i], NULL), 404, "no such asset");
    }
}

static void health_and_metrics_follow_the_judge(NO_STATE)
{
    const char *ada = sign_up("ada");
    solve(ada, "");
    assert_int_equal(fetch("/healthz", NULL).status, 200);
    assert_contains(fetch("/metrics", NULL).body, "verdicts_total{verdict=\"accepted\"} 1\n");
    site_write("broken", "");
    const char *submission = submit(ada, "{'faults':1,'fault':'death','hold':true}");
    AUTO_CLOSE int events = open_events(ada, submission);
    read_until(events, "checking");
    site_open_gate();
    read_until(events, "queued");
    assert_int_equal(fetch("/healthz", NULL).status, 503);
    assert_contains(fetch("/metrics", NULL).body, "\nwarpjudge_jobs_waiting 1\n");
    unlink(text("%s/broken", site.folder));
    site_open_gate();
    assert_at(await(ada, submission), "verdict", "accepted");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(file_arrives_as_it_was_saved),
        SITE_TEST(near_boundaries_do_not_cut_a_file),
        SITE_TEST(source_may_fill_its_limit_however_it_is_escaped),
        SITE_TEST(oversized_body_is_refused_however_it_is_sent),
        SITE_TEST(malformed_json_names_its_fault),
        SITE_TEST(malformed_form_names_its_fault),
        SITE_TEST(unknown_routes_and_methods_are_problems),
        SITE_TEST(every_page_is_the_index_with_a_fresh_nonce),
        SITE_TEST(assets_are_immutable_packed_and_confined),
        SITE_TEST(health_and_metrics_follow_the_judge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
