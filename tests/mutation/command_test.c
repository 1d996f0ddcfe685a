// `warpjudge problem mutate`, on a problem whose cases let one mistake through.
#include "tests/cli/shell.h"

#define MUTATE "warpjudge problem mutate scale --problems p --device emulator "
#define SOLUTIONS "p/scale/solutions/"

// Its first mutants are a capped grid, which no case is large enough to show; a bound; a guard that
// the compiler sees through; and a term, without which the host waits for ever.
static void write_problem(void)
{
    shell(0,
          "warpjudge problem new scale --problems p && sed -i -E "
          "'s/\"max\": 100000000/\"max\": 40/; s/\"N\": 25000000/\"N\": 40/' p/scale/problem.json");
    site_write(SOLUTIONS "plain.accepted.cu",
               "__global__ void scale(const float *x, float *y, float factor) {\n"
               "    for (int once = 0; once != true; once++)\n"
               "        if (sizeof(int)) y[blockIdx.x] = __fmul_rn(x[blockIdx.x], factor);\n"
               "}\n"
               "void solve(const float *x, float *y, float factor, int N) {\n"
               "    for (volatile int left = N - N; left;) {}\n"
               "    scale<<<N, 1>>>(x, y, factor);\n"
               "}\n");
}

static void survivors_are_listed_until_they_are_explained(NO_STATE)
{
    write_problem();
    struct reply report = shell(1, MUTATE "--limit 3 --jobs 2 --json --survivors out").json;
    assert_string_equal(each(report, "mutants", "operator"), "grid bound term");
    assert_string_equal(each(report, "mutants", "outcome"), "survived rejected timed_out");
    assert_at(report, "mutants.0.line", "7");
    assert_at(report, "same_code", "1");
    assert_string_equal(shell(0, "grep -h '<<<' out/*.cu").out,
                        "    scale<<<min(int(N), 4096), 1>>>(x, y, factor);\n");

    const char *version = shell(0, "warpjudge problem show scale --problems p --json").out;
    site_write(
        SOLUTIONS "plain.survivors.json",
        "[{\"function\": \"solve\", \"before\": \"scale<<<N,1>>>(x, y, factor);\","
        "  \"after\": \"scale<<<min(int(N), 4096), 1>>>(x, y, factor);\", \"why\": \"N < 41\"},"
        " {\"function\": \"scale\", \"before\": \"for (int once = 0; once != true; once++)\","
        "  \"after\": \"for (int once = 1; once != true; once++)\", \"why\": \"untrue\"},"
        " {\"function\": \"solve\", \"before\": \"a;\", \"after\": \";\", \"why\": \"gone\"}]");
    shell(0, "sed -i '1i // Every line moves.' " SOLUTIONS "plain.accepted.cu");
    const char *out = shell(0, MUTATE "--limit 2").out;
    assert_contains(out, "2 judged: 1 rejected, 0 timed out, 1 explained, 0 survived");
    assert_contains(out, "stale entry of plain.survivors.json: the mutant gets wrong_answer");
    assert_contains(out, "the solution has no such mutant\n    - a;\n    + ;\n");
    assert_string_equal(version, shell(0, "warpjudge problem show scale --problems p --json").out);
}

static void bad_input_is_trouble_and_names_its_cause(NO_STATE)
{
    write_problem();
    assert_trouble("warpjudge problem mutate", "name the problems to mutate");
    assert_trouble(MUTATE "--limit 0", "--limit");
    assert_trouble(MUTATE "--list --solution one-short", "one-short.accepted.cu; it has plain");
    site_write(SOLUTIONS "plain.survivors.json", "[{\"before\": \"a\", \"after\": \"b\"}]");
    assert_contains(shell(2, MUTATE).out, "plain.survivors.json: entry 1: it needs");
    shell(0, "cd " SOLUTIONS " && mv one-short.wrong_answer.cu short.accepted.cu");
    assert_contains(shell(2, MUTATE "--solution short").out, "itself gets wrong_answer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(survivors_are_listed_until_they_are_explained),
        FOLDER_TEST(bad_input_is_trouble_and_names_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
