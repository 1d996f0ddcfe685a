// Root and an ordinary user get their boxes in different ways, so root runs every test as both.
#include <grp.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "tests/sandbox/probing.h"

#define NOBODY 65534

// Nobody may be unable to reach this installation, so it gets a copy of the parts that it needs.
static const char copy_script[] =
    "cd \"$1\" && for part in lib tests/test_sandbox libexec/warpjudge/bwrap "
    "libexec/warpjudge/box-init libexec/warpjudge/test-probe*; do "
    "test ! -e $part || cp -r --parents $part \"$2\" || exit; done; chown -R 65534 \"$2\"";

static void assert_succeeds(char *const *command, uid_t user)
{
    pid_t child = fork();
    if (child == 0) {
        if (setgroups(0, NULL) == 0 && setgid(user) == 0 && setuid(user) == 0 && chdir("/") == 0) {
            execv(command[0], command);
        }
        _exit(127);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void all_holds_for_an_ordinary_user_with_a_private_copy(NO_STATE)
{
    if (geteuid() != 0) {
        skip();
    }
    AUTO_SCRATCH char *copy = scratch_new();
    AUTO_FREE char *root = path_in_root("");
    assert_int_equal(chmod(copy, 0700), 0);
    assert_succeeds((char *[]){"/bin/sh", "-c", (char *)copy_script, "sh", root, copy, NULL}, 0);
    AUTO_FREE char *tests = string_format("%s/tests/test_sandbox", copy);
    assert_succeeds((char *[]){tests, NULL}, NOBODY);
}

int main(void)
{
    const struct CMUnitTest users[] = {
        cmocka_unit_test(all_holds_for_an_ordinary_user_with_a_private_copy),
    };
    return run_isolation_tests() + run_limits_tests() + run_lifetime_tests() +
               cmocka_run_group_tests(users, NULL, NULL) >
           0;
}
