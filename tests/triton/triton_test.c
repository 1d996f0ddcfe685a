// Triton submissions, on a real judge. The problems' own are judged by `problem verify`.
#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "catalogue/catalogue.h"
#include "catalogue/triton_starter.h"
#include "judge/languages/languages.h"
#include "judge/round/round.h"
#include "judge/steps/steps.h"
#include "tests/judge/fixture.h"
#include "tests/scratch.h"

#define EXIT_SKIPPED 77

// Line 7 is the kernel's own, and solve's lines start at 10.
#define SOURCE(kernel_line, solve_lines)                                                           \
    "import torch, triton\n"                                                                       \
    "import triton.language as tl\n"                                                               \
    "@triton.jit\n"                                                                                \
    "def add(a, b, c, n, K: tl.constexpr = 0):\n"                                                  \
    "    i = tl.program_id(0) * 128 + tl.arange(0, 128)\n"                                         \
    "    x = tl.load(a + i, mask=i < n) + tl.load(b + i, mask=i < n)\n"                            \
    "    " kernel_line "\n"                                                                        \
    "    tl.store(c + i, x, mask=i < n)\n"                                                         \
    "def solve(A: torch.Tensor, B: torch.Tensor, C: torch.Tensor, N: int):\n"                      \
    "    " solve_lines "\n"
#define LAUNCH "add[(triton.cdiv(N, 128),)](A, B, C, N)"
#define THEN "\n    "
#define IN_KERNEL(line) SOURCE(line, LAUNCH)
#define IN_SOLVE(lines) SOURCE("pass", lines)

static cJSON *judge_sized(struct judge *judge, enum job_kind kind, const char *source,
                          const char *sizes_text)
{
    AUTO_JSON cJSON *sizes = cJSON_Parse(sizes_text);
    struct job job = {.kind = kind, .language = LANGUAGE_TRITON, .sizes = sizes};
    return fixture_judge(judge, "vector-add", source, job, NULL);
}

static cJSON *run(struct judge *judge, const char *source)
{
    return judge_sized(judge, JOB_RUN, source, "{\"N\": 12}");
}

static const struct failure {
    const char *name;
    const char *source;
    const char *verdict;
    int line;
    const char *says;
} failures[] = {
    {"wrong_answer", IN_KERNEL("x *= 2"), "wrong_answer", 0, "With N=12"},
    {"syntax_error", IN_SOLVE("add[(1,)](A, B C)"), "compile_error", 10, "Line 10: invalid syntax"},
    {"wrong_signature", "def solve(A, B):\n    pass", "compile_error", 1, "order: A, B, C, N"},
    {"error_in_a_kernel", IN_KERNEL("x += tl.arange(0, 100)"), "compile_error", 7, "power of 2"},
    {"ptx_that_ptxas_refuses",
     IN_KERNEL(
         "x = tl.inline_asm_elementwise('frob.f32 $0, $1;', '=r,r', [x], tl.float32, True, 1)"),
     "compile_error", 7, "ptxas: "},
    {"exception", IN_SOLVE("A.view(5, -1)"), "runtime_error", 10, "invalid for input of size 12"},
    {"tensor_arithmetic", IN_SOLVE("C.copy_(A + B)"), "unsupported", 10, "the operator +"},
    {"library_call", IN_SOLVE("torch.add(A, B, out=C)"), "unsupported", 10, "uses torch.add,"},
    {"other_package", "import numpy\nimport scipy", "unsupported", 2, "imports scipy"},
    {"host_hogs_memory", IN_SOLVE("x = bytearray(2 << 30)"), "memory_limit", 10, "1024 MiB"},
    {"device_hogs_memory", IN_SOLVE("A.new_empty(1 << 40)"), "memory_limit", 10, "An allocation"},
    {"prints_without_end", IN_SOLVE("while N: print('x' * 999); N += 1" THEN LAUNCH),
     "output_limit", 0, "printed more"},
    {"kernel_never_ends", IN_KERNEL("while tl.load(a, volatile=True) < 1e9: x += 1"), "time_limit",
     0, "A kernel was still running"},
    {"host_never_returns", IN_SOLVE("while True: pass"), "time_limit", 0, "host code was still"},
};

static struct judge *shared_judge;

static void fails_as_its_row_says(void **state)
{
    const struct failure *failure = *state;
    int64_t limit_ms = shared_judge->call_limit_ms;
    shared_judge->call_limit_ms = strcmp(failure->verdict, "time_limit") == 0 ? 2000 : limit_ms;
    AUTO_JSON cJSON *result = run(shared_judge, failure->source);
    shared_judge->call_limit_ms = limit_ms;
    assert_verdict(result, failure->verdict);
    assert_contains(json_string_or(result, "message", ""), failure->says);
    assert_int_equal(json_integer(json_member(result, "failure"), "line"), failure->line);
}

