// A process chooses its back end once, and root gets its boxes in another way than an ordinary
// user. So this program runs itself for each: with the argument `suite`, or `choose` to print its
// choice.
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "sandbox/landlock.h"
#include "tests/sandbox/probing.h"

#define NOBODY 65534

// The host as a child is to find it.
struct host {
    const char *setting; // of WARPJUDGE_SANDBOX
    bool as_nobody;
    bool without_namespaces;
    bool without_landlock;
};

// Nobody may be unable to reach this installation, so it gets a copy of the parts that it needs.
static const char copy_script[] =
    "cd \"$1\" && for part in lib tests/test_sandbox libexec/warpjudge/bwrap "
    "libexec/warpjudge/box-init libexec/warpjudge/test-probe*; do "
    "test ! -e $part || cp -r --parents $part \"$2\" || exit; done; "
    "mkdir -p \"$2/share/warpjudge\" && chown -R 65534 \"$2\"";

// With seccomp, as a container engine does it.
static bool take_away(const struct host *host)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int failure = 0;
    if (host->without_namespaces) {
        failure |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(unshare), 0) |
                   seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0) |
                   seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(clone), 1,
                                    SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_NEWNS, CLONE_NEWNS));
    }
    if (host->without_landlock) {
        failure |=
            seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(landlock_create_ruleset), 0);
    }
    return !failure && seccomp_load(filter) == 0;
}

// Whether the command succeeds. `output` may be NULL, to let it through.
static bool succeeds(const struct host *host, char *const *command, struct buffer *output)
{
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    AUTO_CLOSE int reader = ends[0];
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        if (setenv("WARPJUDGE_SANDBOX", host->setting ?: "", true) == 0 && take_away(host) &&
            (!output || dup2(ends[1], STDOUT_FILENO) >= 0) && chdir("/") == 0 &&
            (!host->as_nobody ||
             (setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0))) {
            execv(command[0], command);
        }
        _exit(127);
    }
    close(ends[1]);
    struct error err;
    assert_ok(!output || fd_read_all(reader, output, &err), err);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status == 0;
}

// Asks bubblewrap alone, so that no fault of ours can pass for the host's.
static bool host_allows_namespaces(char *root, bool as_nobody)
{
    char *script = "PATH=$1/libexec/warpjudge:$PATH LD_LIBRARY_PATH=$1/lib bwrap --unshare-pid "
                   "--unshare-net --ro-bind / / --proc /proc true";
    return succeeds(&(struct host){.as_nobody = as_nobody},
                    (char *[]){"/bin/sh", "-c", script, "sh", root, NULL}, NULL);
}

// Returns false where this host lacks the back end.
static bool run_suite(const struct host *host)
{
    AUTO_SCRATCH char *copy = scratch_new();
    AUTO_FREE char *own = path_in_root("");
    assert_int_equal(chmod(copy, 0700), 0);
    assert_true(!host->as_nobody ||
                succeeds(&(struct host){0},
                         (char *[]){"/bin/sh", "-c", (char *)copy_script, "sh", own, copy, NULL},
                         NULL));
    char *root = host->as_nobody ? copy : own;
    if (host->without_namespaces ? landlock_abi() < 0
                                 : !host_allows_namespaces(root, host->as_nobody)) {
        return false;
    }
    AUTO_FREE char *self = string_format("%s/tests/test_sandbox", root);
    assert_true(succeeds(host, (char *[]){self, "suite", NULL}, NULL));
    return true;
}

static void suite_holds(void **state)
{
    const struct host *host = *state;
    if ((host->as_nobody && geteuid() != 0) || !run_suite(host)) {
        skip();
    }
}

static void assert_choice(struct host host, bool works, const char *part, const char *other_part)
{
    AUTO_FREE char *self = path_in_root("tests/test_sandbox");
    AUTO_BUFFER struct buffer output = {0};
    assert_int_equal(succeeds(&host, (char *[]){self, "choose", NULL}, &output), works);
    assert_contains(buffer_text(&output), part);
    assert_contains(buffer_text(&output), other_part);
}

static void this_host_has_a_sandbox(NO_STATE)
{
    AUTO_FREE char *root = path_in_root("");
    assert_choice((struct host){0}, true,
                  host_allows_namespaces(root, false) ? "(bubblewrap)" : "Landlock", "seccomp");
}

static void landlock_is_chosen_by_need_or_by_name(NO_STATE)
{
    if (landlock_abi() < 0) {
        skip();
    }
    assert_choice((struct host){.without_namespaces = true}, true, "Landlock", "namespaces fail");
    assert_choice((struct host){.setting = "landlock"}, true, "Landlock", "WARPJUDGE_SANDBOX");
}

static void with_no_back_end_nothing_runs_and_the_remedy_is_given(NO_STATE)
{
    assert_choice((struct host){.without_namespaces = true, .without_landlock = true}, false,
                  "allow user namespaces", "lsm=");
    assert_choice((struct host){.setting = "namespaces", .without_namespaces = true}, false,
                  "WARPJUDGE_SANDBOX", "allow user namespaces");
    assert_choice((struct host){.setting = "none"}, false, "'none'",
                  "auto, namespaces or landlock");
}

static int print_choice(void)
{
    struct sandbox_choice choice;
    struct error err;
    bool chosen = sandbox_choose(&choice, &err);
    puts(chosen ? choice.description : err.message);
    return !chosen;
}

#define SUITE(name, ...)                                                                           \
    {                                                                                              \
        name, suite_holds, NULL, NULL, &(struct host)                                              \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "choose") == 0) {
        return print_choice();
    }
    if (argc > 1) {
        return print_choice() + run_isolation_tests() + run_neighbour_tests() + run_limits_tests() +
                   run_lifetime_tests() >
               0;
    }
    const struct CMUnitTest hosts[] = {
        cmocka_unit_test(this_host_has_a_sandbox),
        cmocka_unit_test(landlock_is_chosen_by_need_or_by_name),
        cmocka_unit_test(with_no_back_end_nothing_runs_and_the_remedy_is_given),
        SUITE("all_holds_among_namespaces", .setting = "namespaces"),
        SUITE("all_holds_among_namespaces_for_nobody", .setting = "namespaces", .as_nobody = true),
        SUITE("all_holds_without_namespaces", .without_namespaces = true),
        SUITE("all_holds_without_namespaces_for_nobody", .without_namespaces = true,
              .as_nobody = true),
    };
    return cmocka_run_group_tests(hosts, NULL, NULL);
}
