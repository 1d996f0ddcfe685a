// The site's own problems: drafts, verification, revisions, and what events and backups keep.
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "catalogue/archive/archive.h"
#include "db/backup.h"
#include "tests/server/database.h"
#include "tests/server/events.h"

#define OWN "/organiser/problems/own"
#define LIST "/organiser/own-problems"
#define OSCAR as("oscar")
#define ROOT as("root")
#define BOARD "/contests/1/scoreboard"

static struct error err;

static const char *of_file(struct reply problem, const char *name, const char *member)
{
    const cJSON *file = NULL;
    cJSON_ArrayForEach (file, json_member(problem.json, "files")) {
        if (strcmp(json_string_or(file, "name", ""), name) == 0) {
            return json_string_or(file, member, "");
        }
    }
    return "";
}

// Changes the file as it is in `seen`.
static struct reply edit(const char *who, struct reply seen, const char *name, const char *content)
{
    AUTO_JSON cJSON *body = cJSON_CreateObject();
    cJSON *change = json_append_object(cJSON_AddArrayToObject(body, "files"));
    cJSON_AddStringToObject(change, "name", name);
    cJSON_AddStringToObject(change, "base", of_file(seen, name, "digest"));
    cJSON_AddStringToObject(change, "text", content);
    return call_with((struct call){"PATCH", OWN "/draft", .headers = {who},
                                   .body = keep(json_print(body), free)});
}

static struct reply append(const char *name, const char *more)
{
    struct reply seen = get(OLGA, OWN);
    return edit(OLGA, seen, name, text("%s%s", of_file(seen, name, "text"), more));
}

static const char *present_draft(void)
{
    return text("{'digest':'%s'}", at(get(OLGA, OWN), "digest"));
}

static void await_verification(void)
{
    while (strcmp(at(get(OLGA, OWN "/verification"), "verification.status"), "done") != 0) {
    }
}

static void verify(void)
{
    expect(202, OLGA, "POST", OWN "/verification", present_draft());
    await_verification();
}

// These two return the version.
static const char *publish(void)
{
    verify();
    return at(expect(201, OLGA, "POST", OWN "/revisions", present_draft()), "revisions.0.version");
}

static const char *make_problem(void)
{
    expect(201, OLGA, "PUT", OWN, "{}");
    return publish();
}

static const char *publish_new_version(void)
{
    append("reference.cu", ";");
    append("statement.md", "More.");
    return publish();
}

static const char *submit_own(const char *who, const char *members, const char *script)
{
    return submit_with(who, text("%s'problem':'own'", members), script);
}

static const char *version_judged(const char *who, const char *members)
{
    return at(await(who, submit_own(who, members, "code")), "result.problem_version");
}

static void start_contest(void)
{
    make_contest("'problems':['own'],'freeze_ms':0");
    enter(ADA);
    enter(BOB);
    site_set_clock(START_MS);
}

static void restart(void)
{
    site_stop(SIGTERM);
    site_start();
}

static void problem_is_written_verified_and_published_while_the_site_runs(NO_STATE)
{
    struct reply made = expect(201, OLGA, "PUT", OWN, "{}");
    assert_at(made, "preview.title", "Scale a vector");
    expect(404, OLGA, "GET", "/problems/own", NULL);
    assert_refused(call(OLGA, "POST", OWN "/revisions", present_draft()), 409, "must pass");

    struct reply broken = edit(OLGA, made, "problem.json", "{\"format\": 1,}");
    assert_int_equal(strncmp(at(broken, "error"), "problem.json: ", 14), 0);
    assert_refused(call(OLGA, "POST", OWN "/verification", present_draft()), 400, "problem.json");
    edit(OLGA, broken, "problem.json", of_file(made, "problem.json", "text"));

    site_write("verify", "{\"result\": {\"verdict\": \"wrong_answer\"}}");
    verify();
    assert_refused(call(OLGA, "POST", OWN "/revisions", present_draft()), 409, "must pass");
    site_write("verify", "{}");
    verify();
    assert_contains(site_read("jobs"), "\"untrusted\":true");
    const char *seen = present_draft();
    assert_at(append("statement.md", "More."), "verification.current", "true");
    assert_refused(call(OLGA, "POST", OWN "/revisions", seen), 409, "has changed");
    assert_at(append("reference.cu", ";"), "verification.current", "false");
    assert_refused(call(OLGA, "POST", OWN "/revisions", present_draft()), 409, "must pass");

    const char *version = publish();
    assert_contains(at(get(OLGA, "/problems/own"), "statement"), "More.");
    assert_string_equal(version_judged(OLGA, ""), version);
    expect(404, ADA, "GET", "/problems/own", NULL);
    assert_refused(call(OLGA, "POST", OWN "/revisions", present_draft()), 409, "already");
    append("statement.md", "Unpublished.");
    assert_null(strstr(get(OLGA, "/problems/own").body, "Unpublished."));
}

