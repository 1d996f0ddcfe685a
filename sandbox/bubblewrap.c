#include "sandbox/bubblewrap.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/paths.h"

// The folders that bubblewrap makes unasked are private to root.
static void make_parents(struct words *words, const char *path)
{
    AUTO_FREE char *copy = string_copy(path);
    words_add(words, "--dir", dirname(copy));
}

static void add_mount(struct words *words, enum grant kind, const char *path)
{
    make_parents(words, path);
    char target[PATH_MAX] = {0};
    if (kind == GRANT_HIDDEN) {
        words_add(words, "--tmpfs", path, "--remount-ro", path);
    } else if (kind == GRANT_SYSTEM && readlink(path, target, sizeof target - 1) > 0) {
        // A path such as /lib is often a link, and stays one.
        words_add(words, "--symlink", target, path);
    } else {
        words_add(words,
                  kind == GRANT_DEVICE   ? "--dev-bind-try"
                  : kind == GRANT_SYSTEM ? "--ro-bind-try"
                                         : "--ro-bind",
                  path, path);
    }
}

static void add_tree(struct words *words, const struct box_orders *orders,
                     const struct words *grants)
{
    const char *folder = "/";
    if (orders->policy == SANDBOX_COMPILER || orders->policy == SANDBOX_TOOL) {
        if (orders->limits.folder_bytes) {
            words_add(words, "--size");
            words_printf(words, "%zu", orders->limits.folder_bytes);
        }
        words_add(words, "--perms", "01777", "--tmpfs", "/tmp");
        folder = "/tmp/";
    }
    if (orders->policy == SANDBOX_EXECUTOR || orders->policy == SANDBOX_TOOL) {
        // The driver names its threads through /proc, and does not start if it cannot.
        words_add(words, "--proc", "/proc");
    }
    int file_fd = orders->first_file_fd;
    for (size_t i = 0; i < grants->count; i++) {
        const char *grant = grants->items[i];
        if (*grant != GRANT_FILE) {
            add_mount(words, *grant, grant + 1);
            continue;
        }
        AUTO_FREE char *path = string_format("%s%s", folder, grant + 1);
        make_parents(words, path);
        words_add(words, "--perms", "0444", "--file");
        words_printf(words, "%d", file_fd++);
        words_add(words, path);
    }
    words_add(words, "--chdir", folder, "--remount-ro", "/");
}

void bubblewrap_start_command(const struct box_orders *orders, bool changes_user,
                              const struct words *grants, const struct words *environment,
                              struct launch_command *command)
{
    AUTO_FREE char *carried = path_of_helper("bwrap");
    bool is_carried = access(carried, X_OK) == 0;
    if (is_carried) {
        AUTO_FREE char *libraries = path_in_root("lib");
        words_printf(&command->environment, "LD_LIBRARY_PATH=%s", libraries);
    }
    words_add(&command->environment, "LC_ALL=C");

    struct words *words = &command->words;
    words_add(words, is_carried ? carried : "bwrap", "--clearenv");
    words_add(words, "--die-with-parent", "--as-pid-1", "--unshare-pid", "--unshare-net",
              "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try", "--hostname", "box",
              "--cap-drop", "ALL");
    if (changes_user) {
        words_add(words, "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--cap-add",
                  "CAP_KILL");
    } else {
        words_add(words, "--unshare-user", "--uid", "65534", "--gid", "65534");
    }
    add_tree(words, orders, grants);
    for (size_t i = 0; i < environment->count; i++) {
        const char *setting = environment->items[i];
        const char *equals = strchr(setting, '=');
        BUG_UNLESS(equals);
        words_add(words, "--setenv");
        words_printf(words, "%.*s", (int)(equals - setting), setting);
        words_add(words, equals + 1);
    }
    words_add(words, "--");
}
