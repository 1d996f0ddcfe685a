#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "base/words.h"
#include "judge/compiler/compiler.h"

#define OLDEST_VERSION "12.4"

static bool ask_version(char *nvcc, struct buffer *answer, struct error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return error_errno(err, "cannot make a pipe");
    }
    AUTO_CLOSE int reader = ends[0];
    posix_spawn_file_actions_t actions;
    BUG_UNLESS(posix_spawn_file_actions_init(&actions) == 0 &&
               posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) == 0);
    pid_t pid;
    int failure = posix_spawn(&pid, nvcc, &actions, NULL, (char *[]){nvcc, "--version", NULL},
                              (char *[]){NULL});
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failure) {
        errno = failure;
        return error_errno(err, "cannot run %s", nvcc);
    }
    bool answered = fd_read_all(reader, answer, err);
    fd_close(&reader);
    TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    return answered;
}

static bool examine(const char *path, struct toolchain *toolchain, struct error *err)
{
    AUTO_FREE char *nvcc = realpath(path, NULL);
    if (!nvcc) {
        return error_errno(err, "cannot use %s", path);
    }
    AUTO_BUFFER struct buffer answer = {.limit_bytes = 4 * KIB};
    if (!ask_version(nvcc, &answer, err)) {
        return false;
    }
    const char *version = strstr(buffer_text(&answer), ", V");
    if (!version || sscanf(version, ", V%31[0-9.]", toolchain->version) != 1) {
        return error_set(err, ERROR_SYSTEM, "%s does not report a CUDA version", path);
    }
    if (strverscmp(toolchain->version, OLDEST_VERSION) < 0) {
        return error_set(err, ERROR_UNSUPPORTED, "%s is CUDA %s", path, toolchain->version);
    }
    snprintf(toolchain->nvcc, sizeof toolchain->nvcc, "%s", nvcc);
    snprintf(toolchain->root, sizeof toolchain->root, "%s", dirname(dirname(nvcc)));
    return true;
}

static void list_candidates(struct words *candidates)
{
    const char *home = getenv("CUDA_HOME");
    if (home && *home) {
        words_printf(candidates, "%s/bin/nvcc", home);
    }
    AUTO_FREE char *own = path_in_root("toolkit/bin/nvcc");
    words_add(candidates, own);
    const char *path = getenv("PATH");
    AUTO_FREE char *folders = string_copy(path ? path : "");
    char *rest = folders;
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        if (*folder == '/') {
            words_printf(candidates, "%s/nvcc", folder);
        }
    }
    words_add(candidates, "/usr/local/cuda/bin/nvcc");
}

bool toolchain_find(struct toolchain *toolchain, struct error *err)
{
    if (!cutlass_find(&toolchain->cutlass, err)) {
        return false;
    }
    // One of CUTLASS's GEMMs for Hopper passes the usual limits by itself.
    bool roomy = toolchain->cutlass.version[0];
    toolchain->wall_ms = roomy ? 180000 : 60000;
    toolchain->memory_bytes = (roomy ? 8 : 3) * GIB;
    struct error why = {ERROR_NOT_FOUND, "found no nvcc"};
    const char *chosen = getenv("WARPJUDGE_NVCC");
    AUTO_WORDS struct words candidates = {0};
    if (!chosen || !*chosen) {
        list_candidates(&candidates);
    } else if (examine(chosen, toolchain, &why)) {
        return true;
    }
    for (size_t i = 0; i < candidates.count; i++) {
        if (access(candidates.items[i], X_OK) == 0 &&
            examine(candidates.items[i], toolchain, &why)) {
            return true;
        }
    }
    return error_set(err, ERROR_SYSTEM,
                     "%s; warpjudge needs the CUDA compiler, " OLDEST_VERSION " or later. "
                     "scripts/run installs one, or set WARPJUDGE_NVCC to the path of yours",
                     why.message);
}
