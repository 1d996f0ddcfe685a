#include "tests/scratch.h"

#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "tests/test.h"

char *scratch_new(void)
{
    char *folder = string_copy("/tmp/warpjudge-test-XXXXXX");
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chmod(folder, 0777), 0);
    return folder;
}

void scratch_write(const char *folder, const char *relative_path, const char *text)
{
    AUTO_FREE char *path = string_format("%s/%s", folder, relative_path);
    AUTO_FREE char *parent = string_copy(path);
    struct error err;
    assert_ok(folder_make(dirname(parent), 0777, &err) &&
                  file_write(path, text, strlen(text), 0666, &err),
              err);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *where)
{
    (void)status, (void)kind, (void)where;
    return remove(path);
}

void scratch_remove(char **folder)
{
    assert_int_equal(nftw(*folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
    free(TAKE(*folder));
}

static bool write_to(const char *path, const char *content)
{
    AUTO_CLOSE int fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd_write_all(fd, content, strlen(content), &(struct error){0});
}

static bool enter_namespace(void)
{
    AUTO_FREE char *users = string_format("%1$d %1$d 1", getuid());
    AUTO_FREE char *groups = string_format("%1$d %1$d 1", getgid());
    bool apart =
        unshare(CLONE_NEWNS) == 0 ||
        (unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && write_to("/proc/self/setgroups", "deny") &&
         write_to("/proc/self/uid_map", users) && write_to("/proc/self/gid_map", groups));
    return apart && mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0;
}

// A child tries first, since some hosts grant a namespace in which nothing can be done, and there
// is no way back.
bool scratch_mount_disk(const char *folder, size_t bytes)
{
    struct error err = {0};
    assert_ok(folder_make(folder, 0755, &err), err);
    pid_t trial = fork();
    if (trial == 0) {
        _exit(!enter_namespace());
    }
    int status = 0;
    waitpid(trial, &status, 0);
    AUTO_FREE char *size = string_format("size=%zu", bytes);
    return status == 0 && enter_namespace() && mount("tmpfs", folder, "tmpfs", 0, size) == 0;
}
