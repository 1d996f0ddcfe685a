// The choice of toolkit and g++, on hosts whose programs are scripts that print a version.
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "host/toolchain.h"
#include "tests/scratch.h"
#include "tests/test.h"

#define V100 "Tesla V100", 70
#define T4 "Tesla T4", 75
#define RTX_3090 "RTX 3090", 86
#define H100 "H100", 90
#define B300 "B300", 103
#define RTX_5090 "RTX 5090", 120
#define GB10 "GB10", 121

// The major version of g++, and glibc.
#define UBUNTU_22_04 11, 235
#define DEBIAN_12 12, 236
#define UBUNTU_24_04 13, 239
#define DEBIAN_13 14, 241
#define UBUNTU_25_10 15, 242

// The CUDA version that each driver supports.
enum {
    DRIVER_535 = 1202,
    DRIVER_550 = 1204,
    DRIVER_555 = 1205,
    DRIVER_565 = 1207,
    DRIVER_570 = 1208,
    DRIVER_575 = 1209,
    DRIVER_580 = 1300,
    DRIVER_595 = 1302,
};

struct machine {
    int gcc;
    int glibc;
    int driver;
    const char *gpu;
    int capability;
};

static void write_program(const char *folder, const char *name, const char *prints)
{
    struct error err;
    assert_ok(folder_make(folder, 0700, &err), err);
    AUTO_FREE char *path = string_format("%s/%s", folder, name);
    AUTO_FREE char *script = string_format("#!/bin/sh\necho '%s'\n", prints);
    assert_ok(file_write(path, script, strlen(script), 0700, &err), err);
}

// `place` is "own" or "system".
static void install_toolkit(const char *root, const char *place, int release)
{
    AUTO_FREE char *folder = string_format("%s/%s/bin", root, place);
    AUTO_FREE char *prints =
        string_format("Cuda compilation tools, V%d.%d.9", VERSION_PARTS(release));
    write_program(folder, "nvcc", prints);
}

static void install_gcc(const char *root, int gcc, bool is_default)
{
    AUTO_FREE char *folder = string_format("%s/usr/bin", root);
    AUTO_FREE char *name = is_default ? string_copy("g++") : string_format("g++-%d", gcc);
    AUTO_FREE char *prints = string_format("Thread model: posix\ngcc version %d.2.0 (Debian)", gcc);
    write_program(folder, name, prints);
}

struct outcome {
    bool found;
    struct toolchain toolchain;
    struct toolchain_lack lack;
    struct error err;
};

static struct outcome search(const char *root, struct machine machine)
{
    AUTO_FREE char *own = string_format("%s/own", root);
    AUTO_FREE char *system = string_format("%s/system", root);
    AUTO_FREE char *compilers = string_format("%s/usr/bin", root);
    struct target target = {.driver = machine.driver};
    if (machine.gpu) {
        target_add_gpu(&target, machine.gpu, machine.capability);
    }
    install_gcc(root, machine.gcc, true);
    struct outcome outcome = {0};
    outcome.found =
        toolchain_search(&(struct toolchain_host){own, system, compilers, machine.glibc}, &target,
                         &outcome.toolchain, &outcome.lack, &outcome.err);
    return outcome;
}

// As scripts/run does, installs what each search lacks.
static void each_host_gets_a_toolkit_and_a_compiler_that_work_there(NO_STATE)
{
    static const struct {
        struct machine machine;
        int release;
        int gcc;
        bool clashes;
    } rows[] = {
        {{DEBIAN_12, 0, NULL, 0}, 1300, 12, false},
        {{DEBIAN_13, 0, NULL, 0}, 1300, 14, false},
        {{UBUNTU_25_10, 0, NULL, 0}, 1302, 15, false},
        {{DEBIAN_12, DRIVER_535, RTX_3090}, 1209, 12, false},
        {{DEBIAN_12, DRIVER_580, H100}, 1300, 12, false},
        {{DEBIAN_13, DRIVER_550, RTX_3090}, 1204, 13, true},
        {{DEBIAN_13, DRIVER_575, RTX_5090}, 1209, 14, true},
        {{DEBIAN_13, DRIVER_580, V100}, 1209, 14, true},
        {{DEBIAN_13, DRIVER_580, T4}, 1300, 14, false},
        {{DEBIAN_13, DRIVER_595, H100}, 1300, 14, false},
        {{UBUNTU_22_04, DRIVER_550, V100}, 1204, 11, false},
        {{UBUNTU_24_04, DRIVER_555, H100}, 1204, 13, false},
        {{UBUNTU_24_04, DRIVER_565, H100}, 1206, 13, false},
        {{UBUNTU_24_04, DRIVER_570, RTX_5090}, 1208, 13, false},
        {{UBUNTU_24_04, DRIVER_570, B300}, 1209, 13, false},
        {{UBUNTU_24_04, DRIVER_580, V100}, 1209, 13, false},
        {{UBUNTU_24_04, DRIVER_580, GB10}, 1300, 13, false},
        {{UBUNTU_25_10, DRIVER_580, RTX_5090}, 1302, 15, false},
        {{UBUNTU_25_10, DRIVER_580, V100}, 1209, 14, true},
    };
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        AUTO_SCRATCH char *root = scratch_new();
        struct outcome outcome = search(root, rows[i].machine);
        assert_false(outcome.found);
        assert_int_equal(outcome.lack.release, rows[i].release);
        install_toolkit(root, "own", outcome.lack.release);
        outcome = search(root, rows[i].machine);
        if (rows[i].gcc != rows[i].machine.gcc) {
            assert_false(outcome.found);
            install_gcc(root, outcome.lack.gcc, false);
            outcome = search(root, rows[i].machine);
        }
        assert_ok(outcome.found, outcome.err);
        assert_int_equal(strtol(outcome.toolchain.host_compiler_version, NULL, 10), rows[i].gcc);
        assert_int_equal(outcome.toolchain.clashes_with_glibc, rows[i].clashes);
    }
}