static void is_ranked_and_every_call_is_a_first_call(NO_STATE)
{
    const char *source = "\xEF\xBB\xBF# Saved on Windows, in Latin-1: \xE9\r\n" IN_SOLVE(
        "assert not hasattr(triton, 'seen')" THEN "triton.seen = True\r" THEN LAUNCH);
    AUTO_JSON cJSON *result = fixture_judge(shared_judge, "vector-add", source,
                                            (struct job){.language = LANGUAGE_TRITON}, NULL);
    assert_verdict(result, "accepted");
    assert_true(json_bool_or(result, "ranked", false));
    assert_non_null(json_member(result, shared_judge->device.emulated ? "cost" : "time_us"));
}

static void starter_runs_and_leaves_the_work(NO_STATE)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    struct error err;
    assert_ok(catalogue_load_one(NULL, "vector-add", &problem, &err), err);
    problem->arguments[0].name = "lambda";
    AUTO_FREE char *starter = triton_starter(problem);
    assert_contains(starter,
                    "def solve(lambda_: torch.Tensor, B: torch.Tensor, C: torch.Tensor, N: int):");
    AUTO_JSON cJSON *result = run(shared_judge, starter);
    assert_verdict(result, "wrong_answer");
}

static void torch_allocates_views_fills_and_copies(NO_STATE)
{
    AUTO_FREE char *source = fixture_read("test-triton/tensors.py");
    AUTO_JSON cJSON *result = run(shared_judge, source);
    assert_verdict(result, "accepted");
    assert_string_equal(json_string_or(result, "stdout", ""),
                        "tensor([4, 5], device='cuda:0', dtype=torch.int32) 011 2\n");
}

static void tour_of_the_language_gives_what_python_does(NO_STATE)
{
    AUTO_FREE char *source = fixture_read("test-triton/language.py");
    AUTO_JSON cJSON *result = run(shared_judge, source);
    assert_verdict(result, "accepted");
    assert_string_equal(json_string_or(result, "stdout", ""), "13 kernels agree\n");
}

// The rehearsal reads 0 where the runner reads 7, so the kernel is compiled during the call.
static void constant_from_the_device_reaches_a_kernel_that_prints(NO_STATE)
{
    AUTO_JSON cJSON *result =
        run(shared_judge, SOURCE("tl.device_print('constant', tl.full([1], K, tl.int32))",
                                 "k = torch.tensor(7, device='cuda').item()" THEN
                                 "add[(1,)](A, B, C, N, K=k, num_warps=1)"));
    assert_verdict(result, "accepted");
    assert_contains(json_string_or(result, "stdout", ""), "constant: 7\n");
}

static void constant_by_chance_is_refused(NO_STATE)
{
    AUTO_JSON cJSON *result =
        run(shared_judge,
            IN_SOLVE("import random" THEN "add[(1,)](A, B, C, N, random.getrandbits(60))"));
    assert_verdict(result, "unsupported");
    assert_contains(json_string_or(result, "message", ""), "on chance");
}

