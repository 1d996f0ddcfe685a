// The pieces of the benchmark `dispatch`.
//
//   bench_dispatch fill DATA PEOPLE JOBS   makes a database in which these jobs wait
//   bench_dispatch hosts URL COUNT GATE    runs worker hosts, until SIGTERM
//   bench_dispatch judge GATE              their judge: it accepts each job at once, but waits at
//   its
//                                          first for a lock on the file GATE
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json_lines.h"
#include "base/memory.h"
#include "db/open.h"
#include "db/queue.h"
#include "db/users.h"
#include "fleet/worker.h"

#define SOURCE_BYTES 2000
#define IDENTITY "\"backend\":\"emulator\",\"device\":\"emulator\",\"toolchain\":\"13.0\""

static bool fill(const char *folder, long people, long jobs, struct error *err)
{
    AUTO_DB struct db *db = NULL;
    AUTO_ROLLBACK struct txn txn = {0};
    bool ok = db_open(folder, &db, err) && txn_begin(db, &txn, err);
    for (long i = 0; ok && i < people; i++) {
        struct user user = {.role = ROLE_MEMBER};
        snprintf(user.name, sizeof user.name, "p%d", (int)i);
        ok = user_insert(db, &user, err);
    }
    AUTO_FREE char *source = string_format("%*s", SOURCE_BYTES, "");
    for (long i = 0; ok && i < jobs; i++) {
        struct new_submission submission = {.user_id = 1 + i % people,
                                            .kind = "submit",
                                            .problem = "vector-add",
                                            .source = source,
                                            .options = "{}",
                                            .automatic = true};
        int64_t id = 0;
        ok = queue_add(db, &submission, &id, err);
    }
    return ok && txn_commit(&txn, err);
}

static void accept_job(const cJSON *job)
{
    int64_t id = json_integer(job, "id");
    for (int done = 0; done < 3; done++) {
        printf("{\"type\":\"progress\",\"id\":%" PRId64
               ",\"stage\":\"checking\",\"done\":%d,\"total\":3}\n",
               id, done);
    }
    printf("{\"type\":\"result\",\"id\":%" PRId64 ",\"result\":{\"verdict\":\"accepted\"," IDENTITY
           ",\"ranked\":true,\"problem\":\"vector-add\",\"problem_version\":\"%s\"}}\n",
           id, json_string_or(job, "problem_version", ""));
}

static bool judge(const char *gate, struct error *err)
{
    AUTO_CLOSE int lock = open(gate, O_RDONLY | O_CLOEXEC);
    AUTO_BUFFER struct buffer pending = {0};
    puts("{\"type\":\"ready\"," IDENTITY "}");
    for (bool open = true; open;) {
        fflush(stdout);
        AUTO_JSON cJSON *message = NULL;
        open = json_line_take(&pending, &message, err) &&
               (message || json_line_fill(STDIN_FILENO, &pending, err));
        if (json_member(message, "source") && flock(lock, LOCK_SH) == 0) {
            accept_job(message);
        }
    }
    return err->kind == ERROR_NOT_FOUND;
}

static bool run_hosts(char **argv, struct error *err)
{
    int stop[2];
    sigset_t term;
    sigemptyset(&term);
    sigaddset(&term, SIGTERM);
    sigprocmask(SIG_BLOCK, &term, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (pipe2(stop, O_CLOEXEC) != 0) {
        return error_errno(err, "cannot make a pipe");
    }
    for (long i = strtol(argv[3], NULL, 10); i > 0; i--) {
        if (fork() == 0) {
            close(stop[1]);
            AUTO_FREE char *name = string_format("host-%ld", i);
            const char *const command[] = {argv[0], "judge", argv[4], NULL};
            return worker_run(&(struct worker_settings){.name = name,
                                                        .broker.url = argv[2],
                                                        .judge_command = command,
                                                        .one_judge = true,
                                                        .stop_fd = stop[0]},
                              err);
        }
    }
    sigwaitinfo(&term, NULL);
    close(stop[1]);
    while (wait(NULL) > 0) {
    }
    return true;
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    struct error err = {ERROR_INVALID, "usage: see tests/benchmarks/dispatch.c"};
    bool ok = false;
    if (argc == 5 && strcmp(argv[1], "fill") == 0) {
        ok = fill(argv[2], strtol(argv[3], NULL, 10), strtol(argv[4], NULL, 10), &err);
    } else if (argc == 5 && strcmp(argv[1], "hosts") == 0) {
        ok = run_hosts(argv, &err);
    } else if (argc == 3 && strcmp(argv[1], "judge") == 0) {
        ok = judge(argv[2], &err);
    }
    if (!ok) {
        fprintf(stderr, "%s\n", err.message);
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
