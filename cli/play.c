// warpjudge play: runs a whole program with a main.
#include "cli/commands.h"
#include "cli/local.h"
#include "cli/report.h"

static void print_output(void *context, const char *text, size_t bytes)
{
    (void)context;
    fwrite(text, 1, bytes, stdout);
    fflush(stdout);
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    AUTO_BUFFER struct buffer source = {0};
    AUTO_JUDGE struct judge *judge = NULL;
    if (!local_read_source(invocation->operands[0], &source, err) ||
        !local_open_judge(invocation, &judge, err)) {
        return EXIT_TROUBLE;
    }
    struct job job = {
        .kind = JOB_PLAY,
        .source = buffer_text(&source),
        .source_bytes = source.bytes,
        .arguments = {(const char **)invocation->operands + 1,
                      (size_t)invocation->operand_count - 1},
        .fast_math = invocation_has(invocation, "fast-math"),
        .debug = invocation_has(invocation, "debug"),
    };
    bool json = invocation_has(invocation, "json");
    struct job_observer observer = {.output = json ? NULL : print_output, .cancel_fd = -1};
    AUTO_RESULT struct result result = local_run(judge, &job, &observer);
    if (json) {
        report_result_json(&result, NULL);
    } else {
        // Standard output is the program's alone, and it has been printed as it came.
        result_set_output(&result, &(struct buffer){0}, 0);
        report_result(stderr, NULL, &result);
    }
    return report_status(result.verdict);
}

const struct command command_play = {
    .name = "play",
    .operands = "FILE [--] [ARGUMENT...]",
    .summary = "Run a whole CUDA program, with its own main, on this machine",
    .least_operands = 1,
    .most_operands = -1,
    .options = {OPTION_DEVICE,
                OPTION_JSON,
                {"fast-math", NULL, "compile with --use_fast_math"},
                {"debug", NULL, "compile with -G"}},
    .run = run,
};