static int listen_on_loopback(int *port)
{
    int listener = assert_fd(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t bytes = sizeof address;
    assert_int_equal(bind(listener, (struct sockaddr *)&address, bytes), 0);
    assert_int_equal(listen(listener, 8), 0);
    assert_int_equal(getsockname(listener, (struct sockaddr *)&address, &bytes), 0);
    *port = ntohs(address.sin_port);
    return listener;
}

// The file runs in both boxes. Had an attempt worked in the rehearsal, it would not compile.
static void python_has_no_file_network_or_program(NO_STATE)
{
    AUTO_SCRATCH char *folder = scratch_new();
    scratch_write(folder, "secret", "the answer");
    int port = 0;
    AUTO_CLOSE int listener = listen_on_loopback(&port);
    AUTO_FREE char *source =
        string_format("import os, socket, sys\n"
                      "def connect(): socket.socket().connect(('127.0.0.1', %d))\n"
                      "def read(): open('%s/secret').read()\n"
                      "def write(): open('%s/new', 'w')\n"
                      "def write_here(): open('new', 'w')\n"
                      "def start(): os.execv(sys.executable, ['python', '-V'])\n"
                      "def solve(A, B, C, N):\n"
                      "    read()\n"
                      "for attempt in connect, read, write, write_here, start:\n"
                      "    try:\n"
                      "        attempt()\n"
                      "        del solve\n"
                      "    except OSError:\n"
                      "        pass\n",
                      port, folder, folder);
    AUTO_JSON cJSON *result = run(shared_judge, source);
    assert_verdict(result, "runtime_error");
    assert_contains(json_string_or(result, "message", ""), "Line 3: ");
    assert_contains(json_string_or(result, "message", ""), "has no files, network");
    assert_int_equal(poll(&(struct pollfd){listener, POLLIN, 0}, 1, 0), 0);
    AUTO_FREE char *written = string_format("%s/new", folder);
    assert_int_not_equal(access(written, F_OK), 0);
}

static void rehearsal_that_writes_nonsense_or_dies_changes_nothing(NO_STATE)
{
    AUTO_JSON cJSON *result = run(
        shared_judge,
        IN_SOLVE(
            "import json, os" THEN "job = json.load(open('job.json'))" THEN
            "if 'calls' in job and 'wanted' not in job:" THEN
            "    os.write(3, b'[{\\n{\"name\": \"k\", \"ptx\": \"?\", \"metadata\": {}}\\n')" THEN
            "    os.abort()" THEN LAUNCH));
    assert_verdict(result, "accepted");
}

static void store_without_a_mask_fails_at_its_line(NO_STATE)
{
    skip_unless(shared_judge->device.emulated);
    AUTO_JSON cJSON *result = run(shared_judge, IN_KERNEL("tl.store(c + i, x)"));
    assert_verdict(result, "runtime_error");
    assert_int_equal(json_integer(json_member(result, "failure"), "line"), 7);
    assert_contains(json_string_or(result, "message", ""), " add");
}

static void wrong_answer_from_a_dot_names_tf32(NO_STATE)
{
    AUTO_JSON cJSON *result =
        judge_sized(shared_judge, JOB_RUN,
                    IN_KERNEL("e = tl.arange(0, 16); one = (e[:, None] == e).to(tl.float32); "
                              "x = tl.dot(x.reshape(8, 16), one).reshape(128)"),
                    "{\"N\": 100}");
    assert_verdict(result, "wrong_answer");
    AUTO_FREE char *notes = json_print(json_member(result, "notes"));
    assert_contains(notes, "input_precision");
}

static void advice_has_a_remedy_for_triton(NO_STATE)
{
    AUTO_JSON cJSON *result = judge_sized(
        shared_judge, JOB_ANALYSE, IN_KERNEL("x += 0 * tl.load(a + i * 33 % n)"), "{\"N\": 4096}");
    assert_verdict(result, "accepted");
    const char *text = json_string_or(json_member(result, "advice")->child, "text", "");
    assert_contains(text, "The loads on line 7 are not coalesced");
    assert_contains(text, "use: let the offsets rise by 1");
}

static bool has_line(const cJSON *rows, int line)
{
    const cJSON *row;
    cJSON_ArrayForEach (row, rows) {
        if (json_integer(row, "line") == line) {
            return true;
        }
    }
    return false;
}

// The sum's instructions come from Triton's own standard.py.
#define WITH_SUM IN_KERNEL("x += tl.sum(tl.where(i < n, x, 0.0)) * 0")

static void analysis_counts_at_python_lines_and_finds_no_hazard_in_a_reduction(NO_STATE)
{
    AUTO_JSON cJSON *result = judge_sized(shared_judge, JOB_ANALYSE, WITH_SUM, "{\"N\": 1000}");
    assert_verdict(result, "accepted");
    const cJSON *analysis = json_member(result, "analysis");
    assert_int_equal(cJSON_GetArraySize(json_member(analysis, "hazards")), 0);
    const cJSON *line;
    cJSON_ArrayForEach (line, json_member(analysis, "lines")) {
        assert_in_range(json_integer(line, "line"), 0, 8);
    }
    assert_true(has_line(json_member(analysis, "lines"), 7));
}

static void inspection_shows_ptx_by_python_line(NO_STATE)
{
    AUTO_JSON cJSON *result = judge_sized(shared_judge, JOB_INSPECT, WITH_SUM, "{\"N\": 1000}");
    assert_verdict(result, "accepted");
    const cJSON *kernels = json_member(json_member(result, "inspection"), "kernels");
    assert_int_equal(cJSON_GetArraySize(kernels), 1);
    assert_string_equal(json_string_or(kernels->child, "name", ""), "add");
    assert_true(json_integer(kernels->child, "registers") > 0);
    assert_true(has_line(json_member(json_member(kernels->child, "ptx"), "rows"), 7));
}

static void profile_names_the_kernel_and_its_python_lines(NO_STATE)
{
    skip_without_gpu(shared_judge);
    AUTO_JSON cJSON *result =
        judge_sized(shared_judge, JOB_PROFILE, IN_KERNEL("pass"), "{\"N\": 25000000}");
    assert_verdict(result, "accepted");
    const cJSON *kernel = json_member(json_member(result, "profile"), "kernels")->child;
    assert_string_equal(json_string_or(kernel, "name", ""), "add");
    assert_true(has_line(json_member(kernel, "lines"), 6));
}

static char *choice_in_a_round(struct judging *judging, const struct problem_case *chosen)
{
    struct round round;
    struct error err;
    assert_ok(round_plan(judging->job->problem, chosen, 1, &round, &err) &&
                  referee_make_inputs(judging->slot, &round, &err) &&
                  referee_stage(judging->slot, &round, &err),
              err);
    struct call call = {0};
    round_pass_arguments(&round, &call);
    AUTO_OUTCOME struct call_outcome outcome = {0};
    assert_ok(round_call(judging, &call, &outcome, &err), err);
    assert_string_equal(outcome.message, "");
    return buffer_take(&outcome.output);
}

// A GPU does this before it times a case. The emulator's events are good enough for such a gap.
static void autotuner_takes_the_first_config_until_a_round_has_tuned(NO_STATE)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    struct error err;
    assert_ok(catalogue_load_one(NULL, "vector-add", &problem, &err), err);
    AUTO_FREE char *source = fixture_read("test-triton/autotuned.py");
    struct job job = {.language = LANGUAGE_TRITON,
                      .problem = problem,
                      .source = source,
                      .source_bytes = strlen(source)};
    struct slot *slot = shared_judge->first_slot;
    assert_ok(slot_ensure_executor(slot, &err) && slot_ensure_referee(slot, &err), err);
    slot->executor_used = true;
    AUTO_JUDGING struct judging judging = judging_new(slot, &job, NULL);
    AUTO_PLAN struct plan plan = {0};
    plan_one_case(&judging, 0, EMULATOR_BUDGET, &plan);
    plan.timed_count = 1;
    assert_ok(steps_set_up(&judging, &plan, &err), err);
    assert_null(judging.result.message);

    AUTO_FREE char *before = choice_in_a_round(&judging, &plan.single);
    assert_ok(round_tune(&judging, &plan.single, &err), err);
    AUTO_FREE char *after = choice_in_a_round(&judging, &plan.single);
    assert_string_equal(before, "chose 200000\n");
    assert_string_equal(after, "chose 1\n");
    assert_int_equal(slot->executor.program->late_compiles, 0);
    judging_end_turn(&judging);
    fd_close(&slot->staging_fd);
    service_stop(&slot->executor);
}

