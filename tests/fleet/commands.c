// `warpjudge serve --nats` and `warpjudge worker --nats` themselves, with TLS and passwords. The
// worker judges on the device that $WARPJUDGE_TEST_DEVICE names.
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/paths.h"
#include "tests/fleet/harness.h"

#define SERVER_SECRET "s3cret-of-the-server"
#define WORKER_SECRET "s3cret:of@the-worker"

static const char *warpjudge(void)
{
    return keep(path_in_root("bin/warpjudge"), free);
}

// Each vouches for itself.
static void make_certificate(const char *name)
{
    assert_int_equal(
        child_stop(START("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                         "ec_paramgen_curve:prime256v1", "-nodes", "-subj", text("/CN=%s", name),
                         "-addext", text("subjectAltName=DNS:%s", name), "-keyout",
                         path_in_site(text("%s.key", name)), "-out",
                         path_in_site(text("%s.pem", name))),
                   0),
        0);
}

// With the permissions that docs/guides/fleet.md gives. Returns its URL.
static const char *start_guarded_broker(const char *host, const char *more_tls)
{
    make_certificate(host);
    int port = 0;
    broker_start(
        text("tls { cert_file: \"%s/%s.pem\", key_file: \"%s/%s.key\", timeout: 60, %s }\n"
             "authorization { timeout: 60, users: [\n"
             "{ user: server, password: \"" SERVER_SECRET "\" }\n"
             "{ user: worker, password: \"" WORKER_SECRET "\", permissions: {\n"
             "publish: [\"warpjudge.to.server.from.>\", \"$JS.ACK.WARPJUDGE.>\",\n"
             "          \"$JS.API.CONSUMER.MSG.NEXT.WARPJUDGE.*\"]\n"
             "subscribe: { allow: \"warpjudge.to.>\", deny: \"warpjudge.to.server.>\" } } } ] }",
             site.folder, host, site.folder, host, more_tls),
        &port);
    // As Notepad saves it.
    site_write("login", "\xef\xbb\xbfworker:" WORKER_SECRET "\r\n");
    return text("localhost:%d", port);
}

static void assert_fails(struct child *command, const char *cause)
{
    const char *said = child_await(command, cause);
    assert_int_equal(WEXITSTATUS(child_stop(command, 0)), 2);
    assert_null(strstr(said, "s3cret"));
}

#define SERVE(...)                                                                                 \
    START(warpjudge(), "serve", "--data", path_in_site("data"), "--listen", "127.0.0.1:0",         \
          __VA_ARGS__)

static void worker_judges_a_problem_that_it_lacks_over_tls(NO_STATE)
{
    make_certificate("client");
    const char *address = start_guarded_broker(
        "localhost", text("verify: true, ca_file: \"%s\"", path_in_site("client.pem")));
    const char *ca = text("--nats-ca=%s/localhost.pem", site.folder);
    const char *cert = text("--nats-cert=%s/client.pem", site.folder);
    const char *key = text("--nats-key=%s/client.key", site.folder);
    copy_vector_add("own", "");
    site_start_command((const char *const[]){
        warpjudge(), "serve", "--data", path_in_site("data"), "--listen", "127.0.0.1:0",
        "--problems", path_in_site("own"), "--nats",
        text("tls://server:" SERVER_SECRET "@%s", address), ca, cert, key, NULL});
    const char *root = sign_up_admin();
    assert_at(get(root, "/admin/queue"), "judges", "[]");

    const char *device = getenv("WARPJUDGE_TEST_DEVICE");
    setenv("WARPJUDGE_CACHE", path_in_site("cache"), true);
    struct child *worker = START(warpjudge(), "worker", "--nats", text("tls://%s", address),
                                 "--nats-login", path_in_site("login"), ca, cert, key, "--device",
                                 device ? device : "auto", "--gpu=0");
    AUTO_BUFFER struct buffer source = {0};
    struct error err = {0};
    assert_ok(
        file_read(keep(path_in_root("tests/vector-add.plain.accepted.cu"), free), &source, &err),
        err);
    AUTO_JSON cJSON *body = cJSON_Parse("{\"problem\":\"own-add\"}");
    cJSON_AddStringToObject(body, "source", buffer_text(&source));
    call_with((struct call){"POST", "/submissions", .headers = {root},
                            .body = keep(json_print(body), free)});
    struct reply judged = await(root, "/submissions/1");
    print_message("%s on %s, time_us %s: %s\n", at(judged, "verdict"), at(judged, "device"),
                  at(judged, "time_us"), at(judged, "message"));
    assert_at(judged, "verdict", "accepted");
    assert_at(judged, "result.problem_version", at(get(root, "/problems/own-add"), "version"));
    assert_int_equal(json_member(judged.json, "time_us") != NULL,
                     strcmp(at(judged, "result.backend"), "cuda") == 0);
    assert_int_equal(child_stop(worker, SIGTERM), 0);
    await_judges(root, "state", "");
    assert_null(strstr(site_read(worker->log), "s3cret"));
    assert_null(strstr(site_read(worker->log), "complains"));
}