static void files_are_for_authors_and_admins(NO_STATE)
{
    expect(201, OLGA, "PUT", OWN, "{'copy':'softmax'}");
    publish();
    assert_at(get(OSCAR, LIST), "problems", "[]");
    assert_at(get(OLGA, "/problems/own"), "title", at(get(NULL, "/problems/softmax"), "title"));
    assert_null(strstr(get(OSCAR, "/organiser/problems").body, "\"own\""));
    expect(404, OSCAR, "GET", "/problems/own", NULL);
    start_contest();
    expect(200, OSCAR, "GET", "/problems/own", NULL);
    assert_refused(call(OSCAR, "POST", "/screens",
                        "{'title':'T','device':'Test GPU','problems':['own'],'duration_ms':60000}"),
                   403, "ask its authors");
    site_set_clock(END_MS);
    expect(403, OSCAR, "PUT", OWN "/practice", NULL);
    expect(200, OLGA, "PATCH", "/contests/1", "{'staff':['oscar']}");
    assert_contains(get(OSCAR, "/organiser/problems").body, "\"own\"");
    expect(404, OSCAR, "GET", OWN, NULL);
    expect(404, OSCAR, "GET", OWN "/archive", NULL);
    expect(404, OSCAR, "PUT", "/organiser/problems/mine", "{'copy':'own'}");
    assert_refused(call(OSCAR, "PUT", OWN, "{}"), 409, "ask its authors");
    assert_refused(call(OSCAR, "PUT", "/organiser/problems/sum", "{}"), 409, "bundled");
    assert_refused(call(OSCAR, "PUT", "/organiser/problems/Sum", "{}"), 400, "lower-case");
    const char *tried = submit_own(OSCAR, "", "code");
    await(OSCAR, tried);
    assert_refused(call(OSCAR, "GET", text("%s/standalone", tried), NULL), 403, "not public");

    assert_refused(call(OLGA, "PUT", OWN "/authors", "{'authors':['olga','ada']}"), 400,
                   "not an organiser");
    assert_refused(call(OLGA, "PUT", OWN "/authors", "{'authors':['oscar']}"), 400, "your own");
    expect(204, ROOT, "PUT", OWN "/authors", "{'authors':['oscar']}");
    assert_at(get(OSCAR, LIST), "problems.0.authors", "[\"oscar\"]");
    expect(404, OLGA, "GET", OWN, NULL);
}

static void stale_edit_is_refused_only_for_the_file_that_changed(NO_STATE)
{
    struct reply seen = expect(201, OLGA, "PUT", OWN, "{}");
    expect(204, OLGA, "PUT", OWN "/authors", "{'authors':['olga','oscar']}");
    assert_int_equal(edit(OLGA, seen, "statement.md", "Olga's").status, 200);
    assert_int_equal(edit(OLGA, seen, "statement.md", "Olga's").status, 200);
    assert_refused(edit(OSCAR, seen, "statement.md", "Oscar's"), 409, "statement.md has changed");
    assert_refused(edit(OSCAR, seen, "statement.md", NULL), 409, "statement.md has changed");
    assert_refused(edit(OSCAR, seen, "../a.cu", ""), 400, "cannot name a file");
    struct reply both = edit(OSCAR, seen, "notes.md", "Oscar's");
    assert_string_equal(of_file(both, "statement.md", "text"), "Olga's");
    assert_string_equal(of_file(both, "notes.md", "text"), "Oscar's");
    assert_at(both, "edited_by", "oscar");
}

static struct reply upload(const char *who, const char *query, const char *data, size_t bytes)
{
    return call_with((struct call){"PUT", text(OWN "/archive%s", query),
                                   .headers = {who, "Content-Type: application/octet-stream"},
                                   .body = data, .body_bytes = bytes});
}

