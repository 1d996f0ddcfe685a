// warpjudge get: a site's problem, and a file to start from.
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/credentials.h"
#include "cli/report.h"
#include "protocol/language.h"

static void print_list(const cJSON *problem, const char *key, const char *heading)
{
    const cJSON *list = json_member(problem, key);
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        if (item == list->child) {
            printf("\n## %s\n\n", heading);
        }
        printf("- %s\n", cJSON_IsString(item) ? item->valuestring : "");
    }
}

static void print_value(const char *name, const cJSON *value, const char *remark)
{
    if (value) {
        AUTO_FREE char *text = json_print(value);
        printf("    %s = %s%s\n", name, text, remark);
    }
}

static void print_arrays(const cJSON *arrays, const char *role)
{
    const cJSON *array = NULL;
    cJSON_ArrayForEach (array, arrays) {
        const cJSON *shape = json_member(array, "shape");
        AUTO_FREE char *extents = cJSON_GetArraySize(shape) > 1 ? json_print(shape) : NULL;
        AUTO_FREE char *remark =
            string_format("  (%s%s%s)", role, extents ? ", shape " : "", extents ? extents : "");
        print_value(json_string_or(array, "name", ""), json_member(array, "values"), remark);
    }
}

static void print_statement(const cJSON *problem)
{
    printf("# %s (%s)\n\n%s\n    %s\n", json_string_or(problem, "title", ""),
           json_string_or(problem, "difficulty", ""), json_string_or(problem, "statement", ""),
           json_string_or(problem, "signature", ""));
    const cJSON *examples = json_member(problem, "examples");
    const cJSON *example = NULL;
    cJSON_ArrayForEach (example, examples) {
        printf("\n## Example%s\n\n", json_bool_or(example, "outside_limits", false)
                                         ? " (outside the limits, so your code is not run on it)"
                                         : "");
        const cJSON *scalars = json_member(example, "scalars");
        const cJSON *scalar = NULL;
        cJSON_ArrayForEach (scalar, scalars) {
            print_value(scalar->string ? scalar->string : "", scalar, "");
        }
        print_arrays(json_member(example, "inputs"), "input");
        print_arrays(json_member(example, "outputs"), "output");
    }
    print_list(problem, "constraints", "Constraints");
    print_list(problem, "accuracy", "Accuracy");
    print_list(problem, "ranked", "Ranked sizes");
}

static bool write_unless_there(const char *path, const char *text, bool *written, struct error *err)
{
    AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0) {
        return errno == EEXIST || error_errno(err, "cannot create %s", path);
    }
    *written = fd_write_all(fd, text, strlen(text), err);
    if (!*written) {
        unlink(path);
    }
    return *written || error_prefix(err, "%s", path);
}

static bool get_problem(const struct invocation *invocation, const struct remote *remote,
                        struct error *err)
{
    const char *slug = invocation->operands[0];
    AUTO_FREE char *path = remote_path("problems", slug, "");
    AUTO_FREE char *usual_file = string_format("%s.cu", slug);
    const char *file = invocation->operand_count > 1 ? invocation->operands[1] : usual_file;
    AUTO_JSON cJSON *problem = NULL;
    if (!remote_call(remote, &(struct remote_request){.path = path}, &problem, err)) {
        return false;
    }
    const char *starter = json_string_or(json_member(problem, "starters"),
                                         language_names[language_of_path(file)], NULL);
    if (!starter) {
        return error_set(err, ERROR_NOT_FOUND, "there is no problem \"%s\"", slug);
    }
    bool written = false;
    if (!write_unless_there(file, starter, &written, err)) {
        return false;
    }
    if (invocation_has(invocation, "json")) {
        json_add_text(problem, "file", file);
        cJSON_AddBoolToObject(problem, "written", written);
        report_json(problem);
    } else {
        print_statement(problem);
        fflush(stdout);
        fprintf(stderr, "\n%s %s\n", file,
                written ? "now holds the starter" : "is already there, and was left as it is");
    }
    return true;
}

static bool list_problems(const struct invocation *invocation, const struct remote *remote,
                          struct error *err)
{
    AUTO_JSON cJSON *reply = NULL;
    if (!remote_call(remote, &(struct remote_request){.path = "/problems"}, &reply, err)) {
        return false;
    }
    if (invocation_has(invocation, "json")) {
        report_json(reply);
        return true;
    }
    const cJSON *problems = json_member(reply, "problems");
    const cJSON *problem = NULL;
    cJSON_ArrayForEach (problem, problems) {
        printf("%-26s %-7s %-10s %s\n", json_string_or(problem, "slug", ""),
               json_string_or(problem, "difficulty", ""),
               json_string_or(json_member(problem, "progress"), "state", ""),
               json_string_or(problem, "title", ""));
    }
    return true;
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    AUTO_REMOTE struct remote remote = {0};
    bool done = credentials_choose(AS_ANYONE, &remote, err) &&
                (invocation->operand_count ? get_problem(invocation, &remote, err)
                                           : list_problems(invocation, &remote, err));
    return done ? EXIT_OK : EXIT_TROUBLE;
}

const struct command command_get = {
    .name = "get",
    .operands = "[PROBLEM [FILE]]",
    .summary = "List the site's problems, or print one and write its starter to a new file",
    .most_operands = 2,
    .options = {OPTION_JSON},
    .run = run,
};
