#include "host/toolchain.h"

#include <errno.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <libgen.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "base/words.h"

#define NVCC_SETTING "WARPJUDGE_NVCC"
#define COMPILER_SETTING "WARPJUDGE_HOST_COMPILER"
// The first with C++17 in full.
#define OLDEST_GCC 9

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static int version_of(const char *text)
{
    char *rest = NULL;
    long major = strtol(text, &rest, 10);
    return (int)VERSION(major, *rest == '.' ? strtol(rest + 1, NULL, 10) : 0);
}

// The path of the program's own file, and the version that follows `mark` in what it prints.
static bool identify(const char *path, char *option, const char *mark, char program[1024],
                     char version[32], struct error *err)
{
    AUTO_FREE char *real = realpath(path, NULL);
    int ends[2];
    if (!real || pipe2(ends, O_CLOEXEC) != 0) {
        return error_errno(err, "cannot use %s", path);
    }
    AUTO_CLOSE int reader = ends[0];
    posix_spawn_file_actions_t actions;
    BUG_UNLESS(posix_spawn_file_actions_init(&actions) == 0 &&
               posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) == 0 &&
               posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO) == 0);
    pid_t pid;
    int failure =
        posix_spawn(&pid, real, &actions, NULL, (char *[]){real, option, NULL}, (char *[]){NULL});
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failure) {
        errno = failure;
        return error_errno(err, "cannot run %s", path);
    }
    AUTO_BUFFER struct buffer answer = {.limit_bytes = 64 * KIB};
    bool answered = fd_read_all(reader, &answer, err);
    fd_close(&reader);
    TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    snprintf(program, 1024, "%s", real);
    const char *found = strstr(buffer_text(&answer), mark);
    return (answered && found && sscanf(found + strlen(mark), "%31[0-9.]", version) == 1) ||
           error_set(err, ERROR_SYSTEM, "%s does not report a version as %s does", path,
                     strcmp(option, "-v") == 0 ? "g++" : "nvcc");
}

static void set_root(char root[1024], const char *program)
{
    AUTO_FREE char *copy = string_copy(program);
    snprintf(root, 1024, "%s", dirname(dirname(copy)));
}

// Leaves its major version in `gcc`.
static bool take_compiler(const char *path, struct toolchain *toolchain, int *gcc,
                          struct error *err)
{
    if (!identify(path, "-v", "gcc version ", toolchain->host_compiler,
                  toolchain->host_compiler_version, err)) {
        return false;
    }
    set_root(toolchain->host_compiler_root, toolchain->host_compiler);
    *gcc = version_of(toolchain->host_compiler_version) / 100;
    return true;
}

// `suffix` is a major version, or 0 for the default one. Returns 0 where there is none.
static int take_system_compiler(const struct toolchain_host *host, int suffix,
                                struct toolchain *toolchain)
{
    AUTO_FREE char *path = suffix ? string_format("%s/g++-%d", host->compilers, suffix)
                                  : string_format("%s/g++", host->compilers);
    int gcc = 0;
    return take_compiler(path, toolchain, &gcc, &(struct error){0}) ? gcc : 0;
}

static void add_from_path(struct words *candidates, const char *name)
{
    AUTO_FREE char *folders = string_copy(getenv("PATH") ?: "");
    char *rest = folders;
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        AUTO_FREE char *path = string_format("%s/%s", folder, name);
        if (*folder == '/' && access(path, X_OK) == 0) {
            words_add(candidates, path);
        }
    }
}

static bool take_named_compiler(const char *name, struct toolchain *toolchain, int *gcc,
                                struct error *err)
{
    AUTO_WORDS struct words paths = {0};
    if (!strchr(name, '/')) {
        add_from_path(&paths, name);
    }
    return take_compiler(paths.count ? paths.items[0] : name, toolchain, gcc, err) ||
           error_prefix(err, COMPILER_SETTING);
}

// The toolchain holds the default or the named g++, of version `gcc`, and may be left with another.
static bool match_compiler(const struct toolchain_host *host, int gcc, struct toolchain *toolchain,
                           struct error *err)
{
    int newest = release_newest_gcc(version_of(toolchain->version));
    if (gcc && gcc <= newest) {
        return true;
    }
    error_format(err, ERROR_UNSUPPORTED, "accepts g++ up to version %d, and %s is %s", newest,
                 toolchain->host_compiler, toolchain->host_compiler_version);
    if (!gcc) {
        error_format(err, ERROR_NOT_FOUND, "needs g++, and there is none in %s", host->compilers);
    }
    for (int older = MIN(newest, gcc ?: 20); older >= OLDEST_GCC; older--) {
        if (!setting(COMPILER_SETTING) && take_system_compiler(host, older, toolchain)) {
            return true;
        }
    }
    return false;
}

