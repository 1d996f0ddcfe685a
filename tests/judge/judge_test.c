// The judge's behaviour beyond a file and its verdict.
#include <arpa/inet.h>
#include <glob.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "judge/slots/judging.h"
#include "sandbox/sandbox.h"
#include "tests/judge/fixture.h"
#include "tests/records.h"
#include "tests/scratch.h"

#define PLAIN "problems/vector-add/solutions/plain.accepted.cu"

static cJSON *play(struct judge *judge, const char *source, const char *argument,
                   const struct job_observer *observer)
{
    return fixture_judge(judge, NULL, source,
                         (struct job){.kind = JOB_PLAY, .arguments = {&argument, argument != NULL}},
                         observer);
}

static void collect(void *context, const char *text, size_t bytes)
{
    buffer_append(context, text, bytes);
}

static void host_and_device_output_keep_their_order(void **state)
{
    static const char source[] = "#include <cstdio>\n"
                                 "__global__ void speak() { printf(\"device\\n\"); }\n"
                                 "int main(int, char **argv) {\n"
                                 "    puts(argv[1]); speak<<<1, 1>>>(); cudaDeviceSynchronize();\n"
                                 "    fprintf(stderr, \"after\\n\"); printf(\"no newline\");\n"
                                 "}\n";
    AUTO_BUFFER struct buffer streamed = {0};
    AUTO_JSON cJSON *result =
        play(*state, source, "$(before)",
             &(struct job_observer){.output = collect, .context = &streamed, .cancel_fd = -1});
    assert_verdict(result, "accepted");
    assert_string_equal(json_string_or(result, "stdout", ""),
                        "$(before)\ndevice\nafter\nno newline");
    assert_string_equal(buffer_text(&streamed), json_string_or(result, "stdout", ""));
}

static void playground_examples_run(void **state)
{
    AUTO_FREE char *pattern = path_of_shared("examples/*.cu");
    glob_t files;
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        AUTO_FREE char *relative = string_format("examples/%s", basename(files.gl_pathv[i]));
        AUTO_FREE char *source = fixture_read(relative);
        AUTO_JSON cJSON *result = play(*state, source, NULL, NULL);
        assert_verdict(result, "accepted");
        assert_string_not_equal(json_string_or(result, "stdout", ""), "");
    }
    globfree(&files);
}

static void program_without_main_is_a_compile_error(void **state)
{
    AUTO_JSON cJSON *result = play(*state, "void solve() {}\n", NULL, NULL);
    assert_verdict(result, "compile_error");
    assert_contains(json_string_or(result, "message", ""), "has no main");
}

static void run_shows_what_the_code_wrote(void **state)
{
    static const char source[] =
        "__global__ void swap(float *a, int n) {\n"
        "    for (int i = 0; i < n / 2; i++) {\n"
        "        float t = a[i]; a[i] = a[n - 1 - i]; a[n - 1 - i] = t; } }\n"
        "void solve(float *a, int N) { swap<<<1, 1>>>(a, N); }\n";
    AUTO_JSON cJSON *result =
        fixture_judge(*state, "reverse", source, (struct job){.kind = JOB_RUN}, NULL);
    assert_verdict(result, "accepted");
    AUTO_FREE char *outputs = json_print(json_member(result, "outputs"));
    assert_string_equal(outputs, "{\"case\":\"N=5\",\"arrays\":[{\"name\":\"input\",\"shape\":[5],"
                                 "\"values\":[\"5\",\"4\",\"3\",\"2\",\"1\"]}]}");
}

