// warpjudge submissions and leaderboard: a site's tables.
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/credentials.h"
#include "cli/follow.h"
#include "cli/report.h"

#define OPTION_LIMIT {"limit", "N", "at most this many rows, up to 200 (default: 50)"}

struct cell {
    char text[32];
};

static struct cell time_of(const cJSON *row)
{
    struct cell cell = {"-"};
    if (json_member(row, "time_us")) {
        snprintf(cell.text, sizeof cell.text, "%.2f", json_number_or(row, "time_us", 0));
    }
    return cell;
}

static struct cell date_of(const cJSON *row)
{
    struct cell cell = {"-"};
    int64_t created_ms = 0;
    struct error ignored;
    if (json_get_integer(row, "created_ms", 0, INT64_MAX, &created_ms, &ignored)) {
        time_t created = created_ms / 1000;
        struct tm parts;
        strftime(cell.text, sizeof cell.text, "%F %R", localtime_r(&created, &parts));
    }
    return cell;
}

// Each option with a value is a parameter of the same name, which the site checks.
static cJSON *query_from_options(const struct invocation *invocation)
{
    cJSON *query = cJSON_CreateObject();
    for (int i = 0; i < COMMAND_MAX_OPTIONS; i++) {
        const struct command_option *option = &invocation->command->options[i];
        if (option->value && invocation->values[i]) {
            json_add_text(query, option->name, invocation->values[i]);
        }
    }
    return query;
}

static enum exit_status list(const struct invocation *invocation, const struct remote *remote,
                             const struct remote_request *request, void (*print)(const cJSON *),
                             struct error *err)
{
    AUTO_JSON cJSON *reply = NULL;
    if (!remote_call(remote, request, &reply, err)) {
        return EXIT_TROUBLE;
    }
    (invocation_has(invocation, "json") ? report_json : print)(reply);
    return EXIT_OK;
}

static const char *mark_of(const cJSON *submission)
{
    if (json_bool_or(submission, "disqualified", false)) {
        return "  disqualified";
    }
    return json_bool_or(submission, "dropped_out", false) ? "  dropped out" : "";
}

static void print_submissions(const cJSON *reply)
{
    const cJSON *rows = json_member(reply, "submissions");
    if (!cJSON_GetArraySize(rows)) {
        puts("No submissions");
        return;
    }
    printf("%7s  %-16s  %-7s  %-26s %-14s %11s\n", "ID", "SENT", "KIND", "PROBLEM", "VERDICT",
           "TIME (µs)");
    const cJSON *row = NULL;
    cJSON_ArrayForEach (row, rows) {
        printf("%7.0f  %-16s  %-7s  %-26s %-14s %10s%s\n", json_number_or(row, "id", 0),
               date_of(row).text, json_string_or(row, "kind", ""),
               json_string_or(row, "problem", "-"),
               json_string_or(row, "verdict", json_string_or(row, "status", "")), time_of(row).text,
               mark_of(row));
    }
    if (json_member(reply, "next_before")) {
        printf("Older ones: --before %.0f\n", json_number_or(reply, "next_before", 0));
    }
}

static enum exit_status show_submission(const struct invocation *invocation,
                                        const struct remote *remote, struct error *err)
{
    const char *text = invocation_value(invocation, "id", "");
    char *end = NULL;
    errno = 0;
    int64_t id = strtoll(text, &end, 10);
    if (errno || *end || id < 1) {
        error_format(err, ERROR_INVALID, "--id takes a submission's number, not \"%s\"", text);
        return EXIT_TROUBLE;
    }
    // Following waits out an outage, which is no answer to a question.
    AUTO_FREE char *path = remote_path("submissions", text, "");
    return remote_call(remote, &(struct remote_request){.path = path}, NULL, err)
               ? follow_submission(remote, id, invocation_has(invocation, "json"), NULL, NULL, NULL,
                                   err)
               : EXIT_TROUBLE;
}

static enum exit_status run_submissions(const struct invocation *invocation, struct error *err)
{
    AUTO_REMOTE struct remote remote = {0};
    if (!credentials_choose(AS_MEMBER, &remote, err)) {
        return EXIT_TROUBLE;
    }
    if (invocation_has(invocation, "id")) {
        return show_submission(invocation, &remote, err);
    }
    AUTO_JSON cJSON *query = query_from_options(invocation);
    if (invocation->operand_count) {
        json_add_text(query, "problem", invocation->operands[0]);
    }
    struct remote_request request = {.path = "/submissions", .query = query};
    return list(invocation, &remote, &request, print_submissions, err);
}

static struct cell score_of(const cJSON *row)
{
    struct cell score = time_of(row);
    if (json_member(row, "cost")) {
        snprintf(score.text, sizeof score.text, "%.10g", json_number_or(row, "cost", 0));
    }
    return score;
}

static void print_entry(const cJSON *entry, bool own)
{
    const char *tag = json_member(entry, "copied") ? "a copy" : json_string_or(entry, "medal", "");
    printf("%5.0f%c %-32s %10s  %s%s%s%s%s\n", json_number_or(entry, "rank", 0),
           json_member(entry, "tied") ? '=' : ' ', json_string_or(entry, "user", ""),
           score_of(entry).text, date_of(entry).text, *tag ? "  " : "", tag,
           json_member(entry, "confirming") ? "  being confirmed" : "", own ? "  (you)" : "");
}

