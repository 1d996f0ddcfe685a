// Files that belong to a submission.
#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "checker/standalone.h"
#include "db/profile_reports.h"
#include "protocol/result.h"
#include "server/accounts/rules.h"
#include "server/api/handlers.h"
#include "server/api/screens.h"
#include "server/site/submission_view.h"

// Each is held in memory until it has been sent.
static const struct rate report_rate = {"reports", 20, MINUTE_MS};

// The program holds the problem's reference, which is as good as a solution. Only those of the
// bundled problems are public, and one that was written on the site is for its authors.
static bool check_reference_is_visible(const struct request *request, const char *slug,
                                       const struct problem **problem, struct error *err)
{
    bool is_open = false;
    bool in_contest = false;
    if (!request_problem_state(request, slug, problem, &is_open, err) ||
        !request_problem_is_in_contest(request, slug, &in_contest, err)) {
        return false;
    }
    if (is_open && in_contest) {
        return error_set(
            err, ERROR_FORBIDDEN,
            "a standalone program holds the reference answer of %s, which is in a running contest",
            slug);
    }
    struct own_problem own;
    if (!own_problem_read(request->db, slug, request->caller.id, &own, err)) {
        return false;
    }
    bool is_withheld = own.exists && !own.is_operators && !own.by_reader;
    return (is_open && catalogue_is_bundled(*problem)) ||
           access_allows(is_withheld ? ACCESS_ADMIN : ACCESS_ORGANISER, &request->caller) ||
           error_set(err, ERROR_FORBIDDEN,
                     "a standalone program holds the problem's reference answer, and that of %s is "
                     "not public",
                     slug);
}

bool standalone_get(struct request *request, struct error *err)
{
    int64_t id = 0;
    enum sight sight = SIGHT_NONE;
    AUTO_JSON cJSON *submission = cJSON_CreateObject();
    if (!request_id(request, &id, err) ||
        !request_submission(request, id, SIGHT_SOURCE, &sight, err) ||
        !submission_view(request->site, id, sight, submission, err) ||
        !submission_hide_name(request, id, submission, err)) {
        return false;
    }
    const char *slug = json_string_or(submission, "problem", NULL);
    if (!slug) {
        return error_set(err, ERROR_CONFLICT, "this submission is a whole program already");
    }
    if (language_of_json(submission) != LANGUAGE_CUDA) {
        return error_set(err, ERROR_CONFLICT, "only CUDA can be made into a program for nvcc");
    }
    const cJSON *failure = json_member(json_member(submission, "result"), "failure");
    struct problem_case chosen;
    struct standalone standalone = {
        .chosen = &chosen, .seed = 1, .source = json_string_or(submission, "source", "")};
    standalone.source_bytes = strlen(standalone.source);
    AUTO_BUFFER struct buffer program = {0};
    if (!check_reference_is_visible(request, slug, &standalone.problem, err) ||
        !standalone_choose(standalone.problem,
                           json_member(json_member(submission, "options"), "sizes"),
                           json_string_or(failure, "case", NULL), &chosen, err) ||
        !standalone_write(&standalone, &program, err)) {
        return false;
    }
    AUTO_FREE char *name = standalone_name(slug);
    http_name_download(request->exchange, name);
    http_respond(request->exchange, 200, "text/plain; charset=utf-8", buffer_text(&program));
    return true;
}

bool ncu_report_get(struct request *request, struct error *err)
{
    int64_t id = 0;
    enum sight sight = SIGHT_NONE;
    AUTO_JSON cJSON *row = cJSON_CreateObject();
    if (!request_id(request, &id, err) ||
        !request_submission(request, id, SIGHT_REVIEW, &sight, err) ||
        !profile_report_read(request->db, id, row, err)) {
        return false;
    }
    const char *base64 = json_string_or(row, "ncu_report", NULL);
    if (!base64) {
        return error_set(err, ERROR_NOT_FOUND,
                         "submission %" PRId64 " has no report, or no longer: the site keeps each "
                         "person's last %d, and %d in all",
                         id, PROFILE_REPORTS_KEPT_EACH, PROFILE_REPORTS_KEPT);
    }
    AUTO_BUFFER struct buffer report = {0};
    int fd = -1;
    if (!request_spend(request, &report_rate, request->caller.name, err) ||
        !attachment_decode(base64, &report, err) ||
        !memfd_from("report", report.data, report.bytes, &fd, err)) {
        return false;
    }
    AUTO_FREE char *name = string_format("profile-%" PRId64 ".ncu-rep", id);
    http_name_download(request->exchange, name);
    http_respond_file(request->exchange, "application/octet-stream", fd, report.bytes);
    return true;
}
