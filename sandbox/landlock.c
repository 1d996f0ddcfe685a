#include "sandbox/landlock.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

// The system's header may be older than its kernel, so what followed ABI 1 is spelt out.
#define FS_OF_ABI_1 ((1ULL << 13) - 1)
#define FS_REFER (1ULL << 13)
#define FS_TRUNCATE (1ULL << 14)
#define FS_IOCTL_DEV (1ULL << 15)
#define NET_BIND_AND_CONNECT_TCP 3
#define SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS 3

#define MAY_READ (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define MAY_RUN (MAY_READ | LANDLOCK_ACCESS_FS_EXECUTE)
#define MAY_CHANGE (MAY_READ | LANDLOCK_ACCESS_FS_WRITE_FILE | FS_TRUNCATE)
#define MAY_DRIVE (MAY_CHANGE | FS_IOCTL_DEV)
#define MAY_MAKE (MAY_CHANGE | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_REMOVE_FILE)
#define ONLY_FOR_FOLDERS                                                                           \
    (FS_OF_ABI_1 &                                                                                 \
     ~(LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_READ_FILE))

struct handled {
    uint64_t files;
    uint64_t network;
    uint64_t scopes;
};

struct ruleset {
    int fd;
    struct handled handled;
    const char *hidden; // NULL for none
};

// The driver names its threads through /proc, and does not start if it cannot.
static const struct {
    const char *path;
    uint64_t access;
} parts_of_proc[] = {
    {"/proc/self", MAY_READ},    {"/proc/self/task", MAY_CHANGE}, {"/proc/driver", MAY_READ},
    {"/proc/cpuinfo", MAY_READ}, {"/proc/meminfo", MAY_READ},     {"/proc/devices", MAY_READ},
    {"/proc/modules", MAY_READ}, {"/proc/filesystems", MAY_READ}, {"/proc/sys/vm", MAY_READ},
};

int landlock_abi(void)
{
    return (int)syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

// The warden's filter makes up for each right that an older kernel cannot withhold.
static struct handled all_that_is_handled(int abi)
{
    return (struct handled){
        .files = FS_OF_ABI_1 | (abi >= 2 ? FS_REFER : 0) | (abi >= 3 ? FS_TRUNCATE : 0) |
                 (abi >= 5 ? FS_IOCTL_DEV : 0),
        .network = abi >= 4 ? NET_BIND_AND_CONNECT_TCP : 0,
        .scopes = abi >= 6 ? SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS : 0,
    };
}

static bool allow_open(const struct ruleset *rules, int fd, uint64_t access)
{
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        return false;
    }
    struct landlock_path_beneath_attr rule = {
        .allowed_access =
            access & rules->handled.files & ~(S_ISDIR(status.st_mode) ? 0 : ONLY_FOR_FOLDERS),
        .parent_fd = fd,
    };
    return syscall(SYS_landlock_add_rule, rules->fd, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

// No rule takes away, so a folder above the hidden one is granted entry by entry.
static bool allow_tree(const struct ruleset *rules, const char *path, uint64_t access)
{
    size_t length = strlen(path);
    if (!rules->hidden || strncmp(rules->hidden, path, length) != 0 ||
        (rules->hidden[length] && rules->hidden[length] != '/')) {
        // A link may lead anywhere, and a rule on the link itself grants nothing.
        AUTO_CLOSE int fd = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
        return allow_open(rules, fd, access);
    }
    struct dirent **entries = NULL;
    int count = rules->hidden[length] ? scandir(path, &entries, NULL, NULL) : 0;
    bool allowed = count >= 0;
    for (int i = 0; i < count; i++) {
        AUTO_FREE char *inner = string_format("%s/%s", path, entries[i]->d_name);
        allowed = allowed && (entries[i]->d_name[0] == '.' || allow_tree(rules, inner, access));
        free(entries[i]);
    }
    free(entries);
    return allowed;
}

static bool allow_grant(const struct ruleset *rules, enum grant kind, const char *path,
                        struct error *err)
{
    if (kind == GRANT_HIDDEN || kind == GRANT_FILE) {
        return true;
    }
    AUTO_FREE char *real = realpath(path, NULL);
    return (real ? allow_tree(rules, real, kind == GRANT_DEVICE ? MAY_DRIVE : MAY_RUN)
                 : kind != GRANT_READ) ||
           error_errno(err, "cannot show %s to the box", path);
}

// These stay open: once nothing holds an entry of /proc, it may come back as a new file that no
// rule names.
static bool allow_proc(const struct ruleset *rules, struct error *err)
{
    for (size_t i = 0; i < ARRAY_COUNT(parts_of_proc); i++) {
        int fd = open(parts_of_proc[i].path, O_PATH | O_CLOEXEC);
        if (!allow_open(rules, fd, parts_of_proc[i].access) && errno != ENOENT) {
            return error_errno(err, "cannot show %s to the box", parts_of_proc[i].path);
        }
    }
    return true;
}

static bool make_ruleset(const struct handled *handled, int *fd, struct error *err)
{
    *fd = (int)syscall(SYS_landlock_create_ruleset, handled, sizeof *handled, 0);
    return *fd >= 0 || error_errno(err, "Landlock is not available");
}

static bool enforce(int fd, struct error *err)
{
    return (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
            syscall(SYS_landlock_restrict_self, fd, 0) == 0) ||
           error_errno(err, "cannot enter a Landlock domain");
}

bool landlock_enter(const struct box_orders *orders, char **grants, struct error *err)
{
    struct ruleset rules = {.handled = all_that_is_handled(landlock_abi())};
    AUTO_CLOSE int fd = -1;
    if (!make_ruleset(&rules.handled, &fd, err)) {
        return false;
    }
    rules.fd = fd;
    for (char **grant = grants; *grant; grant++) {
        rules.hidden = **grant == GRANT_HIDDEN ? *grant + 1 : rules.hidden;
    }
    for (char **grant = grants; *grant; grant++) {
        if (!allow_grant(&rules, **grant, *grant + 1, err)) {
            return false;
        }
    }
    if (!allow_tree(&rules, ".", orders->policy == SANDBOX_COMPILER ? MAY_MAKE : MAY_READ)) {
        return error_errno(err, "cannot show the box its folder");
    }
    return (orders->policy != SANDBOX_EXECUTOR || allow_proc(&rules, err)) && enforce(fd, err);
}

bool landlock_part_from_parent(struct error *err)
{
    AUTO_CLOSE int fd = -1;
    return make_ruleset(&(struct handled){.files = LANDLOCK_ACCESS_FS_WRITE_FILE}, &fd, err) &&
           enforce(fd, err);
}
