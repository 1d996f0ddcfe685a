#include "base/paths.h"

#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"

char *path_in_root(const char *relative)
{
    char program[4096] = {0};
    BUG_UNLESS(readlink("/proc/self/exe", program, sizeof program - 1) > 0);
    return string_format("%s/%s", dirname(dirname(program)), relative);
}

char *path_of_helper(const char *name)
{
    AUTO_FREE char *relative = string_format("libexec/warpjudge/%s", name);
    return path_in_root(relative);
}

char *path_of_shared(const char *name)
{
    AUTO_FREE char *relative = string_format("share/warpjudge/%s", name);
    return path_in_root(relative);
}

char *path_of_cache(void)
{
    const char *chosen = getenv("WARPJUDGE_CACHE");
    if (chosen && *chosen) {
        return string_copy(chosen);
    }
    const char *caches = getenv("XDG_CACHE_HOME");
    if (caches && *caches) {
        return string_format("%s/warpjudge", caches);
    }
    const char *home = getenv("HOME");
    return string_format("%s/.cache/warpjudge", home ? home : "");
}
