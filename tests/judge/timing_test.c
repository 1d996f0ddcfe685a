// Where timed rounds put their arrays, and what kind of context times them.
#include "base/address_space.h"
#include "base/memory.h"
#include "catalogue/catalogue.h"
#include "judge/round/referee.h"
#include "tests/judge/fixture.h"

#define SOURCE(kernel_line, solve_line)                                                            \
    "__global__ void add(const float *A, const float *B, float *C, int N) {\n"                     \
    "    int i = blockIdx.x * 256 + threadIdx.x;\n"                                                \
    "    " kernel_line "\n"                                                                        \
    "    if (i < N) C[i] = A[i] + B[i];\n"                                                         \
    "}\n"                                                                                          \
    "extern \"C\" void solve(const float *A, const float *B, float *C, int N) {\n"                 \
    "    " solve_line "\n"                                                                         \
    "    add<<<(N + 255) / 256, 256>>>(A, B, C, N);\n"                                             \
    "}\n"

static void shifted_arrays_move_together_by_pages_and_stay_in_the_area(NO_STATE)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    struct error err;
    assert_ok(catalogue_load_one(NULL, "vector-add", &problem, &err), err);
    struct round first;
    assert_ok(round_plan(problem, &problem->cases[problem->case_count - 1], 1, &first, &err), err);
    uint64_t area_bytes = round_up(first.staging_bytes, DEVICE_PAGE_BYTES) + 8 * DEVICE_PAGE_BYTES;
    for (uint64_t pages = 0; pages <= 8; pages++) {
        struct round round = first;
        round_shift(&round, area_bytes, (double)pages / 8);
        for (size_t i = 0; i < 3; i++) {
            const struct placement *at = &round.places[i];
            assert_int_equal(at->staged, first.places[i].staged + pages * DEVICE_PAGE_BYTES);
            assert_int_equal(at->original, first.places[i].original);
            assert_true(at->staged + at->bytes + ARGUMENT_MARGIN_BYTES <=
                        STAGING_BASE + area_bytes);
        }
    }
}

static cJSON *submit(struct judge *judge, const char *source)
{
    skip_without_gpu(judge);
    return fixture_judge(judge, "vector-add", source, (struct job){0}, NULL);
}

static void timed_rounds_are_checked_where_their_arrays_have_moved(void **state)
{
    AUTO_JSON cJSON *result =
        submit(*state, SOURCE("if ((size_t)A % (1ull << 32) >= 1 << 21) return;", ""));
    assert_verdict(result, "wrong_answer");
    const cJSON *cases = json_member(result, "cases");
    assert_int_equal(json_integer(cases, "passed"), json_integer(cases, "total"));
}

static void write_far_past_the_last_array_faults_despite_the_room_there(void **state)
{
    AUTO_JSON cJSON *result =
        submit(*state, SOURCE("if (i == 24999999) C[N + (8 << 20)] = 0;", ""));
    assert_verdict(result, "runtime_error");
}

static void only_code_with_streams_waits_for_a_context_with_many_queues(void **state)
{
    struct judge *judge = *state;
    AUTO_JSON cJSON *plain = submit(judge, SOURCE("", ""));
    assert_verdict(plain, "accepted");
    assert_int_equal(judge->first_slot->executor.queues, ONE_QUEUE);
    slot_prepare_next(judge->first_slot);
    AUTO_JSON cJSON *streamed = submit(judge, SOURCE("", "cudaStream_t s; cudaStreamCreate(&s);"));
    assert_verdict(streamed, "accepted");
    assert_int_equal(judge->first_slot->executor.queues, MANY_QUEUES);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest any[] = {
        cmocka_unit_test(shifted_arrays_move_together_by_pages_and_stay_in_the_area),
    };
    const struct CMUnitTest gpu[] = {
        cmocka_unit_test(timed_rounds_are_checked_where_their_arrays_have_moved),
        cmocka_unit_test(write_far_past_the_last_array_faults_despite_the_room_there),
        cmocka_unit_test(only_code_with_streams_waits_for_a_context_with_many_queues),
    };
    return FIXTURE_MAIN(argc, argv, any, gpu);
}