static void list_candidates(const struct toolchain_host *host, struct words *candidates)
{
    if (setting(NVCC_SETTING)) {
        words_add(candidates, setting(NVCC_SETTING));
        return;
    }
    if (setting("CUDA_HOME")) {
        words_printf(candidates, "%s/bin/nvcc", setting("CUDA_HOME"));
    }
    words_printf(candidates, "%s/bin/nvcc", host->own_toolkit);
    add_from_path(candidates, "nvcc");
    words_printf(candidates, "%s/bin/nvcc", host->system_toolkit);
}

static void add_remedy(const struct toolchain_host *host, const struct target *target, int gcc,
                       struct toolchain_lack *lack, struct buffer *message)
{
    struct error why;
    int release = 0;
    if (lack->gcc) {
        buffer_printf(message, "Install g++-%d, or set " COMPILER_SETTING " to the path of one",
                      lack->gcc);
    } else if (!release_choose(target, gcc, host->glibc, &release, &why)) {
        buffer_printf(message, "Besides, %s. Update the driver, or install a later toolkit",
                      why.message);
    } else {
        buffer_printf(message,
                      "This host needs CUDA %d.%d: %s, or set " NVCC_SETTING " to the path of its "
                      "nvcc",
                      VERSION_PARTS(release),
                      setting(NVCC_SETTING) ? "unset " NVCC_SETTING
                                              " and let scripts/run install it"
                                            : "let scripts/run install it");
        lack->release = setting(NVCC_SETTING) ? 0 : release;
    }
    lack->gcc = setting(COMPILER_SETTING) ? 0 : lack->gcc;
}

bool toolchain_search(const struct toolchain_host *host, const struct target *target,
                      struct toolchain *toolchain, struct toolchain_lack *lack, struct error *err)
{
    *lack = (struct toolchain_lack){0};
    struct toolchain start = {0};
    int gcc = 0;
    if (!setting(COMPILER_SETTING)) {
        gcc = take_system_compiler(host, 0, &start);
    } else if (!take_named_compiler(setting(COMPILER_SETTING), &start, &gcc, err)) {
        return false;
    }
    AUTO_WORDS struct words candidates = {0};
    AUTO_BUFFER struct buffer message = {0};
    list_candidates(host, &candidates);
    for (size_t i = 0; i < candidates.count; i++) {
        const char *path = candidates.items[i];
        struct error why;
        *toolchain = start;
        if (!identify(path, "--version", ", V", toolchain->nvcc, toolchain->version, &why)) {
            if (setting(NVCC_SETTING) || access(path, F_OK) == 0) {
                buffer_printf(&message, "%s. ", why.message);
            }
            continue;
        }
        int release = version_of(toolchain->version);
        if (release_suits(release, target, &why)) {
            if (match_compiler(host, gcc, toolchain, &why)) {
                set_root(toolchain->root, toolchain->nvcc);
                toolchain->clashes_with_glibc = release_clashes_with_glibc(release, host->glibc);
                return true;
            }
            lack->gcc = lack->gcc ?: MIN(release_newest_gcc(release), gcc ?: 13);
        }
        if (!strstr(buffer_text(&message), toolchain->nvcc)) {
            buffer_printf(&message, "%s is CUDA %s, which %s. ", toolchain->nvcc,
                          toolchain->version, why.message);
        }
    }
    if (!message.bytes) {
        buffer_puts(&message, "found no nvcc, the CUDA compiler. ");
    }
    add_remedy(host, target, gcc, lack, &message);
    return error_set(err, ERROR_SYSTEM, "%s", buffer_text(&message));
}

struct toolchain_host toolchain_this_host(const char *own_toolkit)
{
    return (struct toolchain_host){own_toolkit, "/usr/local/cuda", "/usr/bin",
                                   version_of(gnu_get_libc_version())};
}

bool toolchain_find(const struct target *target, struct toolchain *toolchain, struct error *err)
{
    AUTO_FREE char *own = path_in_root("toolkit");
    struct toolchain_host host = toolchain_this_host(own);
    if (!toolchain_search(&host, target, toolchain, &(struct toolchain_lack){0}, err) ||
        !cutlass_find(&toolchain->cutlass, err)) {
        return false;
    }
    // One of CUTLASS's GEMMs for Hopper passes the usual limits by itself.
    bool roomy = toolchain->cutlass.version[0];
    toolchain->wall_ms = roomy ? 180000 : 60000;
    toolchain->memory_bytes = (roomy ? 8 : 3) * GIB;
    return true;
}
