// warpjudge problem push: uploads a package to a site, has it verified there, and publishes it.
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "catalogue/archive/archive.h"
#include "catalogue/problem.h"
#include "cli/commands.h"
#include "cli/credentials.h"
#include "cli/report.h"

#define USUAL_MUTANTS 10
#define MOST_MUTANTS 40
#define POLL_MS 500

struct push {
    const struct invocation *invocation;
    struct remote remote;
    char *slug;
    cJSON *problem; // as the site last described it
};

static void push_free(struct push *push)
{
    remote_free(&push->remote);
    free(push->slug);
    cJSON_Delete(push->problem);
}

// The slug is the folder's name, or the archive's up to its first dot.
static bool read_package(struct push *push, struct buffer *archive, struct error *err)
{
    const char *path = push->invocation->operands[0];
    char whole[PATH_MAX];
    struct stat status;
    if (!realpath(path, whole) || stat(whole, &status) != 0) {
        return error_errno(err, "cannot read %s", path);
    }
    const char *name = strrchr(whole, '/') + 1;
    AUTO_FREE char *usual = string_format("%.*s", (int)strcspn(name, "."), name);
    push->slug = string_copy(invocation_value(push->invocation, "slug", usual));
    if (!problem_check_slug(push->slug, err)) {
        return error_prefix(err, "give another --slug");
    }
    AUTO_PACKAGE struct package package = {0};
    return S_ISDIR(status.st_mode)
               ? package_read_folder(path, &package, NULL, err) &&
                     (package_find(&package, "problem.json") ||
                      error_set(err, ERROR_INVALID, "%s has no problem.json", path)) &&
                     package_to_zip(&package, push->slug, archive, err)
               : file_read(path, archive, err);
}

static bool ask(const struct push *push, struct remote_request request, cJSON **reply,
                struct error *err)
{
    AUTO_FREE char *path = remote_path("organiser/problems", push->slug, request.path);
    request.path = path;
    cJSON_Delete(TAKE(*reply));
    return remote_call(&push->remote, &request, reply, err);
}

static bool upload(struct push *push, const struct buffer *archive, struct error *err)
{
    AUTO_JSON cJSON *query = cJSON_CreateObject();
    if (invocation_has(push->invocation, "force")) {
        if (!ask(push, (struct remote_request){.path = ""}, &push->problem, err) &&
            err->kind != ERROR_NOT_FOUND) {
            return false;
        }
        cJSON_AddStringToObject(query, "base", json_string_or(push->problem, "digest", ""));
    }
    return ask(push, (struct remote_request){"PUT", "/archive", query, .file = archive},
               &push->problem, err);
}

static bool has_passed(const struct push *push)
{
    const cJSON *verification = json_member(push->problem, "verification");
    return json_bool_or(verification, "current", false) &&
           strcmp(json_string_or(verification, "verdict", ""), "accepted") == 0;
}

static bool verify(struct push *push, const cJSON *draft, long mutants, struct error *err)
{
    AUTO_JSON cJSON *body = cJSON_Duplicate(draft, true);
    AUTO_JSON cJSON *reply = NULL;
    json_add_integer(body, "mutants", mutants);
    if (!ask(push, (struct remote_request){"POST", "/verification", .body = body}, &reply, err)) {
        return false;
    }
    fprintf(stderr, "Verifying %s on %s\n", push->slug, push->remote.url);
    while (strcmp(json_string_or(json_member(reply, "verification"), "status", "done"), "done") !=
           0) {
        poll(NULL, 0, POLL_MS);
        if (!ask(push, (struct remote_request){.path = "/verification"}, &reply, err)) {
            return false;
        }
    }
    return ask(push, (struct remote_request){.path = ""}, &push->problem, err);
}