static void a_mismatch_is_named_with_its_remedy(NO_STATE)
{
    static const struct {
        struct machine machine;
        int release;
        const char *mismatch;
        const char *remedy;
    } rows[] = {
        {{DEBIAN_12, 0, NULL, 0}, 1108, "is CUDA 11.8.9, which is too old", "needs CUDA 13.0"},
        {{UBUNTU_24_04, DRIVER_570, RTX_5090},
         1204,
         "too old for the RTX 5090",
         "needs CUDA 12.8:"},
        {{UBUNTU_24_04, DRIVER_580, V100}, 1300, "no longer compiles for the Tesla V100", "12.9"},
        {{UBUNTU_24_04, DRIVER_550, H100}, 1300, "too new for the NVIDIA driver", "CUDA 12.4"},
        {{DEBIAN_13, DRIVER_550, H100}, 1204, "up to version 13, and", "Install g++-13"},
        {{DEBIAN_13, DRIVER_595, "Later GPU", 140}, 1302, "too old for the Later", "later toolkit"},
    };
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        AUTO_SCRATCH char *root = scratch_new();
        install_toolkit(root, "system", rows[i].release);
        struct outcome outcome = search(root, rows[i].machine);
        assert_false(outcome.found);
        assert_contains(outcome.err.message, rows[i].mismatch);
        assert_contains(outcome.err.message, rows[i].remedy);
    }
}

static void each_gpu_of_a_host_takes_the_first_toolkit_that_suits_it(NO_STATE)
{
    AUTO_SCRATCH char *root = scratch_new();
    install_toolkit(root, "own", 1300);
    install_toolkit(root, "system", 1206);
    struct outcome newer = search(root, (struct machine){DEBIAN_12, DRIVER_580, H100});
    struct outcome older = search(root, (struct machine){DEBIAN_12, DRIVER_580, V100});
    assert_true(newer.found && older.found);
    assert_string_equal(newer.toolchain.version, "13.0.9");
    assert_string_equal(older.toolchain.version, "12.6.9");
}

static void the_release_to_install_suits_every_gpu(NO_STATE)
{
    struct target target = {.driver = DRIVER_580};
    target_add_gpu(&target, RTX_5090);
    target_add_gpu(&target, V100);
    int release = 0;
    struct error err;
    assert_ok(release_choose(&target, UBUNTU_24_04, &release, &err), err);
    assert_int_equal(release, 1209);
}

static void a_release_later_than_our_table_is_trusted(NO_STATE)
{
    AUTO_SCRATCH char *root = scratch_new();
    install_toolkit(root, "system", 1400);
    struct outcome outcome = search(root, (struct machine){17, 245, 1400, "Later GPU", 140});
    assert_ok(outcome.found, outcome.err);
    assert_false(outcome.toolchain.clashes_with_glibc);
}

static void what_the_operator_names_is_used_or_refused_and_never_replaced(NO_STATE)
{
    const struct machine machine = {DEBIAN_13, DRIVER_580, H100};
    AUTO_SCRATCH char *root = scratch_new();
    AUTO_FREE char *nvcc = string_format("%s/system/bin/nvcc", root);
    AUTO_FREE char *folder = string_format("%s/usr/bin", root);
    install_toolkit(root, "own", 1300);
    install_toolkit(root, "system", 1204);
    install_gcc(root, 12, false);
    install_gcc(root, 13, false);
    setenv("WARPJUDGE_NVCC", nvcc, true);
    setenv("PATH", folder, true);
    assert_string_equal(search(root, machine).toolchain.host_compiler_version, "13.2.0");
    setenv("WARPJUDGE_HOST_COMPILER", "g++-12", true);
    assert_string_equal(search(root, machine).toolchain.host_compiler_version, "12.2.0");

    static const char *const refusals[][3] = {
        {"WARPJUDGE_HOST_COMPILER", "g++", "accepts g++ up to version 13"},
        {"WARPJUDGE_HOST_COMPILER", "g++-7", "WARPJUDGE_HOST_COMPILER: cannot use g++-7"},
        {"WARPJUDGE_HOST_COMPILER", "/bin/true", "does not report a version as g++ does"},
        {"WARPJUDGE_NVCC", "/absent/nvcc", "cannot use /absent/nvcc"},
    };
    for (size_t i = 0; i < ARRAY_COUNT(refusals); i++) {
        unsetenv("WARPJUDGE_HOST_COMPILER");
        setenv(refusals[i][0], refusals[i][1], true);
        struct outcome outcome = search(root, machine);
        assert_false(outcome.found || outcome.lack.release || outcome.lack.gcc);
        assert_contains(outcome.err.message, refusals[i][2]);
    }
}

static int forget_settings(NO_STATE)
{
    return unsetenv("WARPJUDGE_NVCC") | unsetenv("WARPJUDGE_HOST_COMPILER") |
           unsetenv("CUDA_HOME") | unsetenv("PATH");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_host_gets_a_toolkit_and_a_compiler_that_work_there),
        cmocka_unit_test(a_mismatch_is_named_with_its_remedy),
        cmocka_unit_test(each_gpu_of_a_host_takes_the_first_toolkit_that_suits_it),
        cmocka_unit_test(the_release_to_install_suits_every_gpu),
        cmocka_unit_test(a_release_later_than_our_table_is_trusted),
        cmocka_unit_test_teardown(what_the_operator_names_is_used_or_refused_and_never_replaced,
                                  forget_settings),
    };
    return cmocka_run_group_tests(tests, forget_settings, NULL);
}
