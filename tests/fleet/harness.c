#include "tests/fleet/harness.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "tests/scratch.h"

#define NOT_INSTALLED 127

static struct child children[1024];
static size_t child_count;

const char *path_in_site(const char *name)
{
    return text("%s/%s", site.folder, name);
}

void yield_briefly(void)
{
    poll(NULL, 0, 10);
}

struct child *child_start(const char *const *command)
{
    assert_true(child_count < ARRAY_COUNT(children));
    struct child *child = &children[child_count];
    child->log = text("log-%zu", child_count++);
    int input[2];
    assert_int_equal(pipe2(input, O_CLOEXEC), 0);
    AUTO_CLOSE int log =
        assert_fd(open(path_in_site(child->log), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    // Debian keeps nats-server where only root looks.
    const char *path = text("%s:/usr/sbin", getenv("PATH"));
    child->pid = fork();
    if (child->pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(input[0], STDIN_FILENO);
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        setenv("PATH", path, true);
        execvp(command[0], (char *const *)command);
        _exit(NOT_INSTALLED);
    }
    close(input[0]);
    child->input = input[1];
    return child;
}

int child_stop(struct child *child, int signal)
{
    int status = 0;
    kill(child->pid, signal);
    waitpid(child->pid, &status, 0);
    fd_close(&child->input);
    child->pid = 0;
    return status;
}

const char *child_await(const struct child *child, const char *wanted)
{
    for (;; yield_briefly()) {
        siginfo_t ended = {0};
        waitid(P_PID, (id_t)child->pid, &ended, WEXITED | WNOHANG | WNOWAIT);
        const char *log = site_read(child->log);
        if (ended.si_pid || strstr(log, wanted)) {
            assert_contains(log, wanted);
            return log;
        }
    }
}

struct child *broker_start(const char *settings, int *port)
{
    if (WEXITSTATUS(child_stop(START("nats-server", "--version"), 0)) == NOT_INSTALLED) {
        skip();
    }
    site_write("nats.conf",
               text("host: 127.0.0.1\nport: %d\njetstream { store_dir: \"%s/store\" }\n%s\n",
                    *port ? *port : -1, site.folder, settings));
    struct child *broker = START("nats-server", "--config", path_in_site("nats.conf"));
    const char *listening = "client connections on 127.0.0.1:";
    child_await(broker, "Server is ready");
    *port = (int)strtol(strstr(child_await(broker, listening), listening) + strlen(listening), NULL,
                        10);
    return broker;
}

// A scripted host stops when its input closes, and a sanitizer then checks it.
int fleet_teardown(void **state)
{
    int failures = 0;
    for (; child_count; child_count--) {
        struct child *child = &children[child_count - 1];
        if (child->pid) {
            kill(child->pid, SIGCONT);
            fd_close(&child->input);
            child_stop(child, SIGTERM);
        }
        const char *log = site_read(child->log);
        if (strstr(log, "Sanitizer") || strstr(log, "runtime error:")) {
            print_error("%s\n", log);
            failures++;
        }
    }
    return site_teardown(state) || failures;
}

struct reply await_judges(const char *admin, const char *key, const char *wanted)
{
    struct reply queue = get(admin, "/admin/queue");
    while (strcmp(each(queue, "judges", key), wanted) != 0) {
        yield_briefly();
        queue = get(admin, "/admin/queue");
    }
    return queue;
}

void copy_vector_add(const char *into, const char *more_reference)
{
    const char *const names[] = {"problem.json", "statement.md", "reference.cu"};
    for (size_t i = 0; i < ARRAY_COUNT(names); i++) {
        AUTO_BUFFER struct buffer content = {0};
        struct error err = {0};
        const char *folder = keep(path_of_shared("problems/vector-add"), free);
        assert_ok(file_read(text("%s/%s", folder, names[i]), &content, &err), err);
        buffer_puts(&content, strstr(names[i], ".cu") ? more_reference : "");
        scratch_write(path_in_site(into), text("own-add/%s", names[i]), buffer_text(&content));
    }
}
