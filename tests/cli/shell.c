#include "tests/cli/shell.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/paths.h"

static void prepare_environment(void)
{
    const char *root = keep(path_in_root(""), free);
    setenv("ROOT", root, true);
    setenv("PATH", text("%sbin:%s", root, getenv("PATH")), true);
    setenv("XDG_CONFIG_HOME", text("%s/config", site.folder), true);
    setenv("no_proxy", "*", true);
    setenv("TZ", "UTC", true);
    unsetenv("WARPJUDGE_URL");
    unsetenv("WARPJUDGE_TOKEN");
    signal(SIGINT, SIG_DFL);
}

struct process shell_start(const char *line)
{
    int out[2];
    int err[2];
    assert_int_equal(pipe2(out, O_CLOEXEC), 0);
    assert_int_equal(pipe2(err, O_CLOEXEC), 0);
    pid_t pid = fork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        prepare_environment();
        int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
        BUG_UNLESS(nothing >= 0 && chdir(site.folder) == 0);
        dup2(nothing, STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        dup2(err[1], STDERR_FILENO);
        execlp("bash", "bash", "-c", line, NULL);
        _exit(127);
    }
    close(out[1]);
    close(err[1]);
    return (struct process){pid, out[0], err[0]};
}

static const char *drain(int fd)
{
    struct buffer rest = {0};
    struct error err = {0};
    assert_ok(fd_read_all(fd, &rest, &err), err);
    close(fd);
    return keep(buffer_take(&rest), free);
}

static void release_json(void *json)
{
    cJSON_Delete(json);
}

struct outcome shell_finish(struct process process)
{
    struct outcome outcome = {.out = drain(process.out)};
    outcome.err = drain(process.err);
    outcome.json.json = keep(cJSON_Parse(outcome.out), release_json);
    int status = 0;
    assert_int_equal(waitpid(process.pid, &status, 0), process.pid);
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return outcome;
}

struct outcome shell(int status, const char *line)
{
    struct outcome outcome = shell_finish(shell_start(line));
    if (outcome.status != status) {
        fail_msg("%s gave %d, not %d:\n%s%s", line, outcome.status, status, outcome.out,
                 outcome.err);
    }
    return outcome;
}

void assert_trouble(const char *line, const char *cause)
{
    struct outcome outcome = shell(2, line);
    assert_contains(outcome.err, cause);
    assert_string_equal(outcome.out, "");
}

const char *log_in(const char *name)
{
    const char *who = sign_up(name);
    shell(0, text("echo " PASSWORD " | warpjudge login %s %s", site.url, name));
    return who;
}