static void print_verification(const cJSON *verification)
{
    const cJSON *report = json_member(verification, "report");
    const cJSON *mutants = json_member(report, "mutants");
    const cJSON *item = NULL;
    puts(json_string_or(verification, "message", "The verification has gone."));
    cJSON_ArrayForEach (item, json_member(report, "findings")) {
        printf("  ! %s\n", cJSON_GetStringValue(item) ?: "");
    }
    if (mutants) {
        printf("%d of %d mutants survived. %s\n",
               cJSON_GetArraySize(json_member(mutants, "survivors")),
               (int)json_integer(mutants, "judged"), json_string_or(mutants, "error", ""));
    }
    cJSON_ArrayForEach (item, json_member(mutants, "survivors")) {
        printf("  line %d\n    - %s\n    + %s\n", (int)json_integer(item, "line"),
               json_string_or(item, "before", ""), json_string_or(item, "after", ""));
    }
}

static void print_outcome(const struct push *push, bool verified)
{
    if (invocation_has(push->invocation, "json")) {
        cJSON_DeleteItemFromObject(push->problem, "files");
        cJSON_DeleteItemFromObject(push->problem, "preview");
        report_json(push->problem);
        return;
    }
    if (json_member(push->problem, "error")) {
        puts(json_string_or(push->problem, "error", ""));
    } else if (verified) {
        print_verification(json_member(push->problem, "verification"));
    }
    if (json_bool_or(push->problem, "unpublished", true)) {
        printf("Not published. The draft is at %s/authoring/%s\n", push->remote.url, push->slug);
        return;
    }
    printf("Published as revision %d: %s/problems/%s\n",
           (int)json_integer(push->problem, "revision"), push->remote.url, push->slug);
    const cJSON *event = NULL;
    cJSON_ArrayForEach (event, json_member(push->problem, "events")) {
        if (json_member(event, "kept_revision")) {
            printf("The %s \"%s\" keeps revision %d until a rejudge is applied.\n",
                   json_string_or(event, "kind", ""),
                   json_string_or(event, "title", "of another organiser"),
                   (int)json_integer(event, "kept_revision"));
        }
    }
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    CLEANUP(push_free) struct push push = {.invocation = invocation};
    AUTO_BUFFER struct buffer archive = {.limit_bytes = ARCHIVE_MAX_BYTES};
    long mutants = USUAL_MUTANTS;
    if (!invocation_number(invocation, "mutants", 0, MOST_MUTANTS, &mutants, err) ||
        !read_package(&push, &archive, err) || !credentials_choose(AS_MEMBER, &push.remote, err) ||
        !upload(&push, &archive, err)) {
        return EXIT_TROUBLE;
    }
    // Only what was sent is verified and published, whoever edits the draft meanwhile.
    AUTO_JSON cJSON *draft = cJSON_CreateObject();
    cJSON_AddStringToObject(draft, "digest", json_string_or(push.problem, "digest", ""));
    bool loads = !json_member(push.problem, "error");
    bool is_new = loads && json_bool_or(push.problem, "unpublished", true);
    bool verifies = is_new && !has_passed(&push);
    if ((verifies && !verify(&push, draft, mutants, err)) ||
        (is_new && has_passed(&push) && !invocation_has(invocation, "draft") &&
         !ask(&push, (struct remote_request){"POST", "/revisions", .body = draft}, &push.problem,
              err))) {
        return EXIT_TROUBLE;
    }
    print_outcome(&push, verifies);
    return loads && (!is_new || has_passed(&push)) ? EXIT_OK : EXIT_REJECTED;
}

const struct command command_problem_push = {
    .name = "problem push",
    .operands = "FOLDER|ARCHIVE",
    .summary = "Upload a problem to the site, verify it there, and publish it",
    .least_operands = 1,
    .most_operands = 1,
    .options = {{"slug", "SLUG", "its name on the site; by default that of the folder or archive"},
                {"draft", NULL, "verify it, and leave it unpublished"},
                {"mutants", "N", "to judge once it has passed, up to 40 (10)"},
                {"force", NULL, "replace unpublished changes that were made on the site"},
                OPTION_JSON},
    .run = run,
};
