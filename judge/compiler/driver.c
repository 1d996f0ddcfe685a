// Runs in the compiler's box: builds the source, and sends the results out by descriptor.
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "judge/compiler/driver.h"

static bool send_file(const char *path, int to, struct error *err)
{
    AUTO_CLOSE int from = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t sent = from < 0 ? -1 : 1;
    while (sent > 0) {
        sent = sendfile(to, from, NULL, GIB);
    }
    return sent == 0 || error_errno(err, "cannot send %s", path);
}

int main(int argc, char **argv)
{
    BUG_UNLESS(argc > 2);
    fcntl(DRIVER_LIBRARY_FD, F_SETFD, FD_CLOEXEC);
    fcntl(DRIVER_DEVICE_CODE_FD, F_SETFD, FD_CLOEXEC);
    pid_t pid;
    int status;
    if ((errno = posix_spawn(&pid, argv[2], NULL, NULL, argv + 2, environ)) ||
        waitpid(pid, &status, 0) < 0) {
        perror(argv[2]);
        return DRIVER_BROKEN;
    }
    if (status != 0) {
        return DRIVER_REJECTED;
    }
    struct error err;
    AUTO_FREE char *device_code = string_format(DRIVER_STEM ".%s", argv[1]);
    if (!send_file(DRIVER_LIBRARY, DRIVER_LIBRARY_FD, &err) ||
        !send_file(device_code, DRIVER_DEVICE_CODE_FD, &err)) {
        fprintf(stderr, "%s\n", err.message);
        return DRIVER_BROKEN;
    }
    return DRIVER_DONE;
}
