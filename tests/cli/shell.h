// Runs command lines with bash in the test's folder, where `warpjudge` is the one just built, with
// a config folder of its own and no site chosen.
#pragma once

#include "tests/server/harness.h"

struct process {
    pid_t pid;
    int out;
    int err;
};

struct outcome {
    int status; // as a shell gives it
    const char *out;
    const char *err;
    struct reply json; // the first value in `out`, for at()
};

struct process shell_start(const char *line);
// Has what the test has not yet read.
struct outcome shell_finish(struct process process);
// Runs the line to its end, and asserts its status.
struct outcome shell(int status, const char *line);
// Asserts exit status 2, the cause on standard error, and nothing on standard output.
void assert_trouble(const char *line, const char *cause);

// Signs the person up, and logs in with the command. Returns `who`.
const char *log_in(const char *name);
