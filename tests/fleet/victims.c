#include "tests/fleet/victims.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"

struct found {
    pid_t pids[256];
    enum victim kinds[256];
    size_t count;
};

static enum victim kind_of(long pid, enum victim parent)
{
    static const struct {
        const char *name;
        enum victim kind;
    } names[] = {{"referee\n", VICTIM_REFEREE},
                 {"executor\n", VICTIM_EXECUTOR},
                 {"runner\n", VICTIM_RUNNER},
                 {"compile\n", VICTIM_COMPILER}};
    AUTO_FREE char *path = string_format("/proc/%ld/comm", pid);
    AUTO_BUFFER struct buffer name = {0};
    bool named = file_read(path, &name, &(struct error){0});
    for (size_t i = 0; named && i < ARRAY_COUNT(names); i++) {
        if (strcmp(buffer_text(&name), names[i].name) == 0) {
            return names[i].kind;
        }
    }
    if (parent == VICTIM_SERVER) {
        return VICTIM_JUDGE;
    }
    return parent == VICTIM_COMPILER ? VICTIM_COMPILER : VICTIM_BOX;
}

static void add_children(struct found *found, size_t parent)
{
    AUTO_FREE char *pattern = string_format("/proc/%d/task/*/children", found->pids[parent]);
    CLEANUP(globfree) glob_t lists = {0};
    AUTO_BUFFER struct buffer children = {0};
    glob(pattern, 0, NULL, &lists);
    for (size_t i = 0; i < lists.gl_pathc; i++) {
        (void)!file_read(lists.gl_pathv[i], &children, &(struct error){0});
    }
    char *rest = (char *)buffer_text(&children);
    for (long pid; found->count < ARRAY_COUNT(found->pids) && (pid = strtol(rest, &rest, 10));) {
        found->kinds[found->count] = kind_of(pid, found->kinds[parent]);
        found->pids[found->count++] = (pid_t)pid;
    }
}

bool victim_signal(pid_t root, enum victim kind, unsigned long choice, int signal)
{
    struct found found = {{root}, {VICTIM_SERVER}, 1};
    pid_t matches[ARRAY_COUNT(found.pids)];
    size_t count = 0;
    for (size_t i = 0; i < found.count; i++) {
        add_children(&found, i);
        if (found.kinds[i] == kind) {
            matches[count++] = found.pids[i];
        }
    }
    return count && kill(matches[choice % count], signal) == 0;
}