// The template, with one more file, whose name need not be fit for a package.
static struct reply upload_with(const char *query, const char *name, size_t bytes)
{
    AUTO_PACKAGE struct package package = {0};
    AUTO_BUFFER struct buffer zip = {0};
    AUTO_FREE char *zeros = calloc(bytes + 1, 1);
    assert_ok(package_read_folder("catalogue/template", &package, NULL, &err) &&
                  package_put(&package, "a", "", 0, &err),
              err);
    free(package.files[0].name);
    package.files[0].name = strdup(name);
    buffer_append(&package.files[0].content, zeros, bytes);
    assert_ok(package_to_zip(&package, "folder", &zip, &err), err);
    return upload(OLGA, query, zip.data, zip.bytes);
}

static void archive_replaces_a_draft_only_where_nothing_is_lost(NO_STATE)
{
    assert_at(upload_with("", "a.npy", 3), "files.0.bytes", "3");
    assert_at(upload_with("", "a.npy", 4), "files.0.bytes", "4");
    const char *digest = at(append("statement.md", "Typed."), "digest");
    assert_refused(upload_with("", "a.npy", 5), 409, "unpublished changes");
    assert_refused(upload_with("?base=stale", "a.npy", 5), 409, "has changed");
    const char *base = text("?base=%s", digest);
    assert_refused(upload_with(base, "../../a.npy", 5), 400, "cannot name a file");
    assert_refused(upload_with(base, "a.npy", 9 * MIB), 413, "unpacks to too much");
    assert_refused(upload(OLGA, base, "no archive", 0), 400, "must be a whole zip");
    assert_refused(upload(OLGA, base, repeated("x", ARCHIVE_MAX_BYTES + 1), 0), 413, "4 MiB");
    assert_refused(upload(OSCAR, base, "no archive", 0), 409, "ask its authors");
    assert_at(get(OLGA, OWN), "digest", digest);

    publish();
    const char *uploaded = at(upload_with("", "a.npy", 5), "digest");
    assert_at(expect(200, OLGA, "PUT", OWN "/draft", text("{'revision':1,'base':'%s'}", uploaded)),
              "digest", digest);
    assert_contains(get(OLGA, OWN "/archive?revision=1").headers, "own.zip");
    expect(404, OLGA, "GET", OWN "/archive?revision=2", NULL);
}

static void running_contest_keeps_its_version_until_a_rejudge_is_applied(NO_STATE)
{
    const char *first = make_problem();
    start_contest();
    await(ADA, submit_own(ADA, "'contest':1,", "{'later':[{'verdict':'wrong_answer'}]}"));
    append("statement.md", "Clearer.");
    publish();
    assert_contains(get(ADA, "/problems/own").body, "Clearer.");
    const char *second = publish_new_version();
    restart();
    assert_at(get(OLGA, "/contests/1"), "problems.0.kept_revision", "2");
    assert_at(get(OLGA, "/contests/1"), "problems.0.changed", "absent");
    assert_at(get(ADA, "/problems/own"), "version", first);
    assert_null(strstr(get(NULL, "/problems/own").body, "More."));
    assert_at(get(OLGA, "/problems/own"), "version", second);
    assert_at(get(OLGA, "/problems/own?contest=1"), "version", first);
    expect(202, OLGA, "POST", "/contests/1/rejudge", "{'submission':2,'reason':'Hot'}");
    drain();
    assert_at(get(OLGA, "/contests/1/rejudge"), "verdicts.0.after", "wrong_answer");
    expect(204, OLGA, "POST", "/contests/1/rejudge/apply", NULL);
    assert_at(get(ADA, "/submissions/2"), "result.problem_version", first);

    expect(202, OLGA, "POST", "/contests/1/rejudge", "{'problem':'own'}");
    const char *late = submit_own(BOB, "'contest':1,", "late");
    assert_at(await(BOB, late), "result.problem_version", first);
    drain();
    assert_at(get(OLGA, "/contests/1/rejudge"), "total", "2");
    const char *in_flight = submit_own(ADA, "'contest':1,", "{'hold':true}");
    await_start(ADA, in_flight);
    expect(204, OLGA, "POST", "/contests/1/rejudge/apply", NULL);
    site_open_gate();
    site_open_gate();
    assert_at(await(ADA, in_flight), "result.problem_version", second);
    assert_at(get(BOB, late), "result.problem_version", second);
    assert_at(get(ADA, "/problems/own"), "version", second);
    assert_at(get(OLGA, "/contests/1"), "problems.0",
              "{\"slug\":\"own\",\"title\":\"Scale a vector\",\"private\":true}");
    assert_string_equal(each(get(NULL, BOARD), "rows", "points"), "100 100");
}

