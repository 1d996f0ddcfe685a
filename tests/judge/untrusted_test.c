// An uploaded problem: its reference is kept apart and within limits, and a job verifies it.
#include <stdlib.h>
#include <sys/eventfd.h>

#include "base/file.h"
#include "catalogue/scaffold.h"
#include "tests/judge/fixture.h"
#include "tests/scratch.h"

// The template, with one file replaced.
static struct problem *upload(const char *parent, const char *slug, const char *file,
                              const char *text)
{
    AUTO_FREE char *folder = string_format("%s/%s", parent, slug);
    struct problem *problem = NULL;
    struct error err;
    assert_ok(scaffold_write(parent, slug, &err), err);
    scratch_write(folder, file, text);
    assert_ok(problem_load(folder, &problem, &err), err);
    problem->untrusted = true;
    return problem;
}

static struct result run_example(struct judge *judge, const struct problem *problem,
                                 const struct job_observer *observer)
{
    AUTO_FREE char *source = fixture_read("problem-template/solutions/plain.accepted.cu");
    struct job job = {
        .kind = JOB_RUN, .problem = problem, .source = source, .source_bytes = strlen(source)};
    return judge_run(judge, &job, observer);
}

static pid_t referee_of(struct judge *judge, const struct problem *problem)
{
    AUTO_RESULT struct result result = run_example(judge, problem, NULL);
    assert_int_equal(result.verdict, VERDICT_ACCEPTED);
    return sandbox_processes(judge->first_slot->referee.box).root;
}

// The three have one version, so that cannot be what keeps them apart.
static void referee_serves_no_other_problem_before_or_after_an_uploaded_one(void **state)
{
    AUTO_SCRATCH char *parent = scratch_new();
    AUTO_PROBLEM struct problem *trusted = upload(parent, "a", "statement.md", "A");
    AUTO_PROBLEM struct problem *first = upload(parent, "b", "statement.md", "B");
    AUTO_PROBLEM struct problem *second = upload(parent, "c", "statement.md", "C");
    trusted->untrusted = false;
    const struct problem *const turns[] = {trusted, trusted, first, first, second, trusted};
    pid_t last = referee_of(*state, turns[0]);
    for (size_t i = 1; i < ARRAY_COUNT(turns); i++) {
        pid_t referee = referee_of(*state, turns[i]);
        assert_int_equal(referee == last, turns[i] == turns[i - 1]);
        last = referee;
    }
}

static void cancel_once_checking(void *fd, const char *stage, int done, int total)
{
    (void)done, (void)total;
    if (strcmp(stage, "checking") == 0) {
        eventfd_write(*(int *)fd, 1);
    }
}

static void uploaded_reference_has_a_submissions_limits(void **state)
{
    struct judge *judge = *state;
    AUTO_SCRATCH char *parent = scratch_new();
    AUTO_PROBLEM struct problem *problem =
        upload(parent, "a", "reference.cu",
               "#include <unistd.h>\n#include \"reference.cuh\"\n"
               "void reference(const float *, Real *, float, int) { sleep(100); }\n");
    struct job_time usual = judge->job_time;
    judge->job_time.host_limit_ms = 300;
    AUTO_RESULT struct result result = run_example(judge, problem, NULL);
    judge->job_time = usual;
    assert_int_equal(result.verdict, VERDICT_JUDGE_ERROR);
    assert_true(result.reference_failed);
    assert_contains(result.message, "ran or slept for 0.3 s");

    AUTO_CLOSE int fd = eventfd(0, EFD_CLOEXEC);
    struct job_observer observer = {cancel_once_checking, .context = &fd, .cancel_fd = fd};
    AUTO_RESULT struct result cancelled = run_example(judge, problem, &observer);
    assert_int_equal(cancelled.verdict, VERDICT_CANCELLED);
}

static void cancel_at_the_first_mutant(void *fd, const char *stage, int done, int total)
{
    (void)total;
    if (strcmp(stage, "mutating") == 0 && done) {
        eventfd_write(*(int *)fd, 1);
    }
}

static void verification_reports_survivors_and_can_be_cancelled(void **state)
{
    AUTO_SCRATCH char *parent = scratch_new();
    // Nothing depends on its second launch, so a mistake there survives.
    AUTO_PROBLEM struct problem *problem =
        upload(parent, "a", "solutions/plain.accepted.cu",
               "__global__ void scale(const float *x, float *y, float factor, int N) {\n"
               "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
               "    if (i < N) y[i] = x[i] * factor;\n"
               "}\n"
               "void solve(const float *x, float *y, float factor, int N) {\n"
               "    scale<<<(N + 255) / 256, 256>>>(x, y, factor, N);\n"
               "    scale<<<(N + 255) / 256, 256>>>(x, y, factor, N);\n"
               "}\n");
    struct job job = {.kind = JOB_VERIFY, .problem = problem, .source = "", .mutants = 3};
    AUTO_RESULT struct result result = judge_run(*state, &job, NULL);
    assert_int_equal(result.verdict, VERDICT_ACCEPTED);
    const struct result_mutants *mutants = result.verification->mutants;
    assert_int_equal(result.verification->solutions.count, 2);
    assert_int_equal(mutants->judged, 3);
    assert_in_range(mutants->survivors.count, 1, 2);
    assert_contains(mutants->survivors.items->before, "scale<<<");

    AUTO_CLOSE int fd = eventfd(0, EFD_CLOEXEC);
    struct job_observer observer = {cancel_at_the_first_mutant, .context = &fd, .cancel_fd = fd};
    AUTO_RESULT struct result cancelled = judge_run(*state, &job, &observer);
    assert_int_equal(cancelled.verdict, VERDICT_CANCELLED);
    assert_int_equal(cancelled.verification->mutants->judged, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(referee_serves_no_other_problem_before_or_after_an_uploaded_one),
        cmocka_unit_test(uploaded_reference_has_a_submissions_limits),
        cmocka_unit_test(verification_reports_survivors_and_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, fixture_open_judge, fixture_close_judge);
}
