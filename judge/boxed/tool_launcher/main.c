// tool-launcher PROGRAM [ARGUMENT...]: runs one of NVIDIA's tools in a box, and passes out what it
// leaves, since the box's files vanish with it.
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/attributes.h"
#include "judge/wire/tool_launcher.h"

int main(int argc, char **argv)
{
    if (argc < 2 || dup2(LAUNCHER_FD_TEXT, STDOUT_FILENO) < 0) {
        fputs("tool-launcher is started by warpjudge, inside its sandbox\n", stderr);
        return 2;
    }
    pid_t tool = 0;
    int failure = posix_spawn(&tool, argv[1], NULL, NULL, argv + 1, environ);
    if (failure) {
        fprintf(stderr, "cannot start %s: %s\n", argv[1], strerror(failure));
        return 2;
    }
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(tool, &status, 0));
    int report = open(LAUNCHER_REPORT_PATH, O_RDONLY | O_CLOEXEC);
    while (report >= 0 && sendfile(LAUNCHER_FD_REPORT, report, NULL, 1 * MIB) > 0) {
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
