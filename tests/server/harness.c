#include "tests/server/harness.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "tests/scratch.h"

// A test that hangs is ended.
#define TEST_LIMIT_S 600

struct test_site site;

static struct kept {
    void *memory;
    void (*release)(void *);
    struct kept *next;
} *kept;

void *keep(void *memory, void (*release)(void *))
{
    struct kept *item = memory_new(1, sizeof *item);
    *item = (struct kept){memory, release, kept};
    kept = item;
    return memory;
}

const char *text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *made = string_vformat(format, arguments);
    va_end(arguments);
    return keep(made, free);
}

const char *repeated(const char *piece, size_t count)
{
    struct buffer made = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_puts(&made, piece);
    }
    return keep(buffer_take(&made), free);
}

void site_write(const char *name, const char *content)
{
    struct error err = {0};
    assert_ok(file_write(text("%s/%s", site.folder, name), content, strlen(content), 0600, &err),
              err);
}

const char *site_read(const char *name)
{
    struct buffer content = {0};
    struct error err = {0};
    assert_ok(file_read(text("%s/%s", site.folder, name), &content, &err), err);
    return keep(buffer_take(&content), free);
}

bool is_on_disk(const char *words)
{
    const char *const files[] = {"warpjudge.db", "warpjudge.db-wal"};
    bool found = false;
    for (size_t i = 0; i < ARRAY_COUNT(files); i++) {
        AUTO_BUFFER struct buffer file = {0};
        struct error err = {0};
        // A clean stop removes the log.
        assert_ok(file_read(text("%s/data/%s", site.folder, files[i]), &file, &err) ||
                      (i > 0 && err.kind == ERROR_NOT_FOUND),
                  err);
        found |= memmem(buffer_text(&file), file.bytes, words, strlen(words)) != NULL;
    }
    return found;
}

void site_set_clock(int64_t ahead_ms)
{
    site_write("clock", text("%" PRId64, ahead_ms));
}

void site_open_gate(void)
{
    assert_int_equal(write(site.gate, "", 1), 1);
}

static const char *rest_of_line(const char *lines, const char *start)
{
    const char *found = strstr(lines, start);
    return found ? text("%.*s", (int)strcspn(found, "\n"), found) : NULL;
}

// The site prints its address and set-up link in one write.
void site_start_command(const char *const *command)
{
    int input[2];
    int output[2];
    assert_int_equal(pipe2(input, O_CLOEXEC), 0);
    assert_int_equal(pipe2(output, O_CLOEXEC), 0);
    site.pid = fork();
    if (site.pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        execv(command[0], (char *const *)command);
        _exit(127);
    }
    close(input[0]);
    close(output[1]);
    site.input = input[1];
    char said[4096] = "";
    assert_true(read(output[0], said, sizeof said - 1) > 0);
    close(output[0]);
    site.said = text("%s", said);
    site.url = rest_of_line(said, "http://");
    const char *link = rest_of_line(said, "#invite=");
    site.setup_code = link ? link + strlen("#invite=") : NULL;
}

void site_start(void)
{
    const char *program = keep(path_in_root("tests/scripted_site"), free);
    site_start_command((const char *const[]){program, site.folder, NULL});
}

int site_stop(int signal)
{
    int status = 0;
    kill(site.pid, signal);
    close(site.input);
    waitpid(site.pid, &status, 0);
    site.pid = 0;
    return status;
}

int site_await_exit(void)
{
    siginfo_t ended;
    waitid(P_PID, (id_t)site.pid, &ended, WEXITED | WNOWAIT);
    return site_stop(0);
}

int folder_setup(NO_STATE)
{
    alarm(TEST_LIMIT_S);
    signal(SIGPIPE, SIG_IGN);
    site = (struct test_site){.folder = scratch_new()};
    assert_int_equal(mkfifo(text("%s/gate", site.folder), 0600), 0);
    site.gate = open(text("%s/gate", site.folder), O_RDWR | O_CLOEXEC);
    return 0;
}

int site_setup(void **state)
{
    folder_setup(state);
    site_start();
    assert_contains(site.said, "http://");
    return 0;
}

int site_teardown(NO_STATE)
{
    int status = site.pid ? site_stop(SIGTERM) : 0;
    close(site.gate);
    scratch_remove(&site.folder);
    while (kept) {
        AUTO_FREE struct kept *item = kept;
        kept = item->next;
        item->release(item->memory);
    }
    return status;
}

const char *jobs_taken(void)
{
    const char *ids = "";
    for (const char *id = site_read("jobs"); (id = strstr(id, "\"id\":")); id++) {
        ids = text("%s%ld ", ids, strtol(id + strlen("\"id\":"), NULL, 10));
    }
    return ids;
}
