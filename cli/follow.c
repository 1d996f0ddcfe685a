#include "cli/follow.h"

#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "cli/compare.h"
#include "cli/explain.h"
#include "cli/report.h"

#define POLL_EVERY_MS 500
#define OUTAGE_LIMIT_MS 60000
#define CAUSE_LIMIT_MS 15000
#define CAUSE_POLL_MS 250

struct follower {
    const struct remote *remote;
    int64_t id;
    bool (*cancel_wanted)(void);        // NULL once the site has been told
    const struct joined_source *source; // or NULL
    char shown[128];
    cJSON *finished;
};

// A terminal has one line, which is written over; a log gets a line for each change.
static void show(struct follower *follower, const char *line)
{
    if (strncmp(follower->shown, line, sizeof follower->shown - 1) == 0) {
        return;
    }
    snprintf(follower->shown, sizeof follower->shown, "%s", line);
    bool terminal = isatty(STDERR_FILENO);
    if (terminal) {
        dprintf(STDERR_FILENO, "\r\033[K");
    }
    if (*line) {
        fprintf(stderr, "Submission %" PRId64 ": %s%s", follower->id, follower->shown,
                terminal ? "" : "\n");
    }
}

static void show_progress(struct follower *follower, const cJSON *live)
{
    AUTO_BUFFER struct buffer line = {0};
    buffer_puts(&line, json_string_or(live, "stage", json_string_or(live, "status", "")));
    if (json_member(live, "queue_position")) {
        buffer_printf(&line, ", position %.0f", json_number_or(live, "queue_position", 0));
    }
    if (json_number_or(live, "total", 0) > 1 && isatty(STDERR_FILENO)) {
        buffer_printf(&line, " %.0f/%.0f", json_number_or(live, "done", 0),
                      json_number_or(live, "total", 0));
    }
    show(follower, buffer_text(&line));
}

static bool is_done(const cJSON *live)
{
    return strcmp(json_string_or(live, "status", ""), "done") == 0;
}

// Takes the submission.
static void finish(struct follower *follower, cJSON *submission)
{
    follower->finished = submission;
    if (follower->source) {
        origins_restore_json(follower->source, json_member(submission, "result"));
    }
}

static void on_event(void *context, const char *event, const cJSON *data)
{
    struct follower *follower = context;
    if (strcmp(event, "done") == 0 && !follower->finished) {
        finish(follower, cJSON_Duplicate(data, true));
    } else if (strcmp(event, "status") == 0 && !is_done(data)) {
        show_progress(follower, data);
    }
}

static char *path_to(const struct follower *follower, const char *rest)
{
    return string_format("/submissions/%" PRId64 "%s", follower->id, rest);
}

static bool cancel_if_wanted(struct follower *follower, struct error *err)
{
    if (!follower->cancel_wanted || !follower->cancel_wanted()) {
        return true;
    }
    show(follower, "cancelling");
    AUTO_FREE char *path = path_to(follower, "/cancel");
    struct remote_request request = {.method = "POST", .path = path};
    follower->cancel_wanted = NULL;
    return remote_call(follower->remote, &request, NULL, err) ||
           error_prefix(err, "submission %" PRId64 " is not cancelled", follower->id);
}

static bool poll_once(struct follower *follower, struct error *err)
{
    AUTO_FREE char *path = path_to(follower, "");
    struct remote_request request = {.path = path, .give_up = follower->cancel_wanted};
    AUTO_JSON cJSON *submission = NULL;
    if (!remote_call(follower->remote, &request, &submission, err)) {
        return false;
    }
    if (is_done(submission)) {
        finish(follower, TAKE(submission));
    } else {
        show_progress(follower, submission);
    }
    return true;
}

static bool await(struct follower *follower, struct error *err)
{
    AUTO_FREE char *path = path_to(follower, "/events");
    struct remote_request events = {.path = path, .give_up = follower->cancel_wanted};
    remote_listen(follower->remote, &events, on_event, follower);

    int64_t heard_ms = clock_monotonic_ms();
    for (int pause_ms = 0; !follower->finished; pause_ms = POLL_EVERY_MS) {
        poll(NULL, 0, pause_ms);
        struct error failure = {0};
        if (!cancel_if_wanted(follower, err)) {
            return false;
        }
        if (poll_once(follower, &failure)) {
            heard_ms = clock_monotonic_ms();
        } else if (failure.kind != ERROR_SYSTEM) {
            *err = failure;
            return false;
        } else if (clock_monotonic_ms() - heard_ms > OUTAGE_LIMIT_MS) {
            return error_set(err, ERROR_SYSTEM,
                             "%s\nSee the result later with: warpjudge submissions --id %" PRId64,
                             failure.message, follower->id);
        } else {
            show(follower, "waiting for the site to come back");
        }
    }
    return true;
}

static void print_score(const char *label, const cJSON *standing, const char *time_key,
                        const char *cost_key)
{
    if (json_member(standing, time_key)) {
        printf("%s: %g µs\n", label, json_number_or(standing, time_key, 0));
    } else if (json_member(standing, cost_key)) {
        printf("%s: %.10g units of modelled cost\n", label, json_number_or(standing, cost_key, 0));
    }
}

