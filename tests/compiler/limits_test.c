// Sources that try to exhaust the compiler, or to read what is not theirs. Time and memory are set
// low here, so that the tests are short.
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "sandbox/sandbox.h"
#include "sandbox/threads.h"
#include "tests/compiler/compiling.h"
#include "tests/records.h"

// Expands 10^levels macros, to nothing.
static char *macro_bomb(int levels)
{
    struct buffer source = {0};
    buffer_puts(&source, "#define M0\n");
    for (int i = 1; i <= levels; i++) {
        buffer_printf(&source, "#define M%d", i);
        for (int copy = 0; copy < 10; copy++) {
            buffer_printf(&source, " M%d", i - 1);
        }
        buffer_puts(&source, "\n");
    }
    buffer_printf(&source, "void solve() { M%d }\n", levels);
    return buffer_take(&source);
}

static const char template_bomb[] =
    "template <int N, typename T> struct B { B<N - 1, T *> a; B<N - 1, T(*)[1]> b; };\n"
    "template <typename T> struct B<0, T> {};\nB<40, int> b;\nvoid solve() {}";

static void endless_macros_and_templates_meet_the_time_limit(NO_STATE)
{
    AUTO_FREE char *macros = macro_bomb(15);
    const char *sources[] = {macros, template_bomb};
    for (size_t i = 0; i < ARRAY_COUNT(sources); i++) {
        struct compile_request request = request_for(sources[i]);
        request.wall_ms = 1000;
        AUTO_COMPILATION struct compilation built = compile_expecting(&request, COMPILE_TIME_LIMIT);
    }
}

static void a_compile_can_be_cancelled(NO_STATE)
{
    AUTO_FREE char *source = macro_bomb(15);
    struct compile_request request = request_for(source);
    AUTO_CLOSE int cancel = eventfd(1, EFD_CLOEXEC);
    AUTO_COMPILATION struct compilation built = {0};
    struct error err;
    assert_ok(compiler_run(test_toolchain(), &request, cancel, &built, &err), err);
    assert_int_equal(built.outcome, COMPILE_CANCELLED);
}

// Only once it has its handler.
static void terminate_front_end(const struct thread *thread, void *context)
{
    (void)context;
    AUTO_BUFFER struct buffer status = {0};
    thread_read(thread, "status", &status);
    const char *text = buffer_text(&status);
    const char *caught = strstr(text, "SigCgt:");
    if ((strstr(text, "Name:\tcicc\n") || strstr(text, "Name:\tcudafe++\n")) && caught &&
        strtoull(caught + strlen("SigCgt:"), NULL, 16) >> (SIGTERM - 1) & 1) {
        kill((pid_t)strtol(thread->id, NULL, 10), SIGTERM);
    }
}

static void *terminate_front_ends(void *done_fd)
{
    while (poll(&(struct pollfd){*(const int *)done_fd, POLLIN, 0}, 1, 10) == 0) {
        threads_visit(getpid(), terminate_front_end, NULL);
    }
    return NULL;
}

static void a_terminated_front_end_is_no_fault_of_the_source(NO_STATE)
{
    const struct toolchain *toolchain = test_toolchain();
    struct compile_request request = request_for(template_bomb);
    AUTO_CLOSE int done = eventfd(0, EFD_CLOEXEC);
    pthread_t terminator;
    assert_int_equal(pthread_create(&terminator, NULL, terminate_front_ends, &done), 0);
    AUTO_COMPILATION struct compilation built = {0};
    struct error err;
    bool ran = compiler_run(toolchain, &request, -1, &built, &err);
    eventfd_write(done, 1);
    pthread_join(terminator, NULL);
    assert_false(ran);
    assert_contains(err.message, "killed from outside");

    AUTO_BUFFER struct buffer hopeless = {0};
    for (int i = 0; i < 200; i++) {
        buffer_printf(&hopeless, "int a%d = b%d;\n", i, i);
    }
    request = request_for(buffer_text(&hopeless));
    AUTO_COMPILATION struct compilation given_up = compile_expecting(&request, COMPILE_REJECTED);
    assert_contains(buffer_text(&given_up.output), "Compilation terminated.");
}

static void hogs_meet_the_memory_limit(NO_STATE)
{
    static const char *const sources[] = {
        "#define T(x) x x x x x x x x x x\nT(T(T(T(T(T(T(T(T(T(;))))))))))",
        "__device__ char table[1u << 30] = {1};\nvoid solve() {}",
        "char table[1u << 30] = {1};\nchar *solve() { return table; }",
        "char table[100 << 20] = {1};\nchar *solve() { return table; }",
    };
    struct compile_request modest = request_for("__global__ void k() {}\nvoid solve() {}");
    modest.memory_bytes = 300 * MIB;
    AUTO_COMPILATION struct compilation fits = compile_expecting(&modest, COMPILE_DONE);
    for (size_t i = 0; i < ARRAY_COUNT(sources); i++) {
        struct compile_request request = request_for(sources[i]);
        request.memory_bytes = modest.memory_bytes;
        AUTO_COMPILATION struct compilation built =
            compile_expecting(&request, COMPILE_MEMORY_LIMIT);
        assert_int_equal(built.library.bytes + built.device_code.bytes, 0);
    }
}

