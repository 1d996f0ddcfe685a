#include "cli/local.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text_file.h"
#include "catalogue/catalogue.h"
#include "cli/sizes.h"
#include "protocol/examination.h"

#define RETRIES 2

bool local_open_judge(const struct invocation *invocation, struct judge **judge, struct error *err)
{
    struct judge_settings settings = {.device = invocation_value(invocation, "device", "auto")};
    if (!judge_open(&settings, judge, err)) {
        return false;
    }
    static atomic_flag told = ATOMIC_FLAG_INIT;
    if ((*judge)->notice && !atomic_flag_test_and_set(&told)) {
        fprintf(stderr, "%s\n", (*judge)->notice);
    }
    return true;
}

bool local_read_problem(const struct invocation *invocation, struct problem **problem,
                        cJSON **sizes, struct error *err)
{
    const char *wanted = invocation_value(invocation, "sizes", NULL);
    struct problem_case chosen;
    return catalogue_load_one(invocation_value(invocation, "problems", NULL),
                              invocation->operands[0], problem, err) &&
           (!wanted || (sizes_parse(wanted, sizes, err) &&
                        problem_case_from_json(*problem, *sizes, &chosen, err)));
}

bool local_read_source(const char *path, struct buffer *source, struct error *err)
{
    source->limit_bytes = SOURCE_MAX_BYTES;
    return (strcmp(path, "-") == 0 ? fd_read_all(STDIN_FILENO, source, err)
                                   : file_read(path, source, err)) &&
           text_file_to_utf8(path, source, err);
}

void local_examine(struct judge *judge, const struct job *job, struct result *result)
{
    if (!result_wants_examining(job->kind, result)) {
        return;
    }
    AUTO_JSON cJSON *judged = result_for_examining(result);
    struct job examination = *job;
    examination.kind = JOB_EXAMINE;
    examination.judged = judged;
    examination.repairs = true;
    AUTO_RESULT struct result found = judge_run(judge, &examination, NULL);
    if (found.verdict == VERDICT_JUDGE_ERROR) {
        fprintf(stderr, "It could not be examined. %s\n", found.message);
    } else {
        result->cause = TAKE(found.cause);
        result->warning = TAKE(found.warning);
    }
}

bool local_read_solution(const char *path, const char *const *folders, struct joined_source *source,
                         struct error *err)
{
    return local_read_source(path, &source->text, err) &&
           (language_of_path(path) != LANGUAGE_CUDA || headers_join(path, folders, source, err));
}

struct result local_run(struct judge *judge, const struct job *job,
                        const struct job_observer *observer)
{
    struct result result = judge_run(judge, job, observer);
    for (int i = 0; i < RETRIES && result.verdict == VERDICT_JUDGE_ERROR; i++) {
        result_free(&result);
        result = judge_run(judge, job, observer);
    }
    return result;
}
