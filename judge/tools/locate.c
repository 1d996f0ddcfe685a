#include "judge/tools/locate.h"

#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/words.h"

#ifdef __aarch64__
#define PROCESSOR "a64"
#else
#define PROCESSOR "x64"
#endif

static const struct layout {
    const char *title;
    const char *command;
    const char *variable;
    const char *pattern; // of the program, from a root
    int depth;           // of the program in its folder
    const char *packages;
} layouts[] = {
    [TOOL_PROFILER] = {"Nsight Compute", "ncu", "WARPJUDGE_NCU",
                       "{,nsight-compute*/,nsight-compute/*/}target/linux-desktop-*-" PROCESSOR
                       "/ncu",
                       3, "NVIDIA's package cuda-nsight-compute, or conda-forge's nsight-compute"},
    [TOOL_SANITIZER] = {"compute-sanitizer", "compute-sanitizer", "WARPJUDGE_SANITIZER",
                        "{,compute-sanitizer/}libsanitizer-collection.so", 1,
                        "NVIDIA's package cuda-sanitizer, or conda-forge's cuda-sanitizer-api"},
};

// The command may be a script or a link, beside the real program's folder or in a bin next to it.
static void add_roots_around(struct words *roots, const char *path)
{
    AUTO_FREE char *real = realpath(path, NULL);
    for (int up = 0; real && up < 4 && strcmp(real, "/") != 0; up++) {
        words_add(roots, real);
        dirname(real);
    }
}

static void list_roots(const struct layout *layout, const struct toolchain *toolchain,
                       struct words *roots)
{
    const char *chosen = getenv(layout->variable);
    if (chosen && *chosen) {
        add_roots_around(roots, chosen);
        return;
    }
    words_add(roots, toolchain->root);
    AUTO_FREE char *folders = string_copy(getenv("PATH") ?: "");
    char *rest = folders;
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        AUTO_FREE char *command = string_format("%s/%s", folder, layout->command);
        if (*folder == '/') {
            add_roots_around(roots, command);
        }
    }
    words_add(roots, "/usr/local/cuda", "/opt/nvidia", "/usr/lib/nvidia-cuda-toolkit");
}

// Of several versions side by side, the last by name is the newest.
static bool look_in(const struct layout *layout, const char *root, struct tool *tool)
{
    AUTO_FREE char *pattern = string_format("%s/%s", root, layout->pattern);
    glob_t found;
    AUTO_FREE char *path = glob(pattern, GLOB_BRACE, NULL, &found) == 0
                               ? realpath(found.gl_pathv[found.gl_pathc - 1], NULL)
                               : NULL;
    globfree(&found);
    if (!path) {
        return false;
    }
    snprintf(tool->program, sizeof tool->program, "%s/%s", dirname(path), layout->command);
    for (int up = 1; up < layout->depth; up++) {
        dirname(path);
    }
    snprintf(tool->folder, sizeof tool->folder, "%s", path);
    return access(tool->program, X_OK) == 0;
}

bool tool_locate(enum tool_kind kind, const struct toolchain *toolchain, struct tool *tool,
                 struct error *err)
{
    const struct layout *layout = &layouts[kind];
    AUTO_WORDS struct words roots = {0};
    list_roots(layout, toolchain, &roots);
    tool->title = layout->title;
    for (size_t i = 0; i < roots.count; i++) {
        if (look_in(layout, roots.items[i], tool)) {
            return true;
        }
    }
    return error_set(err, ERROR_UNSUPPORTED,
                     "This judge cannot find %s. Its operator can install %s, and name it in $%s "
                     "unless it is on $PATH.",
                     layout->title, layout->packages, layout->variable);
}