static void talk_of_memory_is_an_ordinary_error(NO_STATE)
{
    static const char *const sources[] = {
        "void solve() { missing(\"out of memory\"); throw std::bad_alloc_(); }",
        "#warning Killed signal terminated program\n#error No space left, or out of memory\n",
        "#include \"out of memory\"\n",
    };
    for (size_t i = 0; i < ARRAY_COUNT(sources); i++) {
        struct compile_request request = request_for(sources[i]);
        AUTO_COMPILATION struct compilation built = compile_expecting(&request, COMPILE_REJECTED);
    }
}

static void a_flood_of_warnings_hides_neither_success_nor_the_error(NO_STATE)
{
    AUTO_BUFFER struct buffer source = {0};
    for (int i = 0; i < 1000; i++) {
        buffer_printf(&source, "void unused%d() { int x; }\n", i);
    }
    buffer_puts(&source, "void solve() {}\n");
    struct compile_request request = request_for(buffer_text(&source));
    AUTO_COMPILATION struct compilation built = compile_expecting(&request, COMPILE_DONE);
    assert_int_equal(built.output.bytes, 16 * KIB);

    buffer_puts(&source, "int y = undeclared;\n");
    request = request_for(buffer_text(&source));
    AUTO_COMPILATION struct compilation rejected = compile_expecting(&request, COMPILE_REJECTED);
    assert_contains(buffer_text(&rejected.output), "solution.cu(1002): error");
}

static void a_flood_of_errors_is_cut(NO_STATE)
{
    AUTO_BUFFER struct buffer source = {0};
    for (int i = 0; i < 20000; i++) {
        buffer_puts(&source, "#error again\n");
    }
    struct compile_request request = request_for(buffer_text(&source));
    AUTO_COMPILATION struct compilation built = compile_expecting(&request, COMPILE_REJECTED);
    assert_int_equal(built.output.bytes, 16 * KIB);
    AUTO_JSON cJSON *diagnostics = LIST_AS_JSON(
        result_diagnostic, compiler_diagnostics(buffer_text(&built.output), "solution.cu"));
    assert_int_equal(cJSON_GetArraySize(diagnostics), 50);
}

static void host_files_cannot_be_included(NO_STATE)
{
    char path[] = "/tmp/warpjudge-test-XXXXXX";
    AUTO_CLOSE int fd = assert_fd(mkstemp(path));
    assert_true(fchmod(fd, 0644) == 0 && write(fd, "the_answer", 10) == 10);
    struct sandbox_choice choice;
    struct error err;
    assert_ok(sandbox_choose(&choice, &err), err);
    char *sources[] = {
        string_format("#include \"%s\"\nvoid solve() {}", path),
        string_format("asm(\".incbin \\\"%s\\\"\");\nvoid solve() {}", path),
        string_copy("#include \"/dev/zero\"\nvoid solve() {}"),
    };
    for (size_t i = 0; i < ARRAY_COUNT(sources); i++) {
        struct compile_request request = request_for(sources[i]);
        AUTO_COMPILATION struct compilation built = compile_expecting(&request, COMPILE_REJECTED);
        const char *refusal =
            choice.back_end == SANDBOX_LANDLOCK ? "Permission denied" : "No such file";
        assert_contains(buffer_text(&built.output), i == 1 ? "not found" : refusal);
        assert_null(strstr(buffer_text(&built.output), "the_answer"));
        free(sources[i]);
    }
    unlink(path);
}

static void a_fault_of_the_toolkit_is_no_verdict(NO_STATE)
{
    struct compile_request request = request_for("void solve() {}");
    request.architecture = "11";
    struct compilation built;
    struct error err;
    assert_false(compiler_run(test_toolchain(), &request, -1, &built, &err));
    assert_contains(err.message, "Unsupported gpu architecture");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(endless_macros_and_templates_meet_the_time_limit),
        cmocka_unit_test(a_compile_can_be_cancelled),
        cmocka_unit_test(a_terminated_front_end_is_no_fault_of_the_source),
        cmocka_unit_test(hogs_meet_the_memory_limit),
        cmocka_unit_test(talk_of_memory_is_an_ordinary_error),
        cmocka_unit_test(a_flood_of_warnings_hides_neither_success_nor_the_error),
        cmocka_unit_test(a_flood_of_errors_is_cut),
        cmocka_unit_test(host_files_cannot_be_included),
        cmocka_unit_test(a_fault_of_the_toolkit_is_no_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
