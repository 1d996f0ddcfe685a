#include "sandbox/tree.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/paths.h"
#include "base/text.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static void grant(struct words *grants, enum grant kind, const char *const *paths)
{
    for (; paths && *paths; paths++) {
        words_printf(grants, "%c%s", kind, *paths);
    }
}

static void grant_devices(struct words *grants, const char *pattern)
{
    glob_t found;
    if (glob(pattern, GLOB_BRACE, NULL, &found) == 0) {
        grant(grants, GRANT_DEVICE, (const char *const *)found.gl_pathv);
    }
    globfree(&found);
}

static bool lies_in_a_grant(const struct words *grants, const char *path)
{
    for (size_t i = 0; i < grants->count; i++) {
        const char *folder = grants->items[i] + 1;
        if (text_starts_with(path, folder) && strchr("/", path[strlen(folder)])) {
            return true;
        }
    }
    return false;
}

// A path may lead through links, as /lib/x86_64-linux-gnu does. Inside an earlier grant the links
// are there already, and nothing can be mounted on them; they need only the folder that they reach.
static void grant_folders(struct words *grants, const char *const *paths)
{
    for (; paths && *paths; paths++) {
        AUTO_FREE char *real = realpath(*paths, NULL);
        if (!real || !lies_in_a_grant(grants, real)) {
            grant(grants, GRANT_READ, LIST(real ?: *paths));
        }
        if (!lies_in_a_grant(grants, *paths)) {
            grant(grants, GRANT_READ, LIST(*paths));
        }
    }
}

void tree_list_grants(const struct sandbox_spec *spec, struct words *grants)
{
    grant(grants, GRANT_SYSTEM,
          LIST("/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache"));
    // Debian reaches its compilers and the GPU driver's libraries through these links.
    if (spec->policy == SANDBOX_COMPILER || spec->gpu) {
        grant(grants, GRANT_SYSTEM, LIST("/etc/alternatives"));
    }
    if (spec->policy == SANDBOX_COMPILER) {
        grant(grants, GRANT_SYSTEM,
              LIST("/usr/bin", "/bin", "/usr/include", "/usr/libexec/gcc", "/etc/nvcc.profile"));
        grant_devices(grants, "/dev/null");
    }
    if (spec->gpu) {
        grant_devices(grants, "/dev/{null,zero,urandom,dxg,nvidia*}");
        grant(grants, GRANT_SYSTEM, LIST("/sys/devices", "/sys/bus/pci", "/sys/module"));
    }

    AUTO_FREE char *helpers = path_in_root("libexec/warpjudge");
    AUTO_FREE char *libraries = path_in_root("lib");
    grant(grants, GRANT_READ, LIST(helpers, access(libraries, F_OK) == 0 ? libraries : NULL));

    grant_folders(grants, spec->visible);
    // The installation may lie among the system's libraries or a toolkit's, and must not show its
    // problems. This comes last, as a later mount would cover it.
    AUTO_FREE char *shared = path_in_root("share");
    if (lies_in_a_grant(grants, shared) && access(shared, F_OK) == 0) {
        grant(grants, GRANT_HIDDEN, LIST(shared));
    }
    for (size_t i = 0; i < spec->file_count; i++) {
        BUG_UNLESS(spec->files[i].path[0] != '/');
        grant(grants, GRANT_FILE, LIST(spec->files[i].path));
    }
}
