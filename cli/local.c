#include "cli/local.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/report.h"

#define RETRIES 2

bool local_open_judge(const struct invocation *invocation, struct judge **judge, struct error *err)
{
    struct judge_settings settings = {.device = invocation_value(invocation, "device", "auto")};
    if (!judge_open(&settings, judge, err)) {
        return false;
    }
    if (judge_notice(*judge)) {
        fprintf(stderr, "%s\n", judge_notice(*judge));
    }
    return true;
}

bool local_read_source(const char *path, struct buffer *source, struct error *err)
{
    source->limit_bytes = SOURCE_MAX_BYTES;
    return strcmp(path, "-") == 0 ? fd_read_all(STDIN_FILENO, source, err)
                                  : file_read(path, source, err);
}

cJSON *local_run(struct judge *judge, const struct job *job, const struct job_observer *observer)
{
    cJSON *result = judge_run(judge, job, observer);
    for (int i = 0; i < RETRIES && report_status(result) == EXIT_TROUBLE; i++) {
        cJSON_Delete(result);
        result = judge_run(judge, job, observer);
    }
    return result;
}
