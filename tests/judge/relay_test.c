// What the relay serves. Each program prints the same when built with plain nvcc and run on a GPU.
#include <stdlib.h>

#include "base/memory.h"
#include "judge/slots/judging.h"
#include "tests/judge/fixture.h"

static char *program_named(const char *name)
{
    AUTO_FREE char *path = string_format("test-programs/%s.cu", name);
    return fixture_read(path);
}

static cJSON *play(struct judge *judge, const char *name, const char *argument)
{
    AUTO_FREE char *checks = fixture_read("test-programs/expect.cuh");
    AUTO_FREE char *program = program_named(name);
    AUTO_FREE char *source = string_format("%s#line 1\n%s", checks, program);
    return fixture_judge(judge, NULL, source,
                         (struct job){.kind = JOB_PLAY, .arguments = {&argument, argument != NULL}},
                         NULL);
}

// `lacked` is how the emulator names what it lacks, or NULL where it runs the program.
static void assert_prints(struct judge *judge, const char *name, const char *wanted,
                          const char *lacked)
{
    AUTO_JSON cJSON *result = play(judge, name, NULL);
    if (lacked && judge->device.emulated) {
        assert_verdict(result, "unsupported");
        assert_contains(json_string_or(result, "message", ""), lacked);
    } else {
        assert_verdict(result, "accepted");
        assert_string_equal(json_string_or(result, "stdout", ""), wanted);
    }
}

static int generation(const struct judge *judge)
{
    return judge->device.attributes[cudaDevAttrComputeCapabilityMajor];
}

static void relay_answers_as_the_real_runtime_does(void **state)
{
    AUTO_JSON cJSON *result = play(*state, "runtime", "fault");
    assert_string_equal(json_string_or(result, "stdout", ""), "0 failures\n");
    // The program met its last fault as an error code and went on, but it is still the verdict.
    assert_verdict(result, "runtime_error");
    assert_int_equal(json_number_or(result, "exit_code", -1), 0);
}

static void host_shares_variables_memory_and_streams(void **state)
{
    assert_prints(*state, "host", "0 failures\n", NULL);
}

static void graphs_are_built_node_by_node(void **state)
{
    assert_prints(*state, "graphs", "0 failures\n", NULL);
}

static void mapping_registered_memory_is_refused_with_the_remedy(void **state)
{
    AUTO_JSON cJSON *result = fixture_judge(*state, NULL,
                                            "int main() { int n, *p; cudaHostRegister(&n, 4, 0);\n"
                                            "    cudaHostGetDevicePointer(&p, &n, 0); }\n",
                                            (struct job){.kind = JOB_PLAY}, NULL);
    assert_verdict(result, "unsupported");
    assert_contains(json_string_or(result, "message", ""), "cudaHostAlloc");
}

static void textures_fetch_and_sample(void **state)
{
    assert_prints(*state, "textures", "5 2.5 3\n", NULL);
    assert_prints(*state, "sampling", "0 failures\n", NULL);
}

static void tensor_maps_and_clusters_run_on_hopper_and_are_named_elsewhere(void **state)
{
    skip_unless(generation(*state) >= 9);
    assert_prints(*state, "hopper", "266 258\n", "(cuTensorMapEncodeTiled) on the emulator");
}

static void wgmma_runs_on_hopper_and_is_named_elsewhere(void **state)
{
    skip_unless(generation(*state) == 9);
    assert_prints(*state, "wgmma", "0 failures\n", "which the emulator lacks");
}

static void sparse_mma_multiplies_in_every_shape(void **state)
{
    skip_unless(generation(*state) >= 8);
    assert_prints(*state, "sparse", "0 failures\n", NULL);
}

static void kernels_launch_kernels_on_a_gpu_and_are_named_elsewhere(void **state)
{
    assert_prints(*state, "dynamic", "0 failures\n", "dynamic parallelism");
}

static double time_accepted(struct judge *judge, const char *slug, const char *name)
{
    AUTO_FREE char *source = program_named(name);
    AUTO_JSON cJSON *result = fixture_judge(judge, slug, source, (struct job){0}, NULL);
    assert_verdict(result, "accepted");
    assert_true(json_bool_or(result, "ranked", false));
    return json_number_or(result, "time_us", 0);
}

static void clock_includes_fire_and_forget_and_tail_launches(void **state)
{
    skip_without_gpu(*state);
    assert_true(time_accepted(*state, "vector-add", "late_children") > 2 * 500);
}

static bool has_cutlass(const struct judge *judge)
{
    return judge->toolchain.cutlass.version[0];
}

static void cutlass_device_gemm_is_accepted(void **state)
{
    skip_unless(has_cutlass(*state) && !((struct judge *)*state)->device.emulated);
    assert_true(time_accepted(*state, "gemm-fp16", "cutlass_device") > 0);
}

static void cutlass_collective_gemm_is_accepted(void **state)
{
    skip_unless(has_cutlass(*state) && !((struct judge *)*state)->device.emulated &&
                generation(*state) == 9);
    assert_true(time_accepted(*state, "gemm-fp16", "cutlass_collective") > 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest any[] = {
        cmocka_unit_test(relay_answers_as_the_real_runtime_does),
        cmocka_unit_test(host_shares_variables_memory_and_streams),
        cmocka_unit_test(graphs_are_built_node_by_node),
        cmocka_unit_test(mapping_registered_memory_is_refused_with_the_remedy),
        cmocka_unit_test(textures_fetch_and_sample),
        cmocka_unit_test(tensor_maps_and_clusters_run_on_hopper_and_are_named_elsewhere),
        cmocka_unit_test(wgmma_runs_on_hopper_and_is_named_elsewhere),
        cmocka_unit_test(sparse_mma_multiplies_in_every_shape),
        cmocka_unit_test(kernels_launch_kernels_on_a_gpu_and_are_named_elsewhere),
    };
    const struct CMUnitTest gpu[] = {
        cmocka_unit_test(clock_includes_fire_and_forget_and_tail_launches),
        cmocka_unit_test(cutlass_device_gemm_is_accepted),
        cmocka_unit_test(cutlass_collective_gemm_is_accepted),
    };
    return FIXTURE_MAIN(argc, argv, any, gpu);
}
