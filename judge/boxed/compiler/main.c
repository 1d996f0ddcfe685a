// Runs in the compiler's box: performs nvcc's steps, side by side where they allow it, and sends
// the results out by descriptor. Messages come in nvcc's order and end with the first step in that
// order to fail, so they do not depend on which step was quicker.
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/words.h"
#include "judge/boxed/compiler/libraries.h"
#include "judge/boxed/compiler/listing_steps.h"
#include "judge/boxed/compiler/plan.h"
#include "judge/boxed/compiler/prelude.h"
#include "judge/boxed/compiler/ptx_lines.h"
#include "judge/boxed/compiler/ptx_managed.h"
#include "judge/wire/compiler.h"

#define STEP_MESSAGE_BYTES (256 * KIB)

struct task {
    pid_t pid; // 0 until started
    int log_fd;
    bool ended;
    int status;
};

static bool task_start(struct task *task, char *const *command, struct error *err)
{
    task->log_fd = open(".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (task->log_fd < 0) {
        return error_errno(err, "cannot make a file for messages");
    }
    posix_spawn_file_actions_t actions;
    BUG_UNLESS(posix_spawn_file_actions_init(&actions) == 0 &&
               posix_spawn_file_actions_adddup2(&actions, task->log_fd, STDOUT_FILENO) == 0 &&
               posix_spawn_file_actions_adddup2(&actions, task->log_fd, STDERR_FILENO) == 0 &&
               posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1) == 0);
    int failure = posix_spawn(&task->pid, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    return !failure || error_errno(err, "cannot start %s", command[0]);
}

static char *task_messages(const struct task *task)
{
    char *text = memory_new(STEP_MESSAGE_BYTES + 1, 1);
    BUG_UNLESS(pread(task->log_fd, text, STEP_MESSAGE_BYTES, 0) >= 0);
    return text;
}

// The caller frees `listing`, after the plan's last use.
static bool ask_for_plan(char **nvcc_command, char **listing, struct plan *plan, struct error *err)
{
    AUTO_WORDS struct words command = {0};
    words_add_list(&command, (const char *const *)nvcc_command);
    words_add(&command, "--dryrun", "--keep");
    struct task task = {0};
    if (!task_start(&task, command.items, err)) {
        return false;
    }
    BUG_UNLESS(waitpid(task.pid, &task.status, 0) == task.pid);
    *listing = task_messages(&task);
    return task.status == 0 ? plan_make(*listing, plan, err)
                            : error_set(err, ERROR_SYSTEM, "%s", *listing);
}

static void print_messages(const struct task *task)
{
    AUTO_FREE char *messages = task_messages(task);
    AUTO_BUFFER struct buffer ptx = {0};
    AUTO_BUFFER struct buffer relocated = {0};
    struct error ignored;
    if (strstr(messages, "ptxas ") && file_read(COMPILER_BOX_STEM ".ptx", &ptx, &ignored)) {
        ptx_lines_relocate_messages(messages, buffer_text(&ptx), &relocated);
    }
    fputs(relocated.bytes ? relocated.data : messages, stdout);
}

static enum compiler_box_exit exit_for_failure(int status)
{
    // A shell reports a command that it cannot run as 126 or 127, and a signal as 128 and up.
    int code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    if (code == 128 + SIGKILL || code == 128 + SIGTERM) {
        return COMPILER_BOX_KILLED;
    }
    if (code == 128 + SIGXFSZ) {
        return COMPILER_BOX_OUT_OF_ROOM;
    }
    if (code == 128 + SIGSEGV || code == 128 + SIGABRT) {
        puts("error: the compiler crashed on this file, perhaps for lack of memory");
    }
    return code == 126 || code == 127 ? COMPILER_BOX_BROKEN : COMPILER_BOX_REJECTED;
}

struct prelude_terms {
    bool wanted;      // it is what this build is for
    const char *text; // of the one that was given, or NULL
};

static bool start_step(const struct plan_step *step, struct prelude_terms prelude,
                       struct task *task, struct error *err)
{
    char *command = step->command;
    if (step->compiles_host && prelude.wanted) {
        command = prelude_make(command);
    } else if (step->compiles_host && prelude.text) {
        command = prelude_use(prelude.text, command);
    }
    return task_start(task, (char *[]){"/bin/sh", "-c", command, NULL}, err);
}