static void print_par(const cJSON *standing)
{
    print_score("The start", json_member(standing, "start"), "time_us", "cost");
    print_score("Par", json_member(standing, "par"), "time_us", "cost");
    if (json_member(standing, "medal")) {
        printf("That earns %s.\n", json_string_or(standing, "medal", ""));
    } else if (json_member(standing, "par_pending")) {
        puts("The site is still measuring the par.");
    }
}

static void print_standing(const cJSON *submission)
{
    if (json_member(submission, "contest") &&
        strcmp(json_string_or(submission, "kind", ""), "submit") == 0) {
        printf("This is an entry in contest %" PRId64 ".\n", json_integer(submission, "contest"));
    }
    if (json_member(submission, "copy_of")) {
        printf("This is a copy of the problem's own solution %s, so it earns no medal or record.\n",
               json_string_or(submission, "copy_of", ""));
    }
    const cJSON *standing = json_member(submission, "standing");
    if (!standing) {
        return;
    }
    print_score("Carried over with", standing, "carried_us", "carried_cost");
    double judged_us =
        json_number_or(standing, "carried_us", json_number_or(submission, "time_us", 0));
    double time_us = json_number_or(standing, "confirmed_us", judged_us);
    if (time_us > 0) {
        printf("%g µs%s: ", time_us,
               json_member(standing, "confirmed_us") ? " when measured again" : "");
    }
    printf("rank %.0f of %.0f%s on %s\n", json_number_or(standing, "rank", 0),
           json_number_or(standing, "people", 0), json_member(standing, "tied") ? ", tied," : "",
           json_string_or(json_member(standing, "board"), "label", ""));
    if (json_member(standing, "confirming")) {
        puts("It is being confirmed: the site measures it again beside the entries near it.");
    }
    if (json_member(standing, "inside_noise")) {
        puts("It is no faster than your best beyond the noise, so that one stands.");
    }
    print_score("Your best before this", standing, "previous_best_us", "previous_best_cost");
    if (json_number_or(standing, "rank", 0) > 1) {
        AUTO_FREE char *leader =
            string_format("The leader, %s", json_string_or(standing, "leader", ""));
        print_score(leader, standing, "leader_us", "leader_cost");
    }
    print_par(standing);
    const cJSON *baseline = json_member(standing, "baseline");
    if (baseline) {
        printf("%.2f × %s's time\n", time_us / json_number_or(baseline, "time_us", 0),
               json_string_or(baseline, "name", ""));
    }
}

static bool read_result(const cJSON *submission, struct result *result, struct error *err)
{
    return result_from_json(json_member(submission, "result"), result, err) ||
           error_prefix(err, "cannot read the site's result");
}

static void print_dropping_out(const cJSON *submission)
{
    if (!json_member(submission, "dropped_out")) {
        return;
    }
    puts("It has since dropped out: it failed when it was judged again for a newer board.");
    AUTO_RESULT struct result result = {0};
    if (read_result(json_member(submission, "carry_over"), &result, &(struct error){0})) {
        report_result(stdout, NULL, &result);
    }
}

// A busy site may put an examination off, so this gives up after a while.
static void await_cause(struct follower *follower, cJSON **submission, struct result *result)
{
    int64_t deadline_ms = clock_monotonic_ms() + CAUSE_LIMIT_MS;
    while (result_is_decided(result) && json_member(*submission, "examining") &&
           clock_monotonic_ms() < deadline_ms &&
           !(follower->cancel_wanted && follower->cancel_wanted())) {
        poll(NULL, 0, CAUSE_POLL_MS);
        follower->finished = NULL;
        AUTO_RESULT struct result later = {0};
        if (!poll_once(follower, &(struct error){0}) || !follower->finished) {
            break;
        }
        cJSON_Delete(*submission);
        *submission = follower->finished;
        if (!result->cause && read_result(*submission, &later, &(struct error){0})) {
            result->cause = TAKE(later.cause);
        }
    }
}

enum exit_status follow_submission(const struct remote *remote, int64_t id, bool json,
                                   bool (*cancel_wanted)(void), const struct joined_source *source,
                                   struct result *result, struct error *err)
{
    struct follower follower = {
        .remote = remote, .id = id, .cancel_wanted = cancel_wanted, .source = source};
    bool finished = await(&follower, err);
    AUTO_JSON cJSON *submission = follower.finished;
    show(&follower, "");
    AUTO_RESULT struct result own = {0};
    result = result ?: &own;
    if (!finished || !read_result(submission, result, err)) {
        return EXIT_TROUBLE;
    }
    AUTO_FREE char *page = string_format("%s/submissions/%" PRId64, remote->url, id);
    if (json) {
        await_cause(&follower, &submission, result);
        json_add_text(submission, "url", page);
        report_json(submission);
    } else {
        report_result(stdout, NULL, result);
        fflush(stdout);
        await_cause(&follower, &submission, result);
        report_examination(stdout, result);
        explain_print(result, json_string_or(submission, "source", ""));
        compare_print_attempts(submission, result);
        print_standing(submission);
        print_dropping_out(submission);
        puts(page);
        fflush(stdout);
    }
    return report_status(result->verdict);
}