static void screen_keeps_its_version_once_a_candidate_has_started(NO_STATE)
{
    make_problem();
    make_screen("'problems':['own']");
    const char *cleo = invite(1, "Cleo");
    const char *second = publish_new_version();
    expect(200, cleo, "POST", "/candidate/start", NULL);
    const char *third = publish_new_version();
    assert_at(get(cleo, "/problems/own"), "version", second);
    assert_at(get(OLGA, OWN), "events.0.kept_revision", "2");
    assert_at(expect(202, OLGA, "POST", "/screens/1/rejudge", "{'problem':'own'}"), "state",
              "none");
    assert_string_equal(version_judged(cleo, ""), third);

    append("solutions/plain.accepted.cu", "// for the fourth");
    publish_new_version();
    assert_string_equal(version_judged(cleo, ""), third);
    expect(201, OLGA, "POST", "/screens/1/solutions", NULL);
    drain();
    assert_null(strstr(site_read("jobs"), "for the fourth"));
    expect(200, OLGA, "PUT", OWN "/draft",
           text("{'revision':3,'base':'%s'}", at(get(OLGA, OWN), "digest")));
    publish();
    assert_at(get(OLGA, OWN), "events.0.kept_revision", "absent");
}

static void boards_are_carried_over_to_a_new_version_without_a_restart(NO_STATE)
{
    site_write("board-jobs", "");
    restart();
    make_problem();
    expect(204, OLGA, "PUT", OWN "/practice", NULL);
    version_judged(ADA, "");
    const char *second = publish_new_version();
    struct reply board;
    do {
        board = get(NULL, "/problems/own/leaderboard");
    } while (strcmp(at(board, "board.problem_version"), second) != 0);
    assert_at(board, "entries.0.user", "ada");
    assert_refused(call(OLGA, "DELETE", OWN, NULL), 409, "open for practice");
}

static void backup_carries_drafts_revisions_and_the_folders_problems(NO_STATE)
{
    const char *first = make_problem();
    start_contest();
    const char *second = publish_new_version();
    append("statement.md", "Unpublished.");
    const char *data = text("%s/data", site.folder);
    const char *copy = text("%s/copy.db", site.folder);
    assert_ok(backup_write(data, copy, &err), err);
    site_stop(SIGTERM);
    folder_delete(data);
    folder_delete(text("%s/own", site.folder));
    AUTO_FREE char *set_aside = NULL;
    assert_ok(backup_restore(copy, data, &set_aside, &err), err);
    site_start();
    assert_contains(at(get(OLGA, OWN), "preview.statement"), "Unpublished.");
    assert_string_equal(version_judged(ADA, "'contest':1,"), first);
    assert_string_equal(version_judged(OLGA, ""), second);
    assert_at(await(OLGA, submit_with(OLGA, "'problem':'" SECRET "'", "code")), "result.problem",
              SECRET);
}

static void verification_outlasts_a_restart_and_can_be_stopped(NO_STATE)
{
    expect(201, OLGA, "PUT", OWN, "{}");
    site_write("verify", "{\"hold\": true}");
    expect(202, OLGA, "POST", OWN "/verification", present_draft());
    assert_refused(call(OLGA, "POST", OWN "/verification", present_draft()), 409, "under way");
    assert_refused(call(OLGA, "DELETE", OWN, NULL), 409, "stop the verification");
    expect(204, OLGA, "DELETE", OWN "/verification", NULL);
    await_verification();
    assert_at(get(OLGA, OWN), "verification.verdict", "cancelled");

    expect(202, OLGA, "POST", OWN "/verification", present_draft());
    const char *version = at(get(OLGA, OWN), "preview.version");
    append("reference.cu", ";");
    site_stop(SIGKILL);
    folder_delete(text("%s/data/packages", site.folder));
    site_write("verify", "{}");
    site_start();
    assert_at(await(OLGA, "/submissions/2"), "result.problem_version", version);
}

