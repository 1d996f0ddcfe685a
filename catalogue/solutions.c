#include "catalogue/solutions.h"

#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/text_file.h"
#include "catalogue/files.h"
#include "protocol/language.h"

const struct problem_solution *problem_find_solution(const struct problem *problem,
                                                     const char *name)
{
    for (size_t i = 0; i < problem->solution_count; i++) {
        const struct problem_solution *solution = &problem->solutions[i];
        if (solution->verdict == VERDICT_ACCEPTED && strcmp(solution->name, name) == 0 &&
            language_of_path(solution->path) == LANGUAGE_CUDA) {
            return solution;
        }
    }
    return NULL;
}

static bool read_text(const char *path, struct buffer *text)
{
    AUTO_BUFFER struct buffer saved = {.limit_bytes = PACKAGE_FILE_MAX_BYTES};
    struct error err = {0};
    if (text_file_read(path, &saved, &err)) {
        AUTO_FREE char *valid = text_from_bytes(buffer_text(&saved), saved.bytes);
        buffer_puts(text, valid);
    } else if (err.kind != ERROR_NOT_FOUND) {
        log_warning("%s", err.message);
    }
    return text->bytes > 0;
}

bool problem_read_solution(const struct problem *problem, const char *name, struct buffer *source)
{
    const struct problem_solution *solution = problem_find_solution(problem, name);
    return solution && read_text(solution->path, source);
}

bool problem_read_any_solution(const struct problem_solution *solution, struct buffer *source)
{
    return read_text(solution->path, source);
}

bool problem_read_editorial(const struct problem *problem, struct buffer *text)
{
    AUTO_FREE char *path = string_format("%s/editorial.md", problem->folder);
    return read_text(path, text);
}
