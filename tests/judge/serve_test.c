// A real worker with several slots, driven as the server drives it.
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json_lines.h"
#include "base/memory.h"
#include "base/paths.h"
#include "sandbox/threads.h"
#include "tests/judge/fixture.h"
#include "tests/scratch.h"

#define ENDLESS "#include <cstdio>\nint main() { puts(\"here\"); for (volatile int i = 1; i;) {} }"

struct worker {
    pid_t pid;
    int input_fd;
    int output_fd;
    struct buffer pending;
    cJSON *last; // of its messages
};

static struct worker start_in(const char *root, int log_fd, const char *option, const char *value)
{
    int input[2];
    int output[2];
    assert_int_equal(pipe2(input, O_CLOEXEC), 0);
    assert_int_equal(pipe2(output, O_CLOEXEC), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, log_fd, STDERR_FILENO);
    AUTO_FREE char *program = string_format("%s/bin/warpjudge", root);
    const char *command[] = {
        program, "worker", "--device", getenv("WARPJUDGE_TEST_DEVICE") ?: "auto",
        option,  value,    NULL};
    struct worker worker = {.input_fd = input[1], .output_fd = output[0]};
    assert_int_equal(posix_spawn(&worker.pid, program, &actions, NULL, (char **)command, environ),
                     0);
    posix_spawn_file_actions_destroy(&actions);
    close(input[0]);
    close(output[1]);
    return worker;
}

static struct worker start(const char *option, const char *value)
{
    AUTO_FREE char *root = path_in_root(".");
    return start_in(root, STDERR_FILENO, option, value);
}