static void deleted_problem_leaves_nothing_behind(NO_STATE)
{
    make_problem();
    const char *folder = text("%s/data/packages/%s", site.folder, at(get(OLGA, OWN), "digest"));
    assert_int_equal(access(folder, F_OK), 0);
    make_screen("'problems':['own']");
    assert_refused(call(OLGA, "DELETE", OWN, NULL), 409, "a screen has it");
    expect(204, OLGA, "DELETE", "/screens/1", NULL);
    await_deletions(ROOT);
    expect(204, OLGA, "DELETE", OWN, NULL);
    expect(404, OLGA, "GET", "/problems/own", NULL);
    assert_null(strstr(get(OLGA, "/organiser/problems").body, "\"own\""));
    assert_int_equal(access(folder, F_OK), -1);
    const char *version = make_problem();
    assert_string_equal(version_judged(OLGA, ""), version);
}

static void copy_to_folder(const char *slug, const char *more)
{
    AUTO_PACKAGE struct package package = {0};
    assert_ok(package_read_folder("catalogue/template", &package, NULL, &err) &&
                  folder_make(text("%s/own/%s/solutions", site.folder, slug), 0700, &err),
              err);
    for (size_t i = 0; i < package.count; i++) {
        const struct package_file *file = &package.files[i];
        site_write(text("own/%s/%s", slug, file->name),
                   text("%s%s", file->content.data, strstr(file->name, "reference") ? more : ""));
    }
}

static void broken_package_in_the_folder_is_skipped_and_its_last_revision_stays(NO_STATE)
{
    copy_to_folder("own", "");
    restart();
    const char *first = at(get(OLGA, "/problems/own"), "version");
    start_contest();
    expect(201, OLGA, "PUT", "/organiser/problems/typed", "{}");
    assert_refused(edit(ROOT, get(ROOT, OWN), "a.md", ""), 409, "change it there");
    site_write("own/own/problem.json", "{");
    copy_to_folder("sum", "");
    copy_to_folder("typed", "");
    restart();
    struct reply listed = get(ROOT, LIST);
    assert_string_equal(each(listed, "skipped", "slug"), "own sum typed");
    assert_contains(at(listed, "skipped.0.reason"), "problem.json");
    assert_contains(at(listed, "skipped.1.reason"), "a bundled problem has that slug");
    assert_contains(at(listed, "skipped.2.reason"), "written on the site");
    assert_at(get(OLGA, LIST), "skipped", "[]");
    assert_at(get(OLGA, "/problems/own"), "version", first);

    copy_to_folder("own", ";");
    restart();
    assert_string_not_equal(version_judged(OLGA, ""), first);
    assert_string_equal(version_judged(ADA, "'contest':1,"), first);
    assert_null(strstr(site_read("jobs"), "untrusted"));

    folder_delete(text("%s/own/own", site.folder));
    restart();
    expect(404, OLGA, "GET", "/problems/own", NULL);
    assert_at(get(ROOT, OWN), "withdrawn", "true");
}

static void failing_reference_does_not_pause_the_judge(NO_STATE)
{
    make_problem();
    const char *failed = submit_own(
        OLGA, "", "{'result':{'verdict':'judge_error','reference_failed':true,'message':'mine'}}");
    assert_at(await(OLGA, failed), "verdict", "judge_error");
    assert_at(get(ROOT, "/admin/queue"), "judges.0.message", "absent");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EVENT_TEST(problem_is_written_verified_and_published_while_the_site_runs),
        EVENT_TEST(files_are_for_authors_and_admins),
        EVENT_TEST(stale_edit_is_refused_only_for_the_file_that_changed),
        EVENT_TEST(archive_replaces_a_draft_only_where_nothing_is_lost),
        EVENT_TEST(running_contest_keeps_its_version_until_a_rejudge_is_applied),
        EVENT_TEST(screen_keeps_its_version_once_a_candidate_has_started),
        EVENT_TEST(boards_are_carried_over_to_a_new_version_without_a_restart),
        EVENT_TEST(backup_carries_drafts_revisions_and_the_folders_problems),
        EVENT_TEST(verification_outlasts_a_restart_and_can_be_stopped),
        EVENT_TEST(deleted_problem_leaves_nothing_behind),
        EVENT_TEST(broken_package_in_the_folder_is_skipped_and_its_last_revision_stays),
        EVENT_TEST(failing_reference_does_not_pause_the_judge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
