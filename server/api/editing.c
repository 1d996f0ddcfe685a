// The changes to an own problem's draft. Each is made on a reader, and stored on the event loop
// unless another has come between.
#include <string.h>

#include "base/memory.h"
#include "base/paths.h"
#include "db/quotas.h"
#include "db/revisions.h"
#include "server/api/authoring.h"
#include "server/api/handlers.h"

static const struct rate edit_rate = {"changes to problems", 600, MINUTE_MS};

static bool check_slug_is_free(const struct request *request, const struct own_problem *own,
                               struct error *err)
{
    const char *slug = request->parameter;
    return problem_check_slug(slug, err) &&
           ((!own->exists && !catalogue_find(&request->site->catalogue, slug)) ||
            error_set(err, ERROR_CONFLICT, "%s is the slug of %s: choose another%s", slug,
                      own->exists ? "one of the site's own problems" : "a bundled problem",
                      own->exists && !own->by_reader ? ", or ask its authors to add you" : ""));
}

static bool store(struct request *request, struct error *err)
{
    const char *base = json_string_or(request->carried, "base", "");
    struct edit edit = {request->caller.id, request->now_ms,
                        json_bool_or(request->carried, "by_upload", false)};
    struct own_problem own;
    if (*base ? !request_editable_problem(request, &own, err)
              : !own_problem_read(request->db, request->parameter, request->caller.id, &own, err) ||
                    !check_slug_is_free(request, &own, err)) {
        return false;
    }
    // A change to single files may still hold beside the other.
    if (strcmp(own.draft, base) != 0 && json_bool_or(request->carried, "by_file", false)) {
        return draft_change(request, err);
    }
    return draft_check_unchanged(request, &own, base, err) &&
           quota_check(request->db, request->caller.id, 0, false, err) &&
           problem_store_save(request->db, request->parameter, request->carried, edit, err) &&
           request_use_reader(request, own_problem_get);
}

// `base` is the draft that it replaces, or "". `manner` is a flag for store, or NULL.
static bool propose(struct request *request, const struct package *package, const char *base,
                    const char *manner)
{
    cJSON_Delete(request->carried);
    request->carried = problem_store_prepare(package);
    cJSON_AddStringToObject(request->carried, "base", base);
    if (manner) {
        cJSON_AddTrueToObject(request->carried, manner);
    }
    return request_return_to_loop(request, store);
}

static bool plan(struct request *request, route_handler *read, struct error *err)
{
    return request_spend(request, &edit_rate, request->caller.name, err) &&
           request_use_reader(request, read);
}

static bool read_original(const struct request *request, const char *slug, struct package *package,
                          struct error *err)
{
    if (!slug) {
        AUTO_FREE char *template = path_of_shared("problem-template");
        return package_read_folder(template, package, NULL, err);
    }
    const struct problem *installed = catalogue_find(&request->site->catalogue, slug);
    struct own_problem own;
    return installed && catalogue_is_bundled(installed)
               ? package_read_folder(installed->folder, package, NULL, err)
               : request_own_problem(request, slug, &own, err) &&
                     problem_store_read(request->db, slug, own.draft, package, err);
}

static bool plan_creating(struct request *request, struct error *err)
{
    AUTO_PACKAGE struct package package = {0};
    const char *original = NULL;
    return request_text(request, "copy", KIB, &original, err) &&
           read_original(request, original, &package, err) && propose(request, &package, "", NULL);
}

bool own_problem_create(struct request *request, struct error *err)
{
    return plan(request, plan_creating, err);
}

// It must start from the file as the draft has it, unless the draft has its outcome already.
static bool change_file(const cJSON *change, struct package *package, struct error *err)
{
    const char *name = NULL;
    const char *text = NULL;
    if (!json_get_string(change, "name", &name, err) ||
        (json_member(change, "text") && !json_get_string(change, "text", &text, err))) {
        return false;
    }
    const struct package_file *file = package_find(package, name);
    struct digest before = file ? package_file_digest(file) : (struct digest){""};
    if (!text) {
        package_remove(package, name);
    } else if (!package_put(package, name, text, strlen(text), err)) {
        return false;
    }
    file = package_find(package, name);
    return strcmp(before.text, json_string_or(change, "base", "")) == 0 ||
           strcmp(before.text, file ? package_file_digest(file).text : "") == 0 ||
           error_set(err, ERROR_CONFLICT, "%.200s has changed since you last saw it", name);
}

static bool plan_changing(struct request *request, struct error *err)
{
    const cJSON *changes = json_member(request->body, "files");
    AUTO_PACKAGE struct package package = {0};
    struct own_problem own;
    bool ok = request_editable_problem(request, &own, err) &&
              ((cJSON_IsArray(changes) && cJSON_GetArraySize(changes) <= 2 * PACKAGE_MAX_FILES) ||
               error_set(err, ERROR_INVALID, "\"files\" must be a list of up to %d changes",
                         2 * PACKAGE_MAX_FILES)) &&
              problem_store_read(request->db, request->parameter, own.draft, &package, err);
    for (const cJSON *change = ok ? changes->child : NULL; ok && change; change = change->next) {
        ok = change_file(change, &package, err);
    }
    return ok && propose(request, &package, own.draft, "by_file");
}

bool draft_change(struct request *request, struct error *err)
{
    return plan(request, plan_changing, err);
}

static bool plan_restoring(struct request *request, struct error *err)
{
    AUTO_PACKAGE struct package package = {0};
    AUTO_FREE char *digest = NULL;
    const char *base = NULL;
    struct own_problem own;
    int64_t number = 0;
    return request_editable_problem(request, &own, err) &&
           json_get_integer(request->body, "revision", 1, INT32_MAX, &number, err) &&
           request_words(request, "base", KIB, &base, err) &&
           revision_find(request->db, request->parameter, number, &digest, err) &&
           problem_store_read(request->db, request->parameter, digest, &package, err) &&
           propose(request, &package, base, NULL);
}

bool draft_restore(struct request *request, struct error *err)
{
    return plan(request, plan_restoring, err);
}

// Without a `base`, an upload replaces only what is kept elsewhere: as a revision, or by its
// sender.
static bool plan_uploading(struct request *request, struct error *err)
{
    const struct buffer *archive = &request->exchange->body;
    const char *base = request_query(request, "base");
    AUTO_PACKAGE struct package package = {0};
    struct own_problem own;
    if (!own_problem_read(request->db, request->parameter, request->caller.id, &own, err) ||
        !(own.exists && (own.by_reader || request->caller.role == ROLE_ADMIN)
              ? request_editable_problem(request, &own, err)
              : check_slug_is_free(request, &own, err)) ||
        !package_from_archive(buffer_text(archive), archive->bytes, &package, err)) {
        return false;
    }
    if (!base && strcmp(own.draft, own.published) != 0 && !own.draft_is_uploaded &&
        strcmp(own.draft, package_digest(&package).text) != 0) {
        return error_set(
            err, ERROR_CONFLICT,
            "the draft of %s has unpublished changes, which this would replace: "
            "download them first, and then replace it on its page or push with --force",
            request->parameter);
    }
    return propose(request, &package, own.exists && base ? base : own.draft, "by_upload");
}

bool archive_put(struct request *request, struct error *err)
{
    return plan(request, plan_uploading, err);
}
