// warpjudge export: a solution as a standalone program, for one's own debugger and profilers.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "checker/standalone.h"
#include "cli/commands.h"
#include "cli/credentials.h"
#include "cli/local.h"
#include "cli/sizes.h"

static bool read_seed(const struct invocation *invocation, uint64_t *seed, struct error *err)
{
    const char *text = invocation_value(invocation, "seed", "1");
    errno = 0;
    *seed = strtoull(text, NULL, 10);
    return (*text && !text[strspn(text, "0123456789")] && !errno) ||
           error_set(err, ERROR_INVALID, "--seed must be a whole number below 2^64, not \"%s\"",
                     text);
}

static bool choose_case(const struct invocation *invocation, const struct problem *problem,
                        const cJSON *sizes, struct problem_case *chosen, struct error *err)
{
    const char *wanted = invocation_value(invocation, "pattern", NULL);
    if (!wanted) {
        return standalone_choose(problem, sizes, NULL, chosen, err);
    }
    if (sizes) {
        return error_set(err, ERROR_INVALID, "a pattern has its own sizes, so leave out --sizes");
    }
    for (size_t i = 0; i < problem->case_count; i++) {
        if (problem->cases[i].pattern && strcmp(problem->cases[i].pattern, wanted) == 0) {
            *chosen = problem->cases[i];
            return true;
        }
    }
    return error_set(err, ERROR_NOT_FOUND,
                     "%s has no pattern \"%.80s\"; warpjudge problem show %s lists its cases",
                     problem->slug, wanted, problem->slug);
}

static bool export_file(const struct invocation *invocation, struct buffer *program, char **slug,
                        struct error *err)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    AUTO_JSON cJSON *sizes = NULL;
    AUTO_JOINED_SOURCE struct joined_source source = {0};
    struct problem_case chosen;
    struct standalone standalone = {.chosen = &chosen};
    if (language_of_path(invocation->operands[1]) != LANGUAGE_CUDA) {
        return error_set(err, ERROR_INVALID, "only CUDA can be made into a program for nvcc");
    }
    if (!local_read_problem(invocation, &problem, &sizes, err) ||
        !choose_case(invocation, problem, sizes, &chosen, err) ||
        !read_seed(invocation, &standalone.seed, err) ||
        !local_read_solution(invocation->operands[1], invocation->includes, &source, err)) {
        return false;
    }
    standalone.problem = problem;
    standalone.source = buffer_text(&source.text);
    standalone.source_bytes = source.text.bytes;
    *slug = string_copy(problem->slug);
    return standalone_write(&standalone, program, err);
}

static bool export_submission(const struct invocation *invocation, struct buffer *program,
                              char **slug, struct error *err)
{
    if (invocation_has(invocation, "sizes") || invocation_has(invocation, "seed") ||
        invocation_has(invocation, "pattern")) {
        return error_set(err, ERROR_INVALID,
                         "--sizes, --pattern and --seed go with a file, not with --id");
    }
    const char *id = invocation_value(invocation, "id", "");
    AUTO_FREE char *path = remote_path("submissions", id, "");
    AUTO_FREE char *program_path = remote_path("submissions", id, "/standalone");
    AUTO_REMOTE struct remote remote = {0};
    AUTO_JSON cJSON *submission = NULL;
    if (!credentials_choose(AS_MEMBER, &remote, err) ||
        !remote_call(&remote, &(struct remote_request){.path = program_path, .download = program},
                     NULL, err) ||
        !remote_call(&remote, &(struct remote_request){.path = path}, &submission, err)) {
        return false;
    }
    // It becomes a file name.
    *slug = string_copy(json_string_or(submission, "problem", ""));
    return problem_check_slug(*slug, err);
}

static void print_instructions(const char *program)
{
    while (text_starts_with(program, "//")) {
        program += strlen("//") + (program[2] == ' ');
        size_t bytes = strcspn(program, "\n");
        printf("%.*s\n", (int)bytes, program);
        program += bytes + (program[bytes] == '\n');
    }
}

static bool export(const struct invocation *invocation, struct error *err)
{
    bool remote = invocation_has(invocation, "id");
    if (invocation->operand_count != (remote ? 0 : 2)) {
        return error_set(err, ERROR_INVALID, "give either PROBLEM FILE or --id N");
    }
    AUTO_BUFFER struct buffer program = {0};
    AUTO_FREE char *slug = NULL;
    if (!(remote ? export_submission : export_file)(invocation, &program, &slug, err)) {
        return false;
    }
    if (invocation_has(invocation, "print")) {
        // A file or a compiler needs the source exactly.
        if (isatty(STDOUT_FILENO)) {
            fwrite(program.data, 1, program.bytes, stdout);
            return true;
        }
        return fd_write_all(STDOUT_FILENO, program.data, program.bytes, err);
    }
    AUTO_FREE char *name = standalone_name(slug);
    if (!invocation_has(invocation, "force") && access(name, F_OK) == 0) {
        return error_set(err, ERROR_CONFLICT, "%s is already there; --force replaces it", name);
    }
    if (!file_write(name, program.data, program.bytes, 0644, err)) {
        return false;
    }
    printf("Wrote %s\n\n", name);
    print_instructions(buffer_text(&program));
    return true;
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    return export(invocation, err) ? EXIT_OK : EXIT_TROUBLE;
}

const struct command command_export = {
    .name = "export",
    .operands = "[PROBLEM FILE]",
    .summary = "Write a standalone program for a file, for your own cuda-gdb, nsys or ncu",
    .most_operands = 2,
    .options = {OPTION_PROBLEMS,
                OPTION_INCLUDE,
                {"sizes", "M=64,N=1000", "the case, in place of the first ranked one"},
                {"pattern", "NAME",
                 "the case with that data, as a verdict names it in parentheses"},
                {"seed", "N", "draws other inputs"},
                {"id", "N", "export that submission from the site, in place of a file"},
                {"force", NULL, "replace PROBLEM-standalone.cu if it is there"},
                {"print", NULL, "print the program, and write no file"}},
    .run = run,
};