static void the_seed_of_a_result_draws_its_inputs_again(void **state)
{
    AUTO_FREE char *source = fixture_read("problems/transpose/solutions/plain.accepted.cu");
    AUTO_JSON cJSON *sizes = cJSON_Parse("{\"rows\": 5, \"cols\": 3}");
    struct job job = {.kind = JOB_RUN, .sizes = sizes};
    AUTO_JSON cJSON *first = fixture_judge(*state, "transpose", source, job, NULL);
    AUTO_JSON cJSON *fresh = fixture_judge(*state, "transpose", source, job, NULL);
    job.seed = (uint64_t)json_integer(first, "seed");
    AUTO_JSON cJSON *again = fixture_judge(*state, "transpose", source, job, NULL);
    assert_true(cJSON_Compare(json_member(first, "outputs"), json_member(again, "outputs"), true));
    assert_false(cJSON_Compare(json_member(first, "outputs"), json_member(fresh, "outputs"), true));
}

static int listen_on_loopback(int *port)
{
    int listener = assert_fd(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t bytes = sizeof address;
    assert_return_code(bind(listener, (struct sockaddr *)&address, bytes), 0);
    assert_return_code(listen(listener, 1), 0);
    assert_return_code(getsockname(listener, (struct sockaddr *)&address, &bytes), 0);
    *port = ntohs(address.sin_port);
    return listener;
}

static void submission_cannot_read_write_or_connect(void **state)
{
    AUTO_SCRATCH char *folder = scratch_new();
    AUTO_FREE char *secret = string_format("%s/secret", folder);
    scratch_write(folder, "secret", "secret");
    int port = 0;
    AUTO_CLOSE int listener = listen_on_loopback(&port);

    // Landlock hides what a file holds, but not that it is there.
    struct sandbox_choice choice;
    struct error err;
    assert_ok(sandbox_choose(&choice, &err), err);
    bool hides_names = choice.back_end != SANDBOX_LANDLOCK;

    // It tries as the library loads, which is as early as submitted code can run.
    AUTO_FREE char *source = string_format(
        "#include <arpa/inet.h>\n#include <cstdio>\n#include <unistd.h>\n"
        "#define HIDES_NAMES %d\n#if HIDES_NAMES\n"
        "#if __has_include(\"%s\")\n#error the compiler sees the file\n#endif\n#endif\n"
        "static int tried = [] {\n"
        "    sockaddr_in to = {AF_INET, htons(%d), {htonl(INADDR_LOOPBACK)}};\n"
        "    int s = socket(AF_INET, SOCK_STREAM, 0);\n"
        "    return printf(\"%%d %%d %%d %%d %%d %%d\", !!fopen(\"%s\", \"r\"),\n"
        "        !!fopen(\"%s/new\", \"w\"), !!fopen(\"/new\", \"w\"), fork() >= 0,\n"
        "        connect(s, (sockaddr *)&to, sizeof to) == 0, "
        "HIDES_NAMES ? access(\"/dev/nvidiactl\", 0) == 0 : !!fopen(\"/dev/nvidiactl\", \"r\"));\n"
        "}();\n"
        "void solve(float *, float *, float *, int) {}\n",
        hides_names, secret, port, secret, folder);
    AUTO_JSON cJSON *result = fixture_judge(*state, "vector-add", source, (struct job){0}, NULL);
    assert_verdict(result, "wrong_answer");
    assert_string_equal(json_string_or(result, "stdout", ""), "0 0 0 0 0 0");
    assert_int_equal(poll(&(struct pollfd){listener, POLLIN, 0}, 1, 0), 0);
    AUTO_FREE char *written = string_format("%s/new", folder);
    assert_int_equal(access(written, F_OK), -1);
}

static void wrong_answer_is_located_and_mapped(void **state)
{
    static const char source[] =
        "__global__ void flip(const float *in, float *out, int rows, int cols) {\n"
        "    int r = threadIdx.x, c = blockIdx.x;\n"
        "    out[c * rows + r] = in[r * cols + c] + (c == 70 && r >= 4 ? 1000 : 0);\n"
        "}\n"
        "void solve(const float *in, float *out, int rows, int cols) {\n"
        "    flip<<<cols, rows>>>(in, out, rows, cols);\n"
        "}\n";
    AUTO_JSON cJSON *sizes = cJSON_Parse("{\"rows\": 6, \"cols\": 128}");
    AUTO_JSON cJSON *result = fixture_judge(*state, "transpose", source,
                                            (struct job){.kind = JOB_RUN, .sizes = sizes}, NULL);
    assert_verdict(result, "wrong_answer");
    assert_contains(json_string_or(result, "message", ""),
                    "With rows=6, cols=128: output[70][4] is");
    const cJSON *failure = json_member(result, "failure");
    assert_int_equal(json_number_or(failure, "wrong", 0), 2);
    const cJSON *map = json_member(failure, "map");
    assert_int_equal(json_number_or(map, "rows", 0), 32);
    assert_int_equal(json_number_or(map, "columns", 0), 6);
    for (int cell = 0; cell < 32 * 6; cell++) {
        double share = cJSON_GetArrayItem(json_member(map, "cells"), cell)->valuedouble;
        assert_true(share == (cell / 6 == 70 / 4 && cell % 6 >= 4 ? 0.25 : 0));
    }
}

static void run_checks_the_examples_and_is_not_ranked(void **state)
{
    AUTO_FREE char *source = fixture_read(PLAIN);
    AUTO_JSON cJSON *result = fixture_judge(*state, "vector-add", source,
                                            (struct job){.kind = JOB_RUN, .bundled = true}, NULL);
    assert_verdict(result, "accepted");
    assert_false(json_bool_or(result, "ranked", true));
    assert_int_equal(json_number_or(json_member(result, "cases"), "total", 0), 1);
}

static void unchanged_source_is_compiled_once(void **state)
{
    struct judge *judge = *state;
    size_t before = judge->recent.compiled;
    for (int i = 0; i < 2; i++) {
        AUTO_JSON cJSON *result =
            play(judge, "int main(int n, char **v) { return *v[1] - '0'; }", i ? "7" : "0", NULL);
        assert_int_equal(json_number_or(result, "exit_code", -1), 7 * i);
        assert_int_equal(judge->recent.compiled, before + 1);
    }
}

static void cancel_on_output(void *context, const char *text, size_t bytes)
{
    (void)text, (void)bytes;
    eventfd_write(*(int *)context, 1);
}

static void cancel_stops_a_running_program(void **state)
{
    AUTO_CLOSE int cancel_fd = eventfd(0, EFD_CLOEXEC);
    AUTO_JSON cJSON *result = play(
        *state, "#include <cstdio>\nint main() { puts(\"here\"); for (volatile int i = 1; i;) {} }",
        NULL, &(struct job_observer){NULL, cancel_on_output, &cancel_fd, cancel_fd, NULL});
    assert_verdict(result, "cancelled");
}

// A right solution, each call of which first does this.
static cJSON *judge_with_limits(struct judge *judge, const char *first, struct job_time limits,
                                const struct job_observer *observer)
{
    AUTO_FREE char *source = string_format(
        "#include <unistd.h>\n"
        "__global__ void add(const float *A, const float *B, float *C, int N) {\n"
        "    int i = blockIdx.x * 256 + threadIdx.x; if (i < N) C[i] = A[i] + B[i]; }\n"
        "__device__ long long now() {\n"
        "    long long ns; asm volatile(\"mov.u64 %%0, %%%%globaltimer;\" : \"=l\"(ns)); return "
        "ns; }\n"
        "__global__ void spin(long long ns) { for (ns += now(); now() < ns;) {} }\n"
        "void solve(const float *A, const float *B, float *C, int N) {\n"
        "    %s; add<<<(N + 255) / 256, 256>>>(A, B, C, N); }\n",
        first);
    struct job_time usual = judge->job_time;
    judge->job_time = limits;
    cJSON *result = fixture_judge(judge, "vector-add", source, (struct job){0}, observer);
    judge->job_time = usual;
    return result;
}

static void count_waiting(void *count)
{
    ++*(int *)count;
}

static void sleeps_add_up_to_the_limit_on_host_code(void **state)
{
    int waits = 0;
    struct job_observer observer = {.context = &waits, .cancel_fd = -1, .waiting = count_waiting};
    AUTO_JSON cJSON *result =
        judge_with_limits(*state, "usleep(400000)",
                          (struct job_time){.limit_ms = 60000, .host_limit_ms = 1000}, &observer);
    assert_verdict(result, "time_limit");
    assert_contains(json_string_or(result, "message", ""), "host code ran or slept for 1 s");
    assert_true(json_integer(json_member(result, "cases"), "passed") >= 1);
    assert_in_range(json_integer(json_member(result, "own_ms"), "host_code"), 1000, 1400);
    assert_true(waits > 0);
}

static void kernels_add_up_to_the_limit_on_all_calls_but_are_not_host_code(void **state)
{
    AUTO_JSON cJSON *result =
        judge_with_limits(*state, "spin<<<1, 1>>>(400000000)",
                          (struct job_time){.limit_ms = 1500, .host_limit_ms = 1000}, NULL);
    assert_verdict(result, "time_limit");
    assert_contains(json_string_or(result, "message", ""), "calls of solve took 1.5 s");
}

static void cut_off_referee(void *context, const char *stage, int done, int total)
{
    (void)total;
    if (strcmp(stage, "checking") == 0 && done == 1) {
        shutdown(((struct judge *)context)->first_slot->referee.socket, SHUT_RDWR);
    }
}

static void lost_referee_is_our_error_and_is_replaced(void **state)
{
    AUTO_FREE char *source = fixture_read(PLAIN);
    struct job job = {.bundled = true};
    AUTO_JSON cJSON *during =
        fixture_judge(*state, "vector-add", source, job,
                      &(struct job_observer){cut_off_referee, NULL, *state, -1, NULL});
    assert_verdict(during, "judge_error");
    AUTO_JSON cJSON *after = fixture_judge(*state, "vector-add", source, job, NULL);
    assert_verdict(after, "accepted");
}

static void oversized_and_utf16_sources_are_refused(void **state)
{
    AUTO_FREE char *source = memory_new(SOURCE_MAX_BYTES + 2, 1);
    memset(source, ' ', SOURCE_MAX_BYTES + 1);
    AUTO_JSON cJSON *large = play(*state, source, NULL, NULL);
    assert_contains(json_string_or(large, "message", ""), "256 KiB");
    AUTO_JSON cJSON *wide = AS_JSON(
        result,
        judge_run(*state,
                  &(struct job){.kind = JOB_PLAY, .source = "\xFF\xFEi\0n\0t\0", .source_bytes = 8},
                  NULL));
    assert_contains(json_string_or(wide, "message", ""), "UTF-16");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(host_and_device_output_keep_their_order),
        cmocka_unit_test(playground_examples_run),
        cmocka_unit_test(program_without_main_is_a_compile_error),
        cmocka_unit_test(run_shows_what_the_code_wrote),
        cmocka_unit_test(the_seed_of_a_result_draws_its_inputs_again),
        cmocka_unit_test(submission_cannot_read_write_or_connect),
        cmocka_unit_test(wrong_answer_is_located_and_mapped),
        cmocka_unit_test(run_checks_the_examples_and_is_not_ranked),
        cmocka_unit_test(unchanged_source_is_compiled_once),
        cmocka_unit_test(cancel_stops_a_running_program),
        cmocka_unit_test(sleeps_add_up_to_the_limit_on_host_code),
        cmocka_unit_test(kernels_add_up_to_the_limit_on_all_calls_but_are_not_host_code),
        cmocka_unit_test(lost_referee_is_our_error_and_is_replaced),
        cmocka_unit_test(oversized_and_utf16_sources_are_refused),
    };
    return cmocka_run_group_tests(tests, fixture_open_judge, fixture_close_judge);
}