static const char *push(int status, const char *wanted)
{
    struct child *command =
        START(warpjudge(), "problem", "push", path_in_site("scale"), "--mutants=0");
    const char *said = child_await(command, wanted);
    assert_int_equal(WEXITSTATUS(child_stop(command, 0)), status);
    return said;
}

static void worker_verifies_and_judges_a_problem_that_was_pushed(NO_STATE)
{
    int port = 0;
    broker_start("", &port);
    const char *broker = text("--nats=nats://127.0.0.1:%d", port);
    site_start_command((const char *const[]){warpjudge(), "serve", "--data", path_in_site("data"),
                                             "--listen", "127.0.0.1:0", broker, NULL});
    const char *root = sign_up_admin();
    setenv("WARPJUDGE_CACHE", path_in_site("cache"), true);
    setenv("WARPJUDGE_URL", site.url, true);
    setenv("WARPJUDGE_TOKEN", strrchr(root, ' ') + 1, true);
    struct child *worker = START(warpjudge(), "worker", broker, "--gpu=0", "--device",
                                 getenv("WARPJUDGE_TEST_DEVICE") ?: "auto");
    child_stop(START(warpjudge(), "problem", "new", "scale", "--problems", site.folder), 0);
    const char *reference = site_read("scale/reference.cu");
    site_write("scale/reference.cu", "#error unfinished");
    assert_contains(push(1, "Not published"), "reference.cu does not compile");
    site_write("scale/reference.cu", reference);
    push(0, "Published as revision 1");
    assert_null(strstr(push(0, "Published as revision 1"), "Verifying"));

    AUTO_JSON cJSON *body = cJSON_Parse("{\"problem\":\"scale\",\"kind\":\"run\"}");
    cJSON_AddStringToObject(body, "source", site_read("scale/solutions/plain.accepted.cu"));
    call_with((struct call){"POST", "/submissions", .headers = {root},
                            .body = keep(json_print(body), free)});
    assert_at(await(root, "/submissions/3"), "verdict", "accepted");
    assert_int_equal(child_stop(worker, SIGTERM), 0);
}

static void wrong_credentials_are_named_and_never_shown(NO_STATE)
{
    const char *address = start_guarded_broker("localhost", "");
    const char *ca = text("--nats-ca=%s/localhost.pem", site.folder);
    const char *wrong = text("--nats=tls://server:s3cret-but-wrong@%s", address);
    assert_fails(SERVE(wrong, ca), "Authorization Violation");
    assert_fails(START(warpjudge(), "worker", wrong, ca, "--device=emulator"),
                 "Authorization Violation");
    assert_fails(SERVE(text("--nats=tls://%s", address), ca), "Authorization Violation");
}

static void broker_that_cannot_prove_itself_gets_no_password(NO_STATE)
{
    const char *right = text("--nats=tls://server:" SERVER_SECRET "@%s",
                             start_guarded_broker("another.example", ""));
    assert_fails(SERVE(right), "certificate");
    assert_fails(SERVE(right, "--nats-ca", path_in_site("another.example.pem")), "mismatch");
    int port = 0;
    broker_start("", &port);
    assert_fails(SERVE(text("--nats=tls://server:" SERVER_SECRET "@localhost:%d", port)), "ecure");
}

static void bad_options_name_their_fault(NO_STATE)
{
    assert_fails(SERVE("--nats=me:s3cret@host"), "must begin with nats:// or tls://");
    assert_fails(SERVE("--nats-login=x"), "goes with --nats");
    assert_fails(SERVE("--nats=nats://", "--nats-login=me:s3cret"), "cannot read the file");
    assert_fails(SERVE("--drain-seconds=soon"), "drain-seconds");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FLEET_TEST(worker_judges_a_problem_that_it_lacks_over_tls),
        FLEET_TEST(worker_verifies_and_judges_a_problem_that_was_pushed),
        FLEET_TEST(wrong_credentials_are_named_and_never_shown),
        FLEET_TEST(broker_that_cannot_prove_itself_gets_no_password),
        FLEET_TEST(bad_options_name_their_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