// Returns its exit status. Its input stays open unless `hang_up`.
static int finish(struct worker *worker, bool hang_up)
{
    if (hang_up) {
        fd_close(&worker->input_fd);
    }
    int status = 0;
    assert_int_equal(waitpid(worker->pid, &status, 0), worker->pid);
    fd_close(&worker->input_fd);
    fd_close(&worker->output_fd);
    buffer_free(&worker->pending);
    cJSON_Delete(worker->last);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void tell(const struct worker *worker, const char *type, int id, const char *program)
{
    AUTO_JSON cJSON *message = cJSON_CreateObject();
    cJSON_AddStringToObject(message, "type", type);
    cJSON_AddNumberToObject(message, "id", id);
    if (program) {
        cJSON_AddStringToObject(message, "kind", "play");
        cJSON_AddStringToObject(message, "source", program);
    }
    struct error err;
    assert_ok(json_line_write(worker->input_fd, message, &err), err);
}

// The next message must be this, apart from progress and output that are not asked for.
static const cJSON *expect(struct worker *worker, const char *type, int id)
{
    for (;;) {
        struct error err;
        cJSON_Delete(TAKE(worker->last));
        assert_ok(json_line_take(&worker->pending, &worker->last, &err) &&
                      (worker->last || json_line_fill(worker->output_fd, &worker->pending, &err)),
                  err);
        const char *got = json_string_or(worker->last, "type", "progress");
        if (strcmp(got, type) == 0 ||
            (strcmp(got, "progress") != 0 && strcmp(got, "output") != 0)) {
            assert_string_equal(got, type);
            assert_int_equal(json_number_or(worker->last, "id", 0), id);
            return worker->last;
        }
    }
}

static void expect_verdict(struct worker *worker, int id, const char *verdict)
{
    assert_verdict(json_member(expect(worker, "result", id), "result"), verdict);
}

static void each_job_ends_and_is_cancelled_on_its_own(NO_STATE)
{
    struct worker worker = start("--slots", "3");
    const cJSON *ready = expect(&worker, "ready", 0);
    assert_int_equal(json_number_or(ready, "slots", 0), 3);
    assert_int_equal(json_number_or(ready, "gpus", -1) > 0,
                     strcmp(json_string_or(ready, "backend", ""), "cuda") == 0);
    tell(&worker, "job", 1, ENDLESS);
    expect(&worker, "output", 1);
    // The first has the device, so the second can only wait, and the third does not need it.
    tell(&worker, "job", 2, ENDLESS);
    tell(&worker, "job", 3, ENDLESS);
    tell(&worker, "cancel", 3, NULL);
    expect_verdict(&worker, 3, "cancelled");
    tell(&worker, "cancel", 1, NULL);
    expect_verdict(&worker, 1, "cancelled");
    expect(&worker, "output", 2);
    fd_close(&worker.input_fd);
    expect_verdict(&worker, 2, "cancelled");
    assert_int_equal(finish(&worker, true), 0);
}

static void kill_if_boxed(const struct thread *thread, void *worker)
{
    AUTO_FREE char *own = string_format("/proc/%d/task/%s", *(const pid_t *)worker, thread->id);
    if (access(own, F_OK) != 0) {
        kill((pid_t)strtol(thread->id, NULL, 10), SIGKILL);
    }
}

static void lose_boxes(struct worker *worker)
{
    kill(worker->pid, SIGSTOP);
    waitpid(worker->pid, NULL, WUNTRACED);
    threads_visit(worker->pid, kill_if_boxed, &worker->pid);
    kill(worker->pid, SIGCONT);
}

static void worker_withdraws_only_if_its_probe_fails(NO_STATE)
{
    struct worker worker = start("--slots", "1");
    expect(&worker, "ready", 0);
    tell(&worker, "job", 1, ENDLESS);
    expect(&worker, "output", 1);
    lose_boxes(&worker);
    expect_verdict(&worker, 1, "judge_error");

    tell(&worker, "job", 2, ENDLESS);
    expect(&worker, "output", 2);
    // Too few for a new referee.
    assert_int_equal(prlimit(worker.pid, RLIMIT_NOFILE, &(struct rlimit){12, 12}, NULL), 0);
    lose_boxes(&worker);
    assert_contains(json_string_or(expect(&worker, "failed", 0), "message", ""),
                    "Too many open files");
    assert_int_equal(finish(&worker, false), 2);
}

// The script gets our root as $0, and the folder as $1.
static void run_script(const char *script, const char *folder)
{
    AUTO_FREE char *root = path_in_root(".");
    const char *command[] = {"sh", "-ec", script, root, folder, NULL};
    pid_t pid = 0;
    int status = 0;
    assert_int_equal(posix_spawnp(&pid, "sh", NULL, NULL, (char **)command, environ), 0);
    assert_int_equal(waitpid(pid, &status, 0), pid);
    assert_int_equal(status, 0);
}

static void expect_in_log(int log_fd, struct buffer *log, const char *words)
{
    while (!strstr(buffer_text(log), words)) {
        struct error err;
        assert_ok(json_line_fill(log_fd, log, &err), err);
    }
}

static void slot_whose_referee_dies_as_it_opens_is_opened_again(NO_STATE)
{
    // A copy of the installation, in which a referee can be made to die at once.
    AUTO_SCRATCH char *root = scratch_new();
    run_script("cd \"$1\"; ln -s \"$0\"/* .; rm bin libexec; mkdir -m 755 bin libexec\n"
               "cp -p \"$0/bin/warpjudge\" bin; cp -pR \"$0/libexec/warpjudge\" libexec\n"
               "if [ -d lib ]; then rm lib; cp -pR \"$0/lib\" .; fi",
               root);
    int log_fds[2];
    assert_int_equal(pipe2(log_fds, O_CLOEXEC), 0);
    AUTO_CLOSE int log_fd = log_fds[0];
    struct worker worker = start_in(root, log_fds[1], "--slots", "2");
    close(log_fds[1]);
    expect(&worker, "ready", 0);
    run_script("cd \"$1/libexec/warpjudge\"; mv referee kept; cp -p tool-launcher referee", root);

    tell(&worker, "job", 1, ENDLESS);
    AUTO_BUFFER struct buffer log = {0};
    expect_in_log(log_fd, &log, "cannot open slot 2, and tries again in 0.5 s: the referee");
    // While the first slot is busy, only the second can take this. No later job prompts it to open.
    tell(&worker, "job", 2, "#error typo");
    expect_in_log(log_fd, &log, "tries again in 1 s");
    run_script("cd \"$1/libexec/warpjudge\"; mv kept referee", root);
    expect_verdict(&worker, 2, "compile_error");
    assert_int_equal(finish(&worker, true), 0);
}

static void absent_gpu_is_named(NO_STATE)
{
    struct worker worker = start("--gpu", "200");
    assert_contains(json_string_or(expect(&worker, "failed", 0), "message", ""), "no GPU 200");
    assert_int_equal(finish(&worker, false), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_job_ends_and_is_cancelled_on_its_own),
        cmocka_unit_test(worker_withdraws_only_if_its_probe_fails),
        cmocka_unit_test(slot_whose_referee_dies_as_it_opens_is_opened_again),
        cmocka_unit_test(absent_gpu_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