// The rows of a board that take no rank.
static const char *const mark_names[] = {"par", "baseline", "start"};

// A row without a score, or NULL, comes last.
static double order_of(const cJSON *row)
{
    return json_number_or(row, "time_us", json_number_or(row, "cost", INFINITY));
}

// Prints those that are no worse than the entry, which may be NULL, and takes them from `marks`.
static void print_marks(const cJSON *marks[], const cJSON *entry)
{
    for (;;) {
        size_t best = 0;
        for (size_t i = 1; i < ARRAY_COUNT(mark_names); i++) {
            best = order_of(marks[i]) < order_of(marks[best]) ? i : best;
        }
        if (!marks[best] || order_of(marks[best]) > order_of(entry)) {
            return;
        }
        const cJSON *mark = TAKE(marks[best]);
        AUTO_FREE char *name = string_format(
            "%s %s", json_string_or(mark, "name", json_string_or(mark, "solution", "")),
            json_string_or(mark, "version", "solution"));
        printf("%5s  %-32s %10s  %s\n", "-", name, score_of(mark).text, mark_names[best]);
    }
}

// The marks, and one's own row if the page lacks it, each come before the first that is slower.
static void print_entries(const cJSON *reply)
{
    const cJSON *own = json_member(reply, "me");
    const cJSON *marks[ARRAY_COUNT(mark_names)];
    for (size_t i = 0; i < ARRAY_COUNT(mark_names); i++) {
        marks[i] = json_member(reply, mark_names[i]);
    }
    for (const cJSON *next = cJSON_GetArrayItem(json_member(reply, "entries"), 0); next || own;) {
        bool same = cJSON_Compare(json_member(next, "user"), json_member(own, "user"), true);
        bool is_own =
            own && (same || !next || json_integer(own, "rank") < json_integer(next, "rank"));
        const cJSON *entry = is_own ? own : next;
        print_marks(marks, entry);
        print_entry(entry, is_own);
        own = is_own ? NULL : own;
        next = next && (same || !is_own) ? next->next : next;
    }
    print_marks(marks, NULL);
}

static void print_carry_over(const cJSON *reply)
{
    const cJSON *own = json_member(reply, "my_carry_over");
    const cJSON *dropped = json_member(own, "dropped_out");
    if (json_member(reply, "waiting")) {
        printf("Waiting to be carried over from a superseded board: %.0f%s\n",
               json_number_or(reply, "waiting", 0),
               json_bool_or(own, "waiting", false) ? ", including you" : "");
    }
    if (dropped) {
        printf("Your entry failed when it was judged again: `warpjudge submissions --id %.0f` says "
               "why\n",
               json_number_or(dropped, "submission", 0));
    }
}

static void print_board(const cJSON *reply)
{
    const cJSON *board = json_member(reply, "board");
    if (!board) {
        puts("Nobody has solved it yet");
        return;
    }
    printf("%s: %.0f ranked\n%5s  %-32s %s  %s\n", json_string_or(board, "label", ""),
           json_number_or(reply, "total", 0), "RANK", "NAME",
           json_member(board, "cost_model") ? "      COST" : " TIME (µs)", "SENT");
    print_entries(reply);
    print_carry_over(reply);
    const cJSON *boards = json_member(reply, "boards");
    const cJSON *other = NULL;
    cJSON_ArrayForEach (other, boards) {
        if (json_number_or(other, "id", 0) != json_number_or(board, "id", 0)) {
            printf("Also --board %.0f: %s\n", json_number_or(other, "id", 0),
                   json_string_or(other, "label", ""));
        }
    }
}

static enum exit_status run_leaderboard(const struct invocation *invocation, struct error *err)
{
    AUTO_REMOTE struct remote remote = {0};
    AUTO_FREE char *path = remote_path("problems", invocation->operands[0], "/leaderboard");
    AUTO_JSON cJSON *query = query_from_options(invocation);
    struct remote_request request = {.path = path, .query = query};
    return credentials_choose(AS_ANYONE, &remote, err)
               ? list(invocation, &remote, &request, print_board, err)
               : EXIT_TROUBLE;
}

const struct command command_submissions = {
    .name = "submissions",
    .operands = "[PROBLEM]",
    .summary = "List your submissions to the site, newest first",
    .most_operands = 1,
    .options = {{"id", "N", "print this one's result, waiting for it if need be"},
                {"kind", "KIND",
                 "only submit, run, analyse, inspect, profile, check, compare or play"},
                {"before", "ID", "only those older than this one"},
                OPTION_LIMIT,
                OPTION_JSON},
    .run = run_submissions,
};

const struct command command_leaderboard = {
    .name = "leaderboard",
    .operands = "PROBLEM",
    .summary = "Print each person's best time, or modelled cost, for a problem",
    .least_operands = 1,
    .most_operands = 1,
    .options = {{"board", "ID", "another device's or version's board"},
                {"language", "cuda|triton", "rank each person's best in this language alone"},
                {"offset", "N", "skip this many rows"},
                OPTION_LIMIT,
                OPTION_JSON},
    .run = run_leaderboard,
};