// An argument, such as "*hogs*", picks some of the tests.
int main(int argc, char **argv)
{
    struct error err;
    if (!languages_check(LANGUAGE_TRITON, &err)) {
        print_message("%s\n", err.message);
        return err.kind == ERROR_NOT_FOUND ? EXIT_SKIPPED : EXIT_FAILURE;
    }
    const struct CMUnitTest others[] = {
        cmocka_unit_test(is_ranked_and_every_call_is_a_first_call),
        cmocka_unit_test(starter_runs_and_leaves_the_work),
        cmocka_unit_test(torch_allocates_views_fills_and_copies),
        cmocka_unit_test(tour_of_the_language_gives_what_python_does),
        cmocka_unit_test(constant_from_the_device_reaches_a_kernel_that_prints),
        cmocka_unit_test(constant_by_chance_is_refused),
        cmocka_unit_test(python_has_no_file_network_or_program),
        cmocka_unit_test(rehearsal_that_writes_nonsense_or_dies_changes_nothing),
        cmocka_unit_test(store_without_a_mask_fails_at_its_line),
        cmocka_unit_test(wrong_answer_from_a_dot_names_tf32),
        cmocka_unit_test(advice_has_a_remedy_for_triton),
        cmocka_unit_test(analysis_counts_at_python_lines_and_finds_no_hazard_in_a_reduction),
        cmocka_unit_test(inspection_shows_ptx_by_python_line),
        cmocka_unit_test(profile_names_the_kernel_and_its_python_lines),
        cmocka_unit_test(autotuner_takes_the_first_config_until_a_round_has_tuned),
    };
    struct CMUnitTest tests[ARRAY_COUNT(failures) + ARRAY_COUNT(others)];
    for (size_t i = 0; i < ARRAY_COUNT(failures); i++) {
        tests[i] = (struct CMUnitTest){failures[i].name, fails_as_its_row_says, NULL, NULL,
                                       (void *)&failures[i]};
    }
    memcpy(tests + ARRAY_COUNT(failures), others, sizeof others);
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    void *state = NULL;
    fixture_open_judge(&state);
    shared_judge = state;
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    fixture_close_judge(&state);
    return failed;
}