static bool start_ready_steps(const struct plan *plan, struct prelude_terms prelude,
                              struct task *tasks, struct error *err)
{
    unsigned succeeded = 0;
    for (size_t i = 0; i < plan->count; i++) {
        if (tasks[i].ended && tasks[i].status != 0) {
            break;
        }
        if (tasks[i].ended) {
            succeeded |= 1U << i;
        } else if (!tasks[i].pid && !(plan->steps[i].after & ~succeeded) &&
                   !start_step(&plan->steps[i], prelude, &tasks[i], err)) {
            return false;
        }
    }
    return true;
}

// A preprocessor that included a forbidden library has failed.
static bool check_libraries(const char *preprocessed, struct task *task, struct error *err)
{
    AUTO_BUFFER struct buffer text = {0};
    if (!file_read(preprocessed, &text, err)) {
        return false;
    }
    AUTO_FREE char *complaint = libraries_find(buffer_text(&text), text.bytes);
    if (!complaint) {
        return true;
    }
    task->status = W_EXITCODE(1, 0);
    return fd_write_all(task->log_fd, complaint, strlen(complaint), err);
}

static bool finish_step(const struct plan_step *step, struct task *task, struct error *err)
{
    if (step->preprocessed && access(COMPILER_BOX_NO_LIBRARIES, F_OK) == 0) {
        return check_libraries(step->preprocessed, task, err);
    }
    return !step->writes_ptx || ptx_managed_rewrite(COMPILER_BOX_STEM ".ptx", err);
}

static bool await_one_step(const struct plan *plan, struct task *tasks, struct error *err)
{
    int status;
    pid_t pid = wait(&status);
    BUG_UNLESS(pid > 0);
    for (size_t i = 0; i < plan->count; i++) {
        if (tasks[i].pid == pid && !tasks[i].ended) {
            tasks[i].ended = true;
            tasks[i].status = status;
            return status != 0 || finish_step(&plan->steps[i], &tasks[i], err);
        }
    }
    return true;
}

// Steps that still run after a failure end with the box.
static bool perform(const struct plan *plan, const char *kind, enum compiler_box_exit *exit,
                    struct error *err)
{
    struct task tasks[PLAN_MAX_STEPS] = {0};
    struct prelude_terms prelude = {.wanted = strcmp(kind, "prelude") == 0};
    if (!start_ready_steps(plan, prelude, tasks, err)) {
        return false;
    }
    // While the preprocessors run.
    prelude.text = prelude_unpack(COMPILER_BOX_PRELUDE_FD);
    for (size_t i = 0; i < plan->count && *exit == COMPILER_BOX_DONE; i++) {
        while (!tasks[i].ended) {
            if (!start_ready_steps(plan, prelude, tasks, err) ||
                !await_one_step(plan, tasks, err)) {
                return false;
            }
        }
        print_messages(&tasks[i]);
        *exit = tasks[i].status == 0 ? COMPILER_BOX_DONE : exit_for_failure(tasks[i].status);
    }
    return true;
}

static bool send_file(const char *path, int fd, struct error *err)
{
    AUTO_BUFFER struct buffer contents = {0};
    AUTO_BUFFER struct buffer renamed = {0};
    if (!file_read(path, &contents, err)) {
        return false;
    }
    if (strcmp(path, COMPILER_BOX_STEM ".ptx") == 0) {
        ptx_lines_rename_files(buffer_text(&contents), &renamed);
    }
    const struct buffer *sent = renamed.bytes ? &renamed : &contents;
    return fd_write_all(fd, sent->data, sent->bytes, err);
}

int main(int argc, char **argv)
{
    BUG_UNLESS(argc > 2);
    AUTO_FREE char *device_code = string_format(COMPILER_BOX_STEM ".%s", argv[1]);
    AUTO_FREE char *listing = NULL;
    struct plan plan;
    enum compiler_box_exit exit = COMPILER_BOX_DONE;
    struct error err;
    if (!ask_for_plan(argv + 2, &listing, &plan, &err) ||
        (strcmp(argv[1], "listing") == 0 && !plan_for_listing(&plan, &err)) ||
        !perform(&plan, argv[1], &exit, &err) ||
        (exit == COMPILER_BOX_DONE &&
         !(send_file(COMPILER_BOX_LIBRARY, COMPILER_BOX_LIBRARY_FD, &err) &&
           send_file(device_code, COMPILER_BOX_DEVICE_CODE_FD, &err)))) {
        puts(err.message);
        return COMPILER_BOX_BROKEN;
    }
    return exit;
}
