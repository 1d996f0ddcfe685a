#include "sandbox/tree.h"

#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/paths.h"
#include "base/text.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

// The folders that bubblewrap makes unasked are private to root.
static void make_parents(struct words *command, const char *path)
{
    AUTO_FREE char *copy = string_copy(path);
    words_add(command, "--dir", dirname(copy));
}

static void bind_path(struct words *command, const char *option, const char *path)
{
    make_parents(command, path);
    words_add(command, option, path, path);
}

// Shows those of the system's paths that exist. One such as /lib is often a link, and stays one.
static void show_system(struct words *command, const char *const *paths)
{
    for (; *paths; paths++) {
        char target[PATH_MAX] = {0};
        if (readlink(*paths, target, sizeof target - 1) > 0) {
            make_parents(command, *paths);
            words_add(command, "--symlink", target, *paths);
        } else {
            bind_path(command, "--ro-bind-try", *paths);
        }
    }
}

static void show_devices(struct words *command, const char *pattern)
{
    glob_t found;
    if (glob(pattern, GLOB_BRACE, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            bind_path(command, "--dev-bind-try", found.gl_pathv[i]);
        }
    }
    globfree(&found);
}

static void show_for_policy(struct words *command, const struct sandbox_spec *spec)
{
    switch (spec->policy) {
    case SANDBOX_COMPILER:
        words_add(command, "--perms", "01777", "--tmpfs", "/tmp", "--chdir", "/tmp");
        show_system(command, LIST("/usr/bin", "/bin", "/usr/include", "/usr/libexec/gcc",
                                  "/etc/alternatives"));
        show_devices(command, "/dev/null");
        break;
    case SANDBOX_RUNNER:
        words_add(command, "--chdir", "/");
        break;
    case SANDBOX_EXECUTOR:
        // The driver names its threads through /proc, and does not start if it cannot.
        words_add(command, "--chdir", "/", "--proc", "/proc");
        break;
    }
    if (spec->gpu) {
        show_devices(command, "/dev/{null,zero,urandom,dxg,nvidia*}");
        show_system(command, LIST("/sys/devices", "/sys/bus/pci", "/sys/module"));
    }
}

void tree_add_options(struct words *command, const struct sandbox_spec *spec, int first_file_fd)
{
    show_system(command, LIST("/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache"));
    show_for_policy(command, spec);

    AUTO_FREE char *helpers = path_in_root("libexec/warpjudge");
    AUTO_FREE char *libraries = path_in_root("lib");
    bind_path(command, "--ro-bind", helpers);
    bind_path(command, "--ro-bind-try", libraries);
    // Without /proc, the loader needs this to find $ORIGIN.
    words_add(command, "--setenv", "LD_ORIGIN_PATH", helpers);

    // An installation among the system's libraries must not show its reference solutions.
    AUTO_FREE char *shared = path_in_root("share");
    if (text_starts_with(shared, "/usr/lib") && access(shared, F_OK) == 0) {
        words_add(command, "--tmpfs", shared, "--remount-ro", shared);
    }
    for (const char *const *folder = spec->visible; folder && *folder; folder++) {
        bind_path(command, "--ro-bind", *folder);
    }
    for (size_t i = 0; i < spec->file_count; i++) {
        make_parents(command, spec->files[i].path);
        words_add(command, "--perms", "0444", "--file");
        words_printf(command, "%zu", first_file_fd + i);
        words_add(command, spec->files[i].path);
    }
    words_add(command, "--remount-ro", "/");
}
